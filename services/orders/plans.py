"""The plan of a person's own choice of steps. It is refused or taken whole, never altered."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from services.model import Limits, Plan, Segment
from services.model.steps import Move, Step
from services.model.views import plan_of
from services.profiles import Profile
from services.profiles.check import check, final_rest


def sequence_plan(
    moves: Sequence[Move],
    segments: Sequence[Segment],
    profile: Profile,
    limits: Limits,
    **facts: Any,
) -> Plan:
    """The moves name their segments, and leave out the final rest."""
    performance = check(moves, profile, limits, rest=final_rest(profile, len(segments)))
    facts = {"kind": "command", "provider": "operator"} | facts
    return plan_of(performance, segments, profile=profile.name, **facts)


def routine_plan(
    steps: Sequence[Step],
    segments: Sequence[Segment],
    profile: Profile,
    limits: Limits,
    routine_max_seconds: float,
    **facts: Any,
) -> Plan:
    performance = check(
        steps, profile, limits, routine_max_seconds=routine_max_seconds, rest=final_rest(profile)
    )
    return plan_of(performance, segments, kind="routine", profile=profile.name, **facts)


def stop_plan(profile: Profile) -> Plan:
    return sequence_plan([], [], profile, Limits(), kind="stop", provider="rules")
