"""The routes of schedules, and what becomes of an order that names a time or a scene."""

from __future__ import annotations

import re
from datetime import datetime
from typing import get_args
from zoneinfo import ZoneInfo

from services.delivery.commands import QueueOptions
from services.model import Message, Refusal
from services.model.schedules import MAX_SCHEDULE_CHARACTERS, Job, StoredSchedule, Weekday
from services.orders.times import When
from services.profiles.request import PlanRequest
from services.usecases.schedules.calendar import Rule, cron_rule, moment_of, once_rule, rule_for
from services.usecases.schedules.making import Draft
from services.usecases.schedules.scenes import as_asked
from services.usecases.schedules.wording import rule_words
from services.usecases.target import Target, target_for
from services.web.context import admit, fleet, planning
from services.web.routing import Routes, idempotency_key
from services.web.schemas.commands import CommandBody
from services.web.schemas.robots import Success
from services.web.schemas.schedules import (
    NewSchedule,
    Outcome,
    Schedule,
    ScheduleBody,
    ScheduleReceipt,
    SchedulesPage,
    SchedulesQuery,
)
from services.web.views.refusals import SEQUENCE, TEXT

routes = Routes("Schedules")

_SCHEDULES = "/v1/schedules"
_SCHEDULE = _SCHEDULES + "/{schedule_id}"
_TIME_OF_DAY = r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::00)?"


@routes.add(
    "POST",
    _SCHEDULES,
    status=201,
    errors=(
        *(*TEXT, *SEQUENCE, "rate_limited", "overloaded"),
        *("not_found", "ambiguous_story", "invalid_plan", "needs_agent"),
    ),
    headers=(("Idempotency-Key", "Sent again, it gets the same schedule and makes no other."),),
)
def create_schedule(body: ScheduleBody) -> NewSchedule:
    """Have a robot do something later, once or again and again.

    What it is to do is checked now, and again each time that it fires.
    """
    admit()
    maker = fleet().scheduling.maker
    robot = fleet().store.robots.get(body.robot_id or planning().settings.default_client_id)
    target = target_for(robot, planning().catalog, body.profile, body.limits())
    job = _job(robot.id, body)
    if len(job.text) > MAX_SCHEDULE_CHARACTERS:
        raise Refusal("text_too_long", Message("schedules.too_long", limit=MAX_SCHEDULE_CHARACTERS))

    def timing(zone: ZoneInfo, now: int) -> Rule:
        return _rule(body, zone, now)

    if body.story:
        story = fleet().library.find(body.story, handed_in=False)
        if story.cast and not body.robot_id:
            cause = Message("schedules.needs_robot")
            raise Refusal("invalid_request", cause)
        draft = Draft(maker.with_story(job, target, story), timing)
    elif not job.text.strip():
        raise Refusal("invalid_request", Message("library.empty"))
    elif body.in_seconds or body.at or body.cron:
        draft = maker.from_fields(job, target, timing)
    else:
        draft = maker.from_words(job, target)
    schedule, reply = maker.save(draft, body.timezone, idempotency_key())
    return NewSchedule.model_construct(
        **dict(_shown(schedule)), reply=reply, robot_ready=_is_ready(target)
    )


@routes.add("GET", _SCHEDULES)
def list_schedules(query: SchedulesQuery) -> SchedulesPage:
    """The schedules, each with its next time and its last outcome."""
    found = fleet().scheduling.keeper.all(query.robot_id)
    return SchedulesPage(schedules=list(map(_shown, found)))


@routes.add("GET", _SCHEDULE, errors=("not_found",))
def get_schedule(schedule_id: str) -> Schedule:
    """One schedule."""
    return _shown(fleet().scheduling.keeper.get(schedule_id))


@routes.add("POST", _SCHEDULE + "/pause", errors=("not_found",))
def pause_schedule(schedule_id: str) -> Schedule:
    """Keep a schedule from firing. One that has ended stays so."""
    return _shown(fleet().scheduling.keeper.pause(schedule_id))


@routes.add("POST", _SCHEDULE + "/resume", errors=("not_found",))
def resume_schedule(schedule_id: str) -> Schedule:
    """Let a schedule fire again. A timer whose time has passed ends as missed."""
    return _shown(fleet().scheduling.keeper.resume(schedule_id))


@routes.add("DELETE", _SCHEDULE, errors=("not_found",))
def delete_schedule(schedule_id: str) -> Success:
    """Remove a schedule. A command that it has sent already goes on."""
    fleet().scheduling.keeper.remove(schedule_id)
    return Success()


def schedule_or_scene(
    target: Target, options: QueueOptions, body: CommandBody
) -> ScheduleReceipt | str | None:
    """A schedule for an order that says when, or the command of the scene that it names."""
    if not body.text or body.mode not in ("auto", "command"):
        return None
    scheduling, job = fleet().scheduling, _job(options.robot_id, body)
    if story := scheduling.scenes.called(PlanRequest(job.text, target.profile, target.limits)):
        return fleet().story_performer.perform(as_asked(story, job), options)
    if not (draft := scheduling.maker.from_order(job, target)):
        return None
    schedule, reply = scheduling.maker.save(draft, body.timezone, options.idempotency_key)
    return ScheduleReceipt.model_validate(
        {
            "schedule_id": schedule.id,
            "reply": reply,
            "next_at": schedule.due,
            "robot_ready": _is_ready(target),
        }
    )


def _job(robot_id: str, body: ScheduleBody | CommandBody) -> Job:
    asked = body.model_dump(include={"mode", "narrate", "profile"})
    replace = body.queue == "replace"
    return Job(
        robot_id=robot_id, text=body.text or "", limits=body.limits(), replace=replace, **asked
    )


def _is_ready(target: Target) -> bool:
    return target.robot.online and not target.robot.stopped


def _rule(body: ScheduleBody, zone: ZoneInfo, now: int) -> Rule:
    if body.cron:
        return cron_rule(body.cron, zone, now)
    if not body.at:
        return rule_for(When(seconds=body.in_seconds), zone, now)
    at = body.at.strip()
    if clock := re.fullmatch(_TIME_OF_DAY, at):
        days = tuple({get_args(Weekday).index(day) for day in body.days or ()})
        minutes = int(clock[1]) * 60 + int(clock[2])
        return rule_for(When(minutes=(minutes,), weekdays=days, repeats=bool(days)), zone, now)
    try:
        if body.days or ":" not in at:
            raise ValueError
        return once_rule(moment_of(datetime.fromisoformat(at.replace("Z", "+00:00")), zone), now)
    except (ValueError, OverflowError):
        cause = Message("schedules.wrong_at")
        raise Refusal("invalid_request", cause) from None


def _shown(schedule: StoredSchedule) -> Schedule:
    last, (when, when_zh) = schedule.last, rule_words(schedule)
    return Schedule.model_validate(
        schedule.model_dump(include={"state", "cron", "timezone", "restored"})
        | schedule.job.model_dump(include={"robot_id", "text", "story_id"})
        | {
            "schedule_id": schedule.id,
            "when": when,
            "when_zh": when_zh,
            "next_at": schedule.due if schedule.state == "active" else None,
            "last": last and Outcome.model_validate(last.model_dump() | {"due_at": last.due}),
            "created_at": schedule.created,
        }
    )
