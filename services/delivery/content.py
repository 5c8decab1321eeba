"""A plan as the fields that are stored with its command, ready for either kind of robot."""

from __future__ import annotations

import json

from services.delivery.editions import edition_of
from services.delivery.score import score_fields
from services.model import Plan
from services.model.coded import packed
from services.model.steps import Move, Read, UseSkill, walk
from services.model.views import robot_step
from services.profiles import Profile
from services.profiles.check import fill, final_rest

Content = dict[str, str | int | float]


def content_of(plan: Plan, profile: Profile, *, complete: bool = True) -> Content:
    assert plan.performance, "only a plan that has passed the check is stored"
    performance = plan.performance
    steps = [step for _, step in walk(performance.before_rest)]
    uses = {
        "actions": sorted({step.action for step in steps if isinstance(step, Move)}),
        "skills": sorted({step.name for step in steps if isinstance(step, UseSkill)}),
        "sensors": sorted({step.sensor for step in steps if isinstance(step, Read)}),
    }
    [rest] = fill([final_rest(profile)], profile)
    content: Content = {
        "plan": plan.model_dump_json(),
        "kind": plan.kind,
        "profile": profile.name,
        "edition": edition_of(profile),
        "emotion": plan.emotion,
        "sequence": json.dumps(plan.action_sequence),
        "seconds": str(plan.seconds),
        "degraded": int(plan.degraded),
        "complete": int(complete),
        "rest": json.dumps(robot_step(rest, 0)),
        "uses": json.dumps(uses),
    }
    if plan.classic_refusal:
        content["classic_refusal"] = packed(plan.classic_refusal)
    if plan.routine:
        content["routine"] = json.dumps(plan.routine)
        seconds = [plan.seconds]  # to delivery, a routine is one step
    else:
        moves = [] if plan.kind == "stop" else performance.moves
        content["steps"] = json.dumps([robot_step(one, n) for n, one in enumerate(moves, 1)])
        seconds = [move.seconds for move in moves]
        if len(performance.steps) > len(performance.moves):
            content |= score_fields(performance.steps)
    return content | {"durations": json.dumps([round(one * 1000) for one in seconds])}
