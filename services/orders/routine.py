"""A routine's plan, held to its limits and unrolled where a classic robot can run it."""

from __future__ import annotations

from services.model import MAX_SEQUENCE_ACTIONS, Limits, Plan, Refusal, Segment
from services.orders import limits as check
from services.orders.bounds import bounds
from services.orders.nodes import (
    Act,
    Node,
    Repeat,
    to_tree,
    walk,
)
from services.orders.outline import describe, outline
from services.orders.sequence import sequence_plan, without_final_rest
from services.profiles import Profile

_NEEDS_AN_AGENT = {
    "skill": "uses a skill",
    "wait": "waits",
    "every": "runs on a timer",
    "read": "reads a sensor",
    "if": "has a condition",
    "exit": "has an exit",
}


def routine_plan(body: list[Node], profile: Profile, limits: Limits, default_cap: float) -> Plan:
    for _, node in walk(body):
        if isinstance(node, Act):
            check.check_enabled(profile.by_id[node.action], profile, limits)
    cap = limits.max_seconds or default_cap
    known = bounds(body, profile, cap)
    shortest, longest = (round(seconds, 3) for seconds in known.duration)
    if shortest > cap:
        setting = "max_seconds" if limits.max_seconds else "ROUTINE_MAX_SECONDS"
        raise Refusal(
            "limit_exceeded", f"The routine takes at least {shortest:g} s; {setting} is {cap:g}."
        )
    check.check_reach(known.reach, limits)
    plan = Plan(
        kind="routine",
        profile=profile.name,
        provider="operator",
        action_sequence=[],
        seconds=min(longest, cap),
        routine=to_tree(body, profile, cap),
        outline=outline(body, profile),
        classic_refusal=_classic_refusal(body, profile),
    )
    if plan.classic_refusal is None:
        flat = unrolled_plan(body, profile, Limits())
        plan.action_sequence, plan.segments = flat.action_sequence, flat.segments
    return plan


def unrolled_plan(body: list[Node], profile: Profile, limits: Limits) -> Plan:
    """For a body of actions and repeats alone."""
    check.check_length(_count_actions(body))
    return sequence_plan(without_final_rest(_unroll(body), profile), profile, limits)


def _classic_refusal(body: list[Node], profile: Profile) -> str | None:
    for _, node in walk(body):
        if node.op in _NEEDS_AN_AGENT:
            return (
                "A classic robot takes only a list of actions, and this routine "
                f'{_NEEDS_AN_AGENT[node.op]} ("{describe(node, profile)[0]}").'
            )
    if (count := _count_actions(body)) > MAX_SEQUENCE_ACTIONS:
        return (
            f"A classic robot takes at most {MAX_SEQUENCE_ACTIONS} actions, "
            f"and this routine has {count:,}."
        )
    return None


def _count_actions(block: list[Node]) -> int:
    return sum(
        node.times * _count_actions(node.body) if isinstance(node, Repeat) else 1 for node in block
    )


def _unroll(block: list[Node]) -> list[Segment]:
    segments = []
    for node in block:
        if isinstance(node, Act):
            source, phrase = node.origin
            segments.append(Segment(text=phrase, actions=[node.action], source=source))
        elif isinstance(node, Repeat) and (one_pass := _unroll(node.body)):
            if len(one_pass) == 1:
                one_pass[0].actions *= node.times
            segments += one_pass * (1 if len(one_pass) == 1 else node.times)
    return segments
