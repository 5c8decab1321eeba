"""A show's plan as what its leader and its members' commands need."""

from __future__ import annotations

import json
from collections.abc import Collection
from typing import Any, NamedTuple

from services.model.show import Part, ShowPlan
from services.model.steps import Move, Say


class Beat(NamedTuple):
    """One step of a show's performance. Its times are the planned ones, in seconds."""

    kind: str  # move, say or wait
    at: float
    ends: float
    robot: str | None = None  # who reports on it; None for a pause, or a line that followers say
    own: int = 0  # its number among that robot's steps, from 1
    moves: int = 0  # how many moves that robot has had, with this step


def score_of(plan: ShowPlan, speakers: Collection[str]) -> list[Beat]:
    """`speakers` are the robots that say their own lines."""
    steps = plan.performance.steps
    score = [Beat(one.kind, one.at or 0, (one.at or 0) + (one.seconds or 0)) for one in steps]
    for part in plan.parts:
        moves = 0
        for own, index in enumerate(_own_steps(plan, part, part.robot_id in speakers), 1):
            moves += isinstance(steps[index], Move)
            score[index] = score[index]._replace(robot=part.robot_id, own=own, moves=moves)
    return score


def lines_and_moves(plan: ShowPlan, part: Part) -> str | None:
    """The `performance` of a robot with a speaker, or None if it has no lines.

    Each step is sent when it is due, so all have the time 0.
    """
    sent: list[dict[str, Any]] = []
    moves = 0
    for index in _own_steps(plan, part, speaks=True):
        step = plan.performance.steps[index]
        fields = step.model_dump(include={"kind", "seconds", "text", "audio", "estimated"})
        moves += isinstance(step, Move)
        extra = {"step": moves} if isinstance(step, Move) else {"report_end": True}
        sent.append(fields | {"at": 0} | extra)
    return json.dumps(sent) if len(sent) > moves else None


def _own_steps(plan: ShowPlan, part: Part, speaks: bool) -> list[int]:
    kinds = (Move, Say) if speaks else (Move,)
    return [index for index in part.steps if isinstance(plan.performance.steps[index], kinds)]
