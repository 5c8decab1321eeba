"""Action sequences and edited plans. They are the operator's choice: refused, never altered."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Sequence

from services.model import MAX_SEQUENCE_ACTIONS, Limits, Plan, Refusal, Segment
from services.orders.edited import read_tree
from services.orders.limits import check_length
from services.orders.routine import routine_plan
from services.orders.sequence import sequence_plan, without_final_rest
from services.profiles import Catalog, Profile

_WRITTEN_ID = re.compile(r"\s*-?\d{1,9}\s*")


def plan_sequence(
    actions: Sequence[int | str],
    profile: Profile,
    limits: Limits,
    *,
    catalog: Catalog,
    emotion: str = "calm",
) -> Plan:
    segments = _one_segment(actions, profile, catalog, emotion)
    return sequence_plan(segments, profile, limits).model_copy(update={"emotion": emotion})


def plan_from_edit(
    plan: Plan, profile: Profile, limits: Limits, *, catalog: Catalog, routine_max_seconds: float
) -> Plan:
    """A client's plan, with everything but its choices worked out again from the profile."""
    if plan.profile != profile.name:
        raise Refusal(
            "invalid_plan",
            f"The plan was made for the profile {reprlib.repr(plan.profile)}, "
            f"but this robot's is {profile.name!r}.",
        )
    kept = plan.model_dump(include={"provider", "degraded", "degraded_cause", "emotion"})
    if plan.routine is not None:
        body = read_tree(plan.routine, profile, lambda one: _known_id(one, profile, catalog))
        rebuilt = routine_plan(body, profile, limits, routine_max_seconds)
        if _actions(plan.segments) == _actions(rebuilt.segments):
            for segment, sent in zip(rebuilt.segments, plan.segments, strict=True):
                segment.text, segment.emotion, segment.source = sent.text, sent.emotion, sent.source
        return rebuilt.model_copy(update=kept)
    if plan.kind == "routine":
        raise Refusal("invalid_plan", "The plan's kind is routine, but it has no routine.")
    if plan.segments:
        segments = _checked_segments(plan, profile, catalog)
    else:
        segments = _one_segment(plan.action_sequence, profile, catalog, plan.emotion)
    if plan.kind == "stop" and any(segment.actions for segment in segments):
        raise Refusal("invalid_plan", "The plan's kind is stop, but it has actions.")
    return sequence_plan(segments, profile, limits).model_copy(update={**kept, "kind": plan.kind})


def _actions(segments: Sequence[Segment]) -> list[list[int]]:
    return [segment.actions for segment in segments]


def _one_segment(
    actions: Sequence[int | str], profile: Profile, catalog: Catalog, emotion: str
) -> list[Segment]:
    ends_at_rest = bool(actions) and _known_id(actions[-1], profile, catalog) == profile.rest.id
    chosen = actions[:-1] if ends_at_rest else actions
    check_length(len(chosen))
    ids = [_known_id(one, profile, catalog) for one in chosen]
    return [Segment(emotion=emotion, actions=ids)] if ids else []


def _checked_segments(plan: Plan, profile: Profile, catalog: Catalog) -> list[Segment]:
    if len(plan.segments) > MAX_SEQUENCE_ACTIONS:
        raise Refusal(
            "invalid_plan",
            f"The plan has {len(plan.segments):,} segments; the limit is {MAX_SEQUENCE_ACTIONS}.",
        )
    ids = [one for segment in plan.segments for one in segment.actions]
    check_length(len(ids))
    for one in ids:
        _known_id(one, profile, catalog)
    if plan.action_sequence not in (ids, [*ids, profile.rest.id]):
        raise Refusal(
            "invalid_plan",
            "The plan's action_sequence disagrees with its segments, which give "
            f"{[*ids, profile.rest.id]}. Change both, or leave the segments out.",
        )
    return (
        without_final_rest(plan.segments, profile) if plan.action_sequence == ids else plan.segments
    )


def _known_id(value: object, profile: Profile, catalog: Catalog) -> int:
    if isinstance(value, str) and _WRITTEN_ID.fullmatch(value):
        value = int(value)
    if type(value) is not int:
        raise Refusal("unknown_action", f"{reprlib.repr(value)} is not an action id.")
    if value in profile.by_id:
        return value
    others = [other.name for other in catalog if value in other.by_id]
    remedy = (
        f"It is in the profile {' and in '.join(others)}."
        if others
        else f"Its ids are {', '.join(map(str, profile.by_id))}."
    )
    raise Refusal(
        "unknown_action",
        f"The profile {profile.name} has no action {reprlib.repr(value)}. {remedy}",
    )
