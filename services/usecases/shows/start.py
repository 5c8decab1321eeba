"""Starting a show: plan it, then take all of its robots or none."""

from __future__ import annotations

import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

import gevent

from services.choreography.casting_request import Member, ShowRequest
from services.delivery.commands import title_of
from services.delivery.content import Content, content_of
from services.delivery.records import Robot
from services.delivery.show_records import ShowMember
from services.delivery.show_score import lines_and_moves, score_of
from services.delivery.shows import Shows, new_show_id
from services.delivery.store import Store
from services.delivery.together import together
from services.model import Limits, Message, Plan, Refusal
from services.model.show import Part, ShowPlan, role_named
from services.model.titles import text_of
from services.orders.advice import has_actions
from services.orders.stops import is_stop
from services.profiles import Catalog
from services.usecases.preview import Previewer
from services.usecases.shows.end import call_off
from services.usecases.shows.leaders import Leaders, new_token
from services.usecases.target import Target, target_for

_PATIENCE_SECONDS = 3
_PAUSE_SECONDS = 0.05


@dataclass(frozen=True)
class ShowOrder:
    """A story, and the robots that are to perform it."""

    cast: Mapping[str, str]  # a robot's id for each character's name, or for "narrator"
    text: str | None = None
    plan: Plan | None = None  # with it, its moves and corrections count
    narrate: bool = False
    limits: Limits = field(default_factory=Limits)  # for each robot, besides its own
    keep_to_stage: bool = False  # hold edits to the profile's stage too, as a pupil's are

    def request(self, members: Mapping[str, Member]) -> ShowRequest:
        cast = {name: members[robot_id] for name, robot_id in self.cast.items()}
        return ShowRequest(cast, self.text, self.plan, self.narrate)


class ShowStarter:
    """Starts shows, and hands each to a leader."""

    def __init__(self, store: Store, catalog: Catalog, previewer: Previewer) -> None:
        self.shows = Shows(store)
        self.leaders = Leaders(store, self.shows)
        self._store = store
        self._catalog = catalog
        self._previewer = previewer

    def earlier(self, idempotency_key: str | None) -> str | None:
        """The show that this key has made, if any. One that is taking its robots is waited for."""
        if not idempotency_key:
            return None
        show_id, give_up = new_show_id(idempotency_key), time.monotonic() + _PATIENCE_SECONDS
        while self.shows.find(show_id):
            if not self.shows.is_unaccepted(show_id):
                return show_id if self.shows.find(show_id) else None
            if time.monotonic() > give_up:
                self.shows.enlist(show_id)  # in case its request died before it did
                raise _send_again()
            gevent.sleep(_PAUSE_SECONDS)
        return None

    def stop_if_asked(self, order: ShowOrder) -> None:
        """A cry to stop is obeyed wherever it is typed."""
        if order.text and is_stop(order.text):
            robot_ids = set(order.cast.values())
            together(lambda one: self._store.stops.send(one, latch=False), robot_ids)
            raise Refusal("command_cancelled", Message("shows.is_a_stop"))

    def start(self, order: ShowOrder, idempotency_key: str | None) -> str:
        """Returns the show's id. Raises Refusal, and then holds no robot."""
        try:
            return self._start(order, idempotency_key)
        except Refusal as refusal:
            # The robots may be busy with this very request, sent twice at once.
            if refusal.code == "cast_unavailable" and (earlier := self.earlier(idempotency_key)):
                return earlier
            raise

    def _start(self, order: ShowOrder, idempotency_key: str | None) -> str:
        show_id, received_at = new_show_id(idempotency_key), time.monotonic()
        robot_ids = sorted(set(order.cast.values()))
        targets = {one.id: self._target(one, order) for one in self._free_robots(robot_ids)}
        cast = {name: Member(name, one.profile, one.limits) for name, one in targets.items()}
        plan = self._previewer.show(order.request(cast), self._catalog)
        self._free_robots(robot_ids)  # Planning may have taken a while.
        speakers = {robot_id for robot_id, one in targets.items() if _can_speak(one.robot)}
        members = [_member(part) for part in plan.parts]
        contents = {
            part.robot_id: _content(plan, part, targets[part.robot_id], part.robot_id in speakers)
            for part in plan.parts
        }
        segments = order.plan.segments if order.plan else []
        title, token = title_of(order.text or text_of(segments)), new_token()
        if not self.shows.create(show_id, token, title, plan, score_of(plan, speakers), members):
            if earlier := self.earlier(idempotency_key):
                return earlier
            raise _send_again()
        try:
            self.shows.enlist(show_id)
            # No show waits for a robot, and all take theirs in one order, so one rival wins.
            for member in sorted(members, key=lambda one: one.robot_id):
                self._take(show_id, member, contents[member.robot_id], title, received_at)
        except Refusal as refusal:
            call_off(self.shows, show_id, token, members, refusal.message)
            raise
        if not self.shows.accept(show_id, token):
            call_off(self.shows, show_id, token, members, Message("shows.too_slow"))
            raise _send_again()
        self.leaders.lead(show_id, token)
        return show_id

    def _take(
        self, show_id: str, member: ShowMember, content: Content, title: str, received_at: float
    ) -> None:
        try:
            taken = self.shows.members.take(show_id, member, content, title, received_at)
        except Refusal as refusal:
            if refusal.code not in ("robot_stopped", "command_cancelled"):
                raise
            raise _unavailable({member.robot_id: "stopped"}) from None
        if not taken:
            raise _unavailable({member.robot_id: "busy"})

    def _free_robots(self, robot_ids: list[str]) -> list[Robot]:
        robots = together(self._store.robots.get, robot_ids)
        if absent := {one.id: why for one in robots if (why := _why_not(one))}:
            raise _unavailable(absent)
        return robots

    def _target(self, robot: Robot, order: ShowOrder) -> Target:
        target = target_for(robot, self._catalog, None, order.limits)
        return target.kept_to_stage() if order.keep_to_stage else target


def _why_not(robot: Robot) -> str | None:
    if robot.stopped:
        return "stopped"
    if not robot.online:
        return "away"
    return "busy" if robot.is_busy else None


_MISSING = {
    "busy": "shows.robot_busy",
    "stopped": "shows.robot_stopped",
    "away": "shows.robot_away",
}


def _unavailable(robots: dict[str, str]) -> Refusal:
    who = [Message(_MISSING[why], robot=robot_id) for robot_id, why in robots.items()]
    refusal = Refusal("cast_unavailable", Message("shows.cast_unavailable", robots=who))
    refusal.extra["robots"] = robots
    return refusal


def _send_again() -> Refusal:
    return Refusal("overloaded", Message("shows.send_again"), retry_after=1)


def _can_speak(robot: Robot) -> bool:
    said = robot.announced
    return bool(said and said.speaker and "say" in (said.kinds or ()))


def _member(part: Part) -> ShowMember:
    assert part.plan.performance
    return ShowMember(
        robot_id=part.robot_id,
        roles=part.roles,
        command_id=f"cmd_{secrets.token_hex(8)}",
        steps=len(part.plan.performance.moves),
    )


def _content(plan: ShowPlan, part: Part, target: Target, speaks: bool) -> Content:
    """Raises Refusal for a robot that would neither move nor speak."""
    content = content_of(part.plan, target.profile)
    if speaks and (performance := lines_and_moves(plan, part)):
        content["performance"] = performance
    elif not has_actions(target.profile):
        robot_id, roles = part.robot_id, [role_named(one) for one in part.roles]
        why = Message("shows.no_actions", robot=robot_id, roles=roles, profile=target.profile.name)
        refusal = Refusal("unsupported_command", why)
        refusal.extra["robot_id"] = robot_id
        raise refusal
    return content
