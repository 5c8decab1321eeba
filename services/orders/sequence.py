"""An operator's segments as a plan: refused or taken whole, never altered."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

from services.model import Limits, Plan, Segment
from services.orders import limits as check
from services.profiles import Profile


def sequence_plan(segments: Sequence[Segment], profile: Profile, limits: Limits) -> Plan:
    """The segments hold ids of the profile, and leave out the final rest."""
    actions = [profile.by_id[one] for segment in segments for one in segment.actions]
    check.check_length(len(actions))
    for action in actions:
        check.check_enabled(action, profile, limits)
    seconds = check.total_seconds([*actions, profile.rest])
    check.check_seconds(seconds, limits)
    check.check_reach(max(map(abs, accumulate((a.moves for a in actions), initial=0))), limits)
    return Plan(
        kind="command",
        profile=profile.name,
        provider="operator",
        action_sequence=[*(action.id for action in actions), profile.rest.id],
        seconds=seconds,
        segments=[_timed(segment, profile) for segment in segments],
    )


def _timed(segment: Segment, profile: Profile) -> Segment:
    seconds = check.total_seconds(profile.by_id[one] for one in segment.actions)
    return segment.model_copy(update={"seconds": seconds})


def without_final_rest(segments: list[Segment], profile: Profile) -> list[Segment]:
    """In "wave, then stand", the standing is the rest that every plan ends with."""
    if not segments or segments[-1].actions[-1:] != [profile.rest.id]:
        return segments
    return [*segments[:-1], segments[-1].model_copy(update={"actions": segments[-1].actions[:-1]})]
