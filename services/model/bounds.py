"""How long steps can take and how far they can go, whatever the sensors read."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from services.model.steps import Every, Exit, If, Move, Repeat, Step

_NEVER = math.inf


class Range(NamedTuple):
    """The least and the most that something can come to. An empty range has low above high."""

    low: float
    high: float

    @property
    def exact(self) -> float | None:
        return round(self.low, 6) if self.low == self.high else None

    def plus(self, other: Range) -> Range:
        if self.low > self.high or other.low > other.high:
            return _EMPTY
        return Range(self.low + other.low, self.high + other.high)

    def union(self, other: Range) -> Range:
        return Range(min(self.low, other.low), max(self.high, other.high))

    def scaled(self, times: float) -> Range:
        return Range(self.low * times, self.high * times) if times else _ZERO


_EMPTY = Range(_NEVER, -_NEVER)
_ZERO = Range(0, 0)


class Bounds(NamedTuple):
    """What some steps can come to, in time and in place."""

    seconds: Range = _ZERO  # when the next step is reached; empty if it never is
    ended: Range = _EMPTY  # when the routine ends in here, by an exit or in an endless loop
    moves: Range = _ZERO  # where the robot is when the next step is reached
    visited: Range = _ZERO  # everywhere that it may be meanwhile

    @property
    def goes_on(self) -> bool:
        return self.seconds.low <= self.seconds.high

    @property
    def duration(self) -> Range:
        return self.seconds.union(self.ended)

    @property
    def reach(self) -> int:
        return math.ceil(round(max(-self.visited.low, self.visited.high), 6))

    def followed_by(self, other: Bounds) -> Bounds:
        return Bounds(
            self.seconds.plus(other.seconds),
            self.ended.union(self.seconds.plus(other.ended)),
            self.moves.plus(other.moves),
            self.visited.union(self.moves.plus(other.visited)),
        )


_ENDS = Bounds(_EMPTY, _ZERO, _EMPTY)


def bounds(steps: Sequence[Step], cap: float) -> Bounds:
    """For steps that the profile has filled in. An endless loop runs for `cap` seconds."""
    total = Bounds()
    for step in steps:
        total = total.followed_by(bounds_of(step, cap))
    return total


def bounds_of(step: Step, cap: float) -> Bounds:
    if isinstance(step, If):
        return Bounds(*map(Range.union, bounds(step.then, cap), bounds(step.otherwise, cap)))
    if isinstance(step, Repeat):
        return _looped(bounds(step.body, cap), step.times, 0)
    if isinstance(step, Every):
        body = bounds(step.body, cap)
        if step.times is not None or not body.goes_on:
            return _looped(body, step.times or 1, step.period)
        passes = math.ceil(cap / max(step.period, body.seconds.low))
        return Bounds(_EMPTY, Range(0, cap), _EMPTY, _looped(body, passes, step.period).visited)
    if isinstance(step, Exit):
        return _ENDS
    seconds = step.seconds or 0.0
    moved = Range(step.moves, step.moves) if isinstance(step, Move) else _ZERO
    return Bounds(Range(seconds, seconds), moves=moved, visited=moved.union(_ZERO))


def _looped(body: Bounds, times: int, period: float) -> Bounds:
    if not body.goes_on:
        return body
    one_pass = Range(max(period, body.seconds.low), max(period, body.seconds.high))
    before_last = Bounds(one_pass.scaled(times - 1), moves=body.moves.scaled(times - 1))
    last = before_last.followed_by(body)
    # Time and drift grow evenly, so the first and the last pass hold the extremes.
    return last._replace(
        ended=last.ended.union(body.ended), visited=last.visited.union(body.visited)
    )
