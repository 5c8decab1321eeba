"""Puts several robots' moves and a story's words on one clock, in the order of the text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from providers.voices.base import Recording
from services.choreography.phrases import Phrase
from services.choreography.retiming import place_row, rows, with_pauses
from services.choreography.timelines import SpokenTimeline
from services.model import Plan
from services.model.steps import Move, Span, Step, Wait


class _Row(NamedTuple):
    position: float
    steps: list[Step]  # a gesture with its bridges, or a pause
    robot: str


class _ShowTimeline(SpokenTimeline):
    """Each phrase is recorded in its speaker's voice."""

    def __init__(self, phrases: Sequence[Phrase], record: Callable[[Phrase], Recording]) -> None:
        super().__init__(
            ((one, 0.0) for one in phrases), lambda _: record(self.phrase), lambda one: one[:2]
        )


def timed(
    parts: Mapping[str, Plan],
    sent: Mapping[str, Sequence[Step]],
    phrases: Sequence[Phrase],
    record: Callable[[Phrase], Recording],
) -> list[Step]:
    """Copies of the parts' moves with the words, timed. `sent` has each robot's pauses, in place.

    While the words go on, robots move at once, and the voice waits for one that is busy. Without
    words, and for directions, they take turns, unless the same words call on both.
    """
    timeline = _ShowTimeline(phrases, record)
    free: dict[str, float] = defaultdict(float)  # when each robot's latest move ends
    turn: tuple[Span | None, set[str], float] = (None, set(), 0.0)  # whose it is, and its start
    each = [_rows_of(robot, plan, sent[robot]) for robot, plan in parts.items()]
    for position, steps, robot in _in_order(each):
        while timeline.has_phrases and timeline.phrase.end <= position:
            timeline.end_phrase()
        step = steps[-1]
        is_joint = step.span == turn[0] and robot not in turn[1] and not isinstance(step, Wait)
        if not is_joint:
            turn = (step.span, set(), max(free.values(), default=0.0))
        turn[1].add(robot)
        at_words = bool(phrases) and isinstance(step, Move) and step.reason != "direction"
        timeline.body_free = free[robot] if at_words else max(free[robot], turn[2])
        place_row(timeline, steps, position)
        free[robot] = timeline.body_free
    while timeline.has_phrases:
        timeline.end_phrase()
    return timeline.take_steps()


def _rows_of(robot: str, plan: Plan, sent: Sequence[Step]) -> list[_Row]:
    assert plan.performance
    moves = [one.model_copy() for one in plan.performance.before_rest if isinstance(one, Move)]
    return [_Row(*row, robot) for row in rows(with_pauses(moves, sent), plan.segments)]


def _in_order(each: Sequence[Sequence[_Row]]) -> list[_Row]:
    """Robots that share a direction go through its steps side by side, and pause only once."""
    ranked: list[tuple[float, int, _Row]] = []
    pauses = set()
    for own in each:
        repeats: dict[float, int] = defaultdict(int)
        for row in own:
            repeats[row.position] += 1
            key = (row.position, repeats[row.position])
            if isinstance(row.steps[-1], Wait):
                if key in pauses:
                    continue
                pauses.add(key)
            ranked.append((*key, row))
    return [row for *_, row in sorted(ranked, key=lambda one: one[:2])]
