"""A plan as the fields that are stored with its command, ready for either kind of robot."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from services.model import Plan
from services.profiles import Profile

Content = dict[str, str | int | float]


def content_of(plan: Plan, profile: Profile, *, complete: bool = True) -> Content:
    content: Content = {
        "plan": plan.model_dump_json(),
        "kind": plan.kind,
        "profile": profile.name,
        "emotion": plan.emotion,
        "sequence": json.dumps(plan.action_sequence),
        "seconds": str(plan.seconds),
        "degraded": int(plan.degraded),
        "complete": int(complete),
        "rest": profile.rest.step(0, 0).model_dump_json(exclude_none=True),
    }
    if plan.classic_refusal:
        content["classic_refusal"] = plan.classic_refusal
    if plan.routine:
        return content | _routine_fields(plan.routine, plan.seconds)
    return content | _step_fields(plan, profile)


def _step_fields(plan: Plan, profile: Profile) -> Content:
    segments = [number for number, one in enumerate(plan.segments, 1) for _ in one.actions]
    segments.append(max(len(plan.segments), 1))
    actions = [] if plan.kind == "stop" else plan.action_sequence
    steps = [profile.by_id[one].step(i + 1, segments[i]) for i, one in enumerate(actions)]
    return {
        "steps": json.dumps([step.model_dump(exclude_none=True) for step in steps]),
        "durations": json.dumps([round(step.seconds * 1000) for step in steps]),
        "uses": json.dumps({"actions": sorted(set(actions)), "skills": [], "sensors": []}),
    }


def _routine_fields(routine: dict[str, Any], seconds: float) -> Content:
    nodes = list(_nodes(routine))
    uses = {
        kind: sorted({node[field] for node in nodes if node["op"] == op})
        for kind, op, field in (
            ("actions", "action", "action"),
            ("skills", "skill", "name"),
            ("sensors", "read", "sensor"),
        )
    }
    return {
        "routine": json.dumps(routine),
        "durations": json.dumps([round(seconds * 1000)]),
        "uses": json.dumps(uses),
    }


def _nodes(parent: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for block in ("body", "then", "else"):
        for node in parent.get(block, ()):
            yield node
            yield from _nodes(node)
