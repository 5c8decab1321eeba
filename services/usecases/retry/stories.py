"""What is left of a list of actions, or of a story, that was cut short."""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from services.delivery.records import Command
from services.model import Performance, Plan
from services.model.steps import Move, Step

# Planned times are rounded, so two that are this close are the same moment.
_SAME_MOMENT = 0.02


def rest_of_story(command: Command, performance: Performance, rest: int) -> Plan:
    """As a client would send it back: its moves and words count, and it is yet to be timed."""
    plan, steps = command.plan, performance.before_rest
    moves = [one for one in steps if isinstance(one, Move)][command.progress.done :]
    moment = min(_reached(command, performance.steps), _start(moves[0]) if moves else math.inf)
    lines = [
        one for one in steps if not isinstance(one, Move) and _end(one) > moment + _SAME_MOMENT
    ]

    first_word = min((one.span[0] for one in lines if one.span), default=math.inf)
    numbers = [one.segment or 1 for one in moves[:1]]
    numbers += [
        n for n, one in enumerate(plan.segments, 1) if one.span and one.span[1] > first_word
    ]
    first = min(numbers, default=len(plan.segments) + 1)
    segments = [
        segment.model_copy(update={"actions": [one.action for one in moves if one.segment == n]})
        for n, segment in enumerate(plan.segments[first - 1 :], first)
    ]
    kept = {id(one) for one in (*moves, *lines)}
    left = [_renumbered(one, first) for one in steps if id(one) in kept]
    return plan.model_copy(
        update={
            "format_version": 2 if lines else 1,
            "segments": segments,
            "action_sequence": [*(one.action for one in moves), rest],
            "performance": Performance(steps=left),
        }
    )


def _reached(command: Command, steps: Sequence[Step]) -> float:
    """The planned start of the latest step that had begun. Words before it are surely over."""
    ended = datetime.fromisoformat(command.ended_at or command.created_at)
    begun = [
        steps[event.index]
        for event in command.timeline
        if event.type == "cue"
        and event.index is not None
        and datetime.fromisoformat(event.at) + timedelta(seconds=event.delay or 0) <= ended
    ]
    return max(map(_start, begun), default=0)


def _renumbered(step: Step, first: int) -> Step:
    if not isinstance(step, Move):
        return step
    return step.model_copy(update={"segment": (step.segment or 1) - first + 1})


def _start(step: Step) -> float:
    return step.at or 0


def _end(step: Step) -> float:
    return _start(step) + (step.seconds or 0)
