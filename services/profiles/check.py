"""The one check. Nothing reaches a robot until it has been held against its profile and limits."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from services.model import (
    MAX_SEQUENCE_ACTIONS,
    Limits,
    Message,
    Performance,
    Refusal,
    both,
    message_of,
)
from services.model.bounds import Bounds, bounds, bounds_of
from services.model.messages import Both
from services.model.steps import If, Loop, Move, Read, Say, Step, UseSkill, certain_readings, walk
from services.model.tree import wrong_routine
from services.profiles.devices import Sensor, Skill
from services.profiles.profile import Action, Profile

_ROUNDING = 1e-6  # in sums of seconds
_SERVICES_CAP = both("ROUTINE_MAX_SECONDS", "任务的时长上限（ROUTINE_MAX_SECONDS）")
_Fields = dict[str, Any]


def check(
    steps: Sequence[Step],
    profile: Profile,
    limits: Limits,
    *,
    routine_max_seconds: float | None = None,
    rest: Move | None,
) -> Performance:
    """The steps as a performance, with their times and what the profile says of them, or a Refusal.

    It never alters a choice. A routine comes with `routine_max_seconds`, its cap where the limits
    set none. `rest` ends the performance, and is None while a story is still being planned.
    Steps follow one another, unless there are words: narration has then set every `at`.
    """
    cap = routine_max_seconds and (limits.max_seconds or routine_max_seconds)
    filled = fill(steps, profile)
    for _, step in walk(filled):
        if isinstance(step, Move):
            _check_enabled(step, profile, limits)
    is_narrated = any(isinstance(step, Say) for step in filled)
    total = bounds(filled, 0) if is_narrated else _put_in_turn(filled, cap or 0)
    ending = fill([rest], profile) if rest else []
    if cap:
        seconds, end = _routine_seconds(total, cap, limits), total.duration.exact
    else:
        end = round(max(((one.at or 0) + (one.seconds or 0) for one in filled), default=0), 6)
        seconds = round(end + sum(step.seconds or 0 for step in ending), 6)
        if steps:
            _check_seconds(seconds, limits)
    _check_reach(total.reach, limits)
    for step in ending:
        step.at = end
    filled += ending
    roles = list(dict.fromkeys(step.role for step in filled))
    return Performance(roles=roles, seconds=seconds, max_seconds=cap, steps=filled)


def _put_in_turn(steps: Sequence[Step], cap: float) -> Bounds:
    """Starts each step when the one before it ends, as far as that time is known."""
    total = Bounds()
    for step in steps:
        own = bounds_of(step, cap)
        step.at = total.seconds.exact
        if step.blocks():
            step.seconds = own.duration.exact
        total = total.followed_by(own)
    return total


def final_rest(profile: Profile, segments: int | None = None) -> Move:
    """It belongs to the last of these many segments."""
    segment = None if segments is None else max(segments, 1)
    return Move(action=profile.rest.id, reason="rest", segment=segment)


def fill(
    steps: Sequence[Step], profile: Profile, path: str = "body", read: Iterable[str] = ()
) -> list[Step]:
    """Copies of the steps, with what the profile says of each. `read`: the sensors read by then."""
    filled, sensors = [], set(read)
    for index, step in enumerate(steps):
        here = f"{path}.{index}"
        try:
            fields = _FROM_PROFILE[type(step)](step, profile) if type(step) in _FROM_PROFILE else {}
        except ValueError as error:
            raise wrong_routine(
                Message("fields.wrong", field=here, cause=message_of(error))
            ) from None
        if isinstance(step, If) and step.sensor not in sensors:
            raise wrong_routine(
                Message("profiles.compared_unread", node=here, sensor=repr(step.sensor))
            )
        if isinstance(step, Loop) and not step.body:
            raise wrong_routine(Message("profiles.empty_loop", node=here))
        for name, block in step.blocks().items():
            inner = fill(block, profile, f"{here}.{name}", sensors)
            fields["otherwise" if name == "else" else name] = inner
        filled.append(step.model_copy(update=fields))
        sensors.update(certain_readings([step]))
    return filled


def _move(step: Move, profile: Profile) -> _Fields:
    action = action_with_id(step.action, profile)
    fields = {name: getattr(action, name) for name in ("name", "name_zh", "seconds", "moves")}
    if step.lasts:
        if not (action.finish and action.seconds):
            raise ValueError(
                Message("profiles.no_finish", action=both(action.name, action.name_zh))
            )
        fields |= {"seconds": step.lasts, "moves": action.moves * step.lasts / action.seconds}
    return fields | {"send": action.line, "finish": action.finish, "binding": action.binding()}


def _skill(step: UseSkill, profile: Profile) -> _Fields:
    skill = skill_named(step.name, profile)
    return {
        **(skill.change(step.arguments) if step.relative else skill.setting(step.arguments)),
        "safe": skill.safe_setting(step.arguments),
        "name_zh": skill.name_zh,
        "units": {parameter.name: parameter.unit for parameter in skill.parameters},
    }


def _sensor(step: Read | If, profile: Profile) -> _Fields:
    sensor = sensor_named(step.sensor, profile)
    fields = {"name_zh": sensor.name_zh, "unit": sensor.unit}
    if isinstance(step, Read):
        return fields | {"send": sensor.line, "binding": sensor.binding()}
    return fields


# What the profile adds to each kind of step. A kind that needs nothing from it has no line.
_FROM_PROFILE: dict[type, Callable[[Any, Profile], _Fields]] = {
    Move: _move,
    UseSkill: _skill,
    Read: _sensor,
    If: _sensor,
}


def action_with_id(action_id: int, profile: Profile, others: Iterable[Profile] = ()) -> Action:
    """A refusal names those of the `others` that have it."""
    if action_id in profile.by_id:
        return profile.by_id[action_id]
    remedy = Message("profiles.action_ids", ids=list(profile.by_id))
    if owners := [other.name for other in others if action_id in other.by_id]:
        remedy = Message("profiles.action_elsewhere", profiles=owners)
    raise Refusal(
        "unknown_action",
        Message(
            "profiles.unknown_action",
            profile=profile.name,
            action=reprlib.repr(action_id),
            more=[remedy],
        ),
    )


def skill_named(name: str, profile: Profile) -> Skill:
    for skill in profile.skills:
        if skill.name == name:
            return skill
    raise _missing(both("skill", "技能"), name, profile)


def sensor_named(name: str, profile: Profile) -> Sensor:
    for sensor in profile.sensors:
        if sensor.name == name:
            return sensor
    raise _missing(both("sensor", "传感器"), name, profile)


def _missing(kind: Both, name: str, profile: Profile) -> ValueError:
    if name in profile.disabled:
        return ValueError(Message("profiles.device_disabled", name=name, profile=profile.name))
    return ValueError(
        Message("profiles.unknown_device", profile=profile.name, kind=kind, name=reprlib.repr(name))
    )


def check_length(count: int) -> None:
    """For a person's list of actions. It is called on the count, before the list is made."""
    if count > MAX_SEQUENCE_ACTIONS:
        raise Refusal(
            "limit_exceeded",
            Message("profiles.too_many_actions", count=count, limit=MAX_SEQUENCE_ACTIONS),
        )


def _check_enabled(move: Move, profile: Profile, limits: Limits) -> None:
    if move.action in limits.disabled_actions and move.action != profile.rest.id:
        raise Refusal(
            "disabled_action",
            Message(
                "profiles.action_disabled", action=move.action, name=both(move.name, move.name_zh)
            ),
        )


def _routine_seconds(total: Bounds, cap: float, limits: Limits) -> float:
    shortest, longest = (round(seconds, 3) for seconds in total.duration)
    if shortest > cap:
        setting = both("max_seconds", "时长上限") if limits.max_seconds else _SERVICES_CAP
        raise Refusal(
            "limit_exceeded",
            Message("profiles.routine_too_long", seconds=shortest, setting=setting, limit=cap),
        )
    return min(longest, cap)


def _check_seconds(seconds: float, limits: Limits) -> None:
    if limits.max_seconds is not None and seconds > limits.max_seconds + _ROUNDING:
        raise Refusal(
            "limit_exceeded",
            Message("profiles.too_long", seconds=seconds, limit=limits.max_seconds),
        )


def _check_reach(moves: int, limits: Limits) -> None:
    if isinstance(limits.stage, int) and moves > limits.stage:
        raise Refusal(
            "limit_exceeded", Message("profiles.off_stage", moves=moves, limit=limits.stage)
        )
