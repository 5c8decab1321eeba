"""The stack of open blocks that a routine is built on."""

from __future__ import annotations

from dataclasses import dataclass, field

from robot_agent.routine import MAX_DEPTH
from services.orders.nodes import (
    MAX_NODES,
    Every,
    Exit,
    If,
    Node,
    Repeat,
    blocks,
    certain_readings,
    walk,
)
from services.orders.orders import Order, quoted


@dataclass
class Scope:
    opening: Order
    owner: Repeat | Every | If | None = None
    nodes: list[Node] = field(default_factory=list)
    is_else_if: bool = False  # it ends together with the `if` whose else it is
    is_listing: bool = False  # it had a "first", so a "finally" is its own
    may_be_empty: bool = False
    is_left: bool = False  # a loop that is left by ending the routine
    dead_after: Order | None = None

    @property
    def is_loop(self) -> bool:
        return isinstance(self.owner, Repeat | Every)

    @property
    def is_endless(self) -> bool:
        return isinstance(self.owner, Every) and self.owner.times is None

    @property
    def awaits_else(self) -> bool:
        return isinstance(self.owner, If) and self.nodes is self.owner.then


class Scopes:
    def __init__(self) -> None:
        self.stack = [Scope(Order("", ""))]
        self._left_loop: Order | None = None
        self._size = 0

    @property
    def innermost(self) -> Scope:
        return self.stack[-1]

    @property
    def readings(self) -> list[str]:
        """The sensors that are sure to have been read by now, the latest last."""
        return [
            sensor
            for scope in self.stack
            for sensor in certain_readings(scope.nodes[: None if scope is self.innermost else -1])
        ]

    @property
    def endless_loop_at_hand(self) -> Every | None:
        """The one that the next order would be in, or would directly follow."""
        for node in (*self.innermost.nodes[-1:], self.innermost.owner):
            if isinstance(node, Every) and node.times is None:
                return node
        return None

    def bound(self, loop: Every, times: int) -> None:
        loop.times = times
        if any(node is loop for node in self.innermost.nodes[-1:]):
            self.innermost.dead_after = None

    def fits(self, node: Node) -> bool:
        return len(self.stack) - 1 + _depth(node) <= MAX_DEPTH

    def add(self, node: Node, order: Order) -> None:
        if self._left_loop:
            raise order.refusal(
                f"would not run: leaving {quoted(self._left_loop.phrase)} ends the routine."
            )
        if self.innermost.dead_after:
            raise order.refusal(
                f"would never run: it comes after {quoted(self.innermost.dead_after.phrase)}."
            )
        if not self.fits(node):
            raise order.refusal(f"is nested too deeply: blocks go at most {MAX_DEPTH} deep.")
        self._size += len(walk([node]))
        if self._size > MAX_NODES:
            raise order.refusal(f"makes the routine too long: it has at most {MAX_NODES:,} parts.")
        self.innermost.nodes.append(node)
        if isinstance(node, Exit):
            self.innermost.dead_after = order

    def take_back(self, count: int) -> list[Node]:
        """The innermost scope's last nodes, which a later order puts into a loop."""
        taken = self.innermost.nodes[-count:]
        del self.innermost.nodes[-count:]
        self._size -= len(walk(taken))
        return taken

    def open(self, node: Repeat | Every | If, order: Order) -> None:
        self.add(node, order)
        self.stack.append(Scope(order, node, node.then if isinstance(node, If) else node.body))

    def open_else(self, order: Order) -> None:
        """For the nearest `if` that has none. Whatever was opened inside that `if` ends."""
        if not any(scope.awaits_else for scope in self.stack):
            raise order.refusal('has no "if" before it that is still open.')
        while not self.innermost.awaits_else:
            self._pop()
        scope = self._pop()
        if isinstance(scope.owner, If):
            self.stack.append(Scope(order, scope.owner, scope.owner.otherwise, scope.is_else_if))

    def close(self) -> None:
        while self._pop().is_else_if:
            pass

    def close_inside(self, scope: Scope) -> None:
        while self.innermost is not scope:
            self._pop()

    def _pop(self) -> Scope:
        scope = self.stack.pop()
        if not scope.nodes and (scope.is_loop or not scope.may_be_empty):
            raise scope.opening.refusal('has nothing to do. To end the routine there, say "exit".')
        if scope.is_left:
            self._left_loop = scope.opening
        elif scope.is_endless:
            self.innermost.dead_after = scope.opening
        return scope


def _depth(node: Node) -> int:
    inner = blocks(node).values()
    return 1 + max((_depth(one) for block in inner for one in block), default=0) if inner else 0
