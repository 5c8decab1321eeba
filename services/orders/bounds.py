"""How long a routine can take and how far it can go, whatever its sensors read."""

from __future__ import annotations

import math
from typing import NamedTuple

from services.orders.nodes import (
    Act,
    Every,
    Exit,
    If,
    Node,
    Repeat,
    Use,
    Wait,
    skill_named,
)
from services.profiles import Profile

_NEVER = math.inf


class Range(NamedTuple):
    """The least and the most that something can come to. An empty range has low above high."""

    low: float
    high: float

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
    seconds: Range = _ZERO  # when the next node is reached; empty if it never is
    ended: Range = _EMPTY  # when the routine ends in here, by an exit or in an endless loop
    moves: Range = _ZERO  # where the robot is when the next node is reached
    visited: Range = _ZERO

    @property
    def goes_on(self) -> bool:
        return self.seconds.low <= self.seconds.high

    @property
    def duration(self) -> Range:
        return self.seconds.union(self.ended)

    @property
    def reach(self) -> int:
        return int(max(-self.visited.low, self.visited.high))

    def followed_by(self, other: Bounds) -> Bounds:
        return Bounds(
            self.seconds.plus(other.seconds),
            self.ended.union(self.seconds.plus(other.ended)),
            self.moves.plus(other.moves),
            self.visited.union(self.moves.plus(other.visited)),
        )


_ENDS = Bounds(_EMPTY, _ZERO, _EMPTY)


def bounds(block: list[Node], profile: Profile, cap: float) -> Bounds:
    total = Bounds()
    for node in block:
        total = total.followed_by(_of_node(node, profile, cap))
    return total


def _of_node(node: Node, profile: Profile, cap: float) -> Bounds:
    if isinstance(node, Act):
        action = profile.by_id[node.action]
        moved = Range(action.moves, action.moves)
        return _lasting(action.seconds)._replace(moves=moved, visited=moved.union(_ZERO))
    if isinstance(node, Use):
        return _lasting(skill_named(node.name, profile).seconds)
    if isinstance(node, Wait):
        return _lasting(node.seconds)
    if isinstance(node, If):
        branches = bounds(node.then, profile, cap), bounds(node.otherwise, profile, cap)
        return Bounds(*map(Range.union, *branches))
    if isinstance(node, Repeat):
        return _looped(bounds(node.body, profile, cap), node.times, 0)
    if isinstance(node, Every):
        body = bounds(node.body, profile, cap)
        if node.times is not None or not body.goes_on:
            return _looped(body, node.times or 1, node.seconds)
        passes = math.ceil(cap / max(node.seconds, body.seconds.low))
        visited = _looped(body, passes, node.seconds).visited
        return Bounds(_EMPTY, Range(0, cap), _EMPTY, visited)
    return _ENDS if isinstance(node, Exit) else Bounds()


def _lasting(seconds: float) -> Bounds:
    return Bounds(Range(seconds, seconds))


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
