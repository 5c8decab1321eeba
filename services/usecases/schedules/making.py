"""Makes a schedule, from fields or from plain words, after checking what it will do."""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple
from zoneinfo import ZoneInfo

from services.delivery.digests import digest
from services.delivery.schedules import Schedules
from services.model import Message, Plan, Refusal
from services.model.schedules import Job, StoredSchedule
from services.model.stories import SavedStory
from services.orders.mentions import switches_in
from services.orders.orders import shortened
from services.orders.scene_names import called_for
from services.orders.stop_words import shape
from services.orders.stops import ends_with_stop, is_stop, opens_with_stop
from services.orders.targets import home_of
from services.orders.times import Timed, is_one_clause, read_time
from services.profiles import Catalog
from services.profiles.choice import tighten
from services.profiles.request import PlanRequest
from services.usecases.schedules.calendar import Rule, no_hour, rule_for, zone_named
from services.usecases.schedules.scenes import Scenes
from services.usecases.schedules.wording import confirmation
from services.usecases.target import Target
from services.usecases.text_planner import TextPlanner

# A shorter delay in an order is a routine's wait.
_SHORTEST_TIMER_SECONDS = 60
_OPENS_AS_AN_ORDER = r"[fRY,]*[SCWO]"  # in the letters of stop_words.py

Timing = Callable[[ZoneInfo, int], Rule]  # given the zone and the time now


class Made(NamedTuple):
    """A new schedule."""

    schedule: StoredSchedule
    reply: str  # when it will fire, in the language of its text


class Draft(NamedTuple):
    """A schedule whose job has passed the check."""

    job: Job
    timing: Timing


def _puts_off(timed: Timed, text: str) -> bool:
    """Whether the time makes the text one for later, if its rest is an order."""
    if not (timed.order and timed.when.is_whole) or opens_with_stop(text):
        return False
    # Alone, "the clocks all stop" passes for a cry. Before "at noon" it only tells of something.
    is_cry = is_stop(timed.order) or ends_with_stop(timed.order)
    if is_cry and not re.match(_OPENS_AS_AN_ORDER, shape(timed.order)):
        return False
    return timed.when.seconds is None or timed.when.seconds >= _SHORTEST_TIMER_SECONDS


def refuse_if_for_later(request: PlanRequest, text_planner: TextPlanner) -> None:
    """No plan can hold a time of day. Acted as a story, the order would be carried out now."""
    timed = read_time(request.text) if request.mode in ("auto", "command") else None
    if not timed or not _puts_off(timed, request.text):
        return

    def is_orders(text: str) -> bool:
        with suppress(Refusal):
            plain = PlanRequest(text, request.profile, request.limits)
            return bool(text_planner.route(plain, text_planner.deadline()))
        return False

    if not is_orders(request.text) and (is_orders(timed.order) or _title_in(timed.order)):
        cause = Message("schedules.for_later")
        refusal = Refusal("unsupported_command", cause)
        refusal.extra["for_later"] = True
        raise refusal


def _title_in(order: str) -> str | None:
    """What follows "tell" or 讲, which can only be a title."""
    called = called_for(order)
    is_title = called and called.is_told and is_one_clause(order)
    return called.names[-1] if called and is_title and called.names else None


class ScheduleMaker:
    """Nothing is stored that the robot could not do now."""

    def __init__(
        self,
        schedules: Schedules,
        scenes: Scenes,
        text_planner: TextPlanner,
        catalog: Catalog,
        default_zone: str | None,
    ) -> None:
        self._schedules = schedules
        self._scenes = scenes
        self._text_planner = text_planner
        self._catalog = catalog
        self._default_zone = default_zone

    def zone(self, name: str | None = None) -> ZoneInfo:
        return zone_named(name or self._default_zone)

    def save(self, draft: Draft, timezone: str | None, once: str | None) -> Made:
        """However often it is sent with the same `once`, it is made once."""
        job, now = draft.job, self._schedules.now()
        token = digest(f"{job.robot_id} {once}")[:16] if once else secrets.token_hex(8)
        schedule_id = f"sched_{token}"
        if not (schedule := once and self._schedules.find(schedule_id)):
            zone = self.zone(timezone)
            cron, due = draft.timing(zone, now)
            schedule = self._schedules.add(
                StoredSchedule(
                    id=schedule_id, job=job, timezone=zone.key, cron=cron, due=due, created=now
                )
            )
        chinese = bool(re.search("[一-鿿]", job.text))
        return Made(schedule, confirmation(schedule, now, chinese=chinese))

    def from_order(self, job: Job, target: Target) -> Draft | None:
        """For a text that was sent to a robot. None if it is for now, or is a story."""
        if not (timed := read_time(job.text)):
            return None
        if timed.order and not timed.when.is_whole:
            self._refuse_for_its_hour(job, target, timed)
        if not _puts_off(timed, job.text) or self._is_for_now(job, target, timed):
            return None
        return self._later(job, target, timed)

    def _later(self, job: Job, target: Target, timed: Timed) -> Draft | None:
        try:
            return self._worded(job, target, timed)
        except Refusal as refusal:
            is_unknown = refusal.code in ("unsupported_command", "not_found")
            if is_unknown and job.mode == "auto" and not is_one_clause(timed.order):
                return None  # Whether the whole is a story is for the router to say.
            raise

    def from_words(self, job: Job, target: Target) -> Draft:
        """For a text that was sent as a schedule, and so must say when."""
        if not (timed := read_time(job.text)):
            raise Refusal(
                "invalid_request",
                Message("schedules.no_time"),
            )
        if not timed.order:
            raise Refusal("invalid_request", Message("schedules.no_order"))
        if draft := self._worded(job, target, timed):
            return draft
        raise Refusal(
            "unsupported_command", Message("schedules.unknown_order", phrase=shortened(timed.order))
        )

    def from_fields(self, job: Job, target: Target, timing: Timing) -> Draft:
        timed = read_time(job.text) if job.mode != "story" else None
        if timed and _puts_off(timed, job.text) and self._later(job, target, timed):
            raise Refusal("invalid_request", Message("schedules.time_twice"))
        return Draft(self._checked(job, target) or job, timing)

    def with_story(self, job: Job, target: Target, story: SavedStory) -> Job:
        limits = tighten(target.limits, story.limits())
        plan = None
        if story.plan and story.is_edited():
            plan = self._text_planner.rebuild(story.plan, target.profile, limits, self._catalog)
        elif story.mode != "story":
            plan = self._route(PlanRequest(story.text, target.profile, limits, story.mode))
        _check_agent(plan, target)
        version = story.version if story.origin == "pupil" else None
        changes = {"text": story.title, "story_id": story.story_id, "story_version": version}
        return job.model_copy(update=changes)

    def _worded(self, job: Job, target: Target, timed: Timed) -> Draft | None:
        order = job.model_copy(update={"text": timed.order})
        checked = order if job.mode == "story" else self._checked(order, target)
        if not checked:
            return None
        return Draft(checked, lambda zone, now: rule_for(timed.when, zone, now))

    def _checked(self, job: Job, target: Target) -> Job | None:
        """None if the text is a story."""
        request = PlanRequest(job.text, target.profile, target.limits, job.mode)
        if job.mode != "story" and (story := self._scenes.called(request)):
            return self.with_story(job, target, story)
        title, plan = _title_in(job.text) if job.mode != "story" else None, None
        try:
            plan = self._route(request)
        except Refusal as refusal:
            if not title or refusal.code != "unsupported_command":
                raise
        if title and not plan:
            raise Refusal("not_found", Message("schedules.no_such_title", title=shortened(title)))
        if plan and plan.kind == "stop":
            _refuse_stopping_a_device(job.text, target)
        _check_agent(plan, target)
        return job if plan else None

    def _refuse_for_its_hour(self, job: Job, target: Target, timed: Timed) -> None:
        """Where the router would refuse "every Monday light on" as unknown, names the cause."""
        is_orders = False
        with suppress(Refusal):
            is_orders = bool(self._route(PlanRequest(timed.order, target.profile, target.limits)))
        try:
            if is_orders:
                self._route(PlanRequest(job.text, target.profile, target.limits))
        except Refusal:
            raise no_hour() from None

    def _is_for_now(self, job: Job, target: Target, timed: Timed) -> bool:
        """A stop, or a delay that a routine can wait out, for which programs expect a command."""
        # A queued routine could stop nothing ahead of it, so a timed stop is always a timer.
        is_a_delay = timed.when.seconds is not None and not is_stop(timed.order)
        with suppress(Refusal):
            if is_a_delay or ends_with_stop(job.text):
                plan = self._route(PlanRequest(job.text, target.profile, target.limits))
                return bool(plan and (is_a_delay or plan.kind == "stop"))
        return False

    def _route(self, request: PlanRequest) -> Plan | None:
        return self._text_planner.route(request, self._text_planner.deadline())


def _refuse_stopping_a_device(text: str, target: Target) -> None:
    """Whoever schedules "stop the heater" walks away, trusting that it goes off."""
    if switches_in(text, home_of(target.profile)):
        raise Refusal(
            "invalid_request",
            Message("schedules.stops_a_device", phrase=shortened(text)),
        )


def _check_agent(plan: Plan | None, target: Target) -> None:
    announced = target.robot.announced
    if plan and plan.classic_refusal and announced and announced.protocol == "classic":
        raise Refusal("needs_agent", plan.classic_refusal)
