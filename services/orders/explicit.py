"""Lists of action ids, and plans that come back from a client."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Sequence

from services.model import MAX_SEQUENCE_ACTIONS, Limits, Message, Plan, Refusal, Segment
from services.model.steps import Move, Step, walk
from services.model.tree import from_tree
from services.model.views import moves_of
from services.orders.plans import routine_plan, sequence_plan
from services.profiles import Catalog, Profile
from services.profiles.check import action_with_id, check_length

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
    return sequence_plan(moves_of(segments), segments, profile, limits, emotion=emotion)


def plan_from_edit(
    plan: Plan, profile: Profile, limits: Limits, *, catalog: Catalog, routine_max_seconds: float
) -> Plan:
    """A client's plan, with everything but its choices worked out again from the profile."""
    if plan.profile != profile.name:
        raise Refusal(
            "invalid_plan",
            Message(
                "plans.other_profile", made_for=reprlib.repr(plan.profile), own=repr(profile.name)
            ),
        )
    kept = {
        name: getattr(plan, name) for name in ("provider", "degraded", "degraded_cause", "emotion")
    }
    if plan.routine is not None:
        steps = _routine_steps(plan, from_tree(plan.routine), profile, catalog)
        rebuilt = routine_plan(steps, [], profile, limits, routine_max_seconds, **kept)
        if _actions(plan.segments) == _actions(rebuilt.segments):
            for segment, sent in zip(rebuilt.segments, plan.segments, strict=True):
                segment.text, segment.emotion, segment.source = sent.text, sent.emotion, sent.source
        return rebuilt
    if plan.kind in ("routine", "goal"):
        raise Refusal("invalid_plan", Message("plans.no_routine", kind=plan.kind))
    if plan.segments:
        segments = _checked_segments(plan, profile, catalog)
    else:
        segments = _one_segment(plan.action_sequence, profile, catalog, plan.emotion)
    moves = moves_of(segments, plan.performance)
    if plan.kind == "stop" and moves:
        raise Refusal("invalid_plan", Message("plans.stop_with_actions"))
    kept |= plan.model_dump(include={"characters", "characters_source", "lines"})
    return sequence_plan(moves, segments, profile, limits, kind=plan.kind, **kept)


def _routine_steps(plan: Plan, steps: list[Step], profile: Profile, catalog: Catalog) -> list[Step]:
    """A tree has no spans, so a step takes that of the same kind of step in the same place."""
    earlier = dict(walk(plan.performance.steps)) if plan.performance else {}
    for path, step in walk(steps):
        if isinstance(step, Move):
            _known_id(step.action, profile, catalog)
        if path in earlier and earlier[path].kind == step.kind:
            step.span = earlier[path].span
    return steps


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
            Message(
                "plans.too_many_segments", count=len(plan.segments), limit=MAX_SEQUENCE_ACTIONS
            ),
        )
    ids = [one for segment in plan.segments for one in segment.actions]
    check_length(len(ids))
    for one in ids:
        _known_id(one, profile, catalog)
    if plan.action_sequence not in (ids, [*ids, profile.rest.id]):
        raise Refusal(
            "invalid_plan",
            Message("plans.sequence_disagrees", actions=[*ids, profile.rest.id]),
        )
    *earlier, last = plan.segments
    if plan.action_sequence == ids and last.actions[-1:] == [profile.rest.id]:
        last = last.model_copy(update={"actions": last.actions[:-1]})  # it is the final rest
    return [*earlier, last]


def _known_id(value: object, profile: Profile, catalog: Catalog) -> int:
    if isinstance(value, str) and _WRITTEN_ID.fullmatch(value):
        value = int(value)
    if type(value) is not int:
        raise Refusal("unknown_action", Message("plans.not_an_id", given=reprlib.repr(value)))
    return action_with_id(value, profile, catalog).id
