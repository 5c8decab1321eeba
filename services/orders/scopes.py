"""The stack of open blocks that a routine is built on."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise

from services.model import Message
from services.model.limits import MAX_ROUTINE_STEPS
from services.model.steps import Every, Exit, If, Repeat, Step, Wait, certain_readings, walk
from services.model.tree import MAX_DEPTH
from services.orders.orders import Order, shortened


@dataclass
class Scope:
    """A block that later orders are still added to."""

    opening: Order  # the order that opened it
    owner: Repeat | Every | If | None = None  # None for the routine itself
    steps: list[Step] = field(default_factory=list)  # what it holds so far
    ends_outer: bool = False  # the block around it ends with it, as with "else if"
    is_listing: bool = False  # it had a "first", so a "finally" is its own
    may_be_empty: bool = False  # it was told to do nothing
    is_left: bool = False  # a loop that something inside it can end
    has_colon: bool = False  # it was opened with one, so it may hold several sentences
    has_order: bool = False  # an order has come since the one that opened it
    dead_after: Order | None = None  # nothing after this order could ever run

    @property
    def is_loop(self) -> bool:
        return isinstance(self.owner, Repeat | Every)

    @property
    def is_endless(self) -> bool:
        return isinstance(self.owner, Every) and self.owner.times is None

    @property
    def awaits_else(self) -> bool:
        return isinstance(self.owner, If) and self.steps is self.owner.then


class Scopes:
    """The open blocks, outermost first."""

    def __init__(self) -> None:
        self.stack = [Scope(Order("", ""))]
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
            for sensor in certain_readings(scope.steps[: None if scope is self.innermost else -1])
        ]

    def has_fresh_reading(self, sensor: str) -> bool:
        """Whether it is sure to have been read in this pass, and since the last wait."""
        for scope in reversed(self.stack):
            for step in reversed(scope.steps[: None if scope is self.innermost else -1]):
                if sensor in certain_readings([step]):
                    return True
                if any(isinstance(one, Wait | Every) for _, one in walk([step])):
                    return False
            if scope.is_loop:
                break
        return False

    @property
    def loops(self) -> list[Scope]:
        return [scope for scope in self.stack if scope.is_loop]

    @property
    def endless_loop_at_hand(self) -> Every | None:
        """The one that the next order would be in, or would directly follow."""
        for step in (*self.innermost.steps[-1:], self.innermost.owner):
            if isinstance(step, Every) and step.times is None:
                return step
        return None

    def bound(self, loop: Every, times: int) -> None:
        loop.times = times
        if any(step is loop for step in self.innermost.steps[-1:]):
            self.innermost.dead_after = None

    def fits(self, step: Step) -> bool:
        return len(self.stack) - 1 + _depth(step) <= MAX_DEPTH

    def add(self, step: Step, order: Order) -> None:
        if self.innermost.dead_after:
            raise order.refusal(
                Message("orders.never_runs", after=shortened(self.innermost.dead_after.phrase))
            )
        if not self.fits(step):
            raise order.refusal(Message("orders.too_deep", limit=MAX_DEPTH))
        self._size += _size([step])
        if self._size > MAX_ROUTINE_STEPS:
            raise order.refusal(Message("orders.too_many_steps", limit=MAX_ROUTINE_STEPS))
        step.span = step.span or order.span
        self.innermost.steps.append(step)
        if isinstance(step, Exit):
            self.innermost.dead_after = order

    def take_back(self, count: int) -> list[Step]:
        """The innermost scope's last steps, which a later order puts into a loop."""
        taken = self.innermost.steps[-count:]
        del self.innermost.steps[-count:]
        self._size -= _size(taken)
        return taken

    def open(self, step: Repeat | Every | If, order: Order) -> None:
        self.add(step, order)
        self.stack.append(Scope(order, step, step.then if isinstance(step, If) else step.body))

    def open_else(self, order: Order) -> None:
        """For the nearest `if` that has none. Whatever was opened inside that `if` ends."""
        if not any(scope.awaits_else for scope in self.stack):
            raise order.refusal(Message("orders.no_if"))
        while not self.innermost.awaits_else:
            self._pop()
        scope = self._pop()
        if isinstance(scope.owner, If):
            self.stack.append(Scope(order, scope.owner, scope.owner.otherwise, scope.ends_outer))

    def close(self) -> None:
        while self._pop().ends_outer:
            pass

    def end_sentence(self) -> None:
        """A full stop ends each condition and each "while", with all that is inside them."""
        for outer, scope in pairwise(self.stack):
            is_condition = isinstance(scope.owner, If) or scope.opening.kind == "while"
            if is_condition and not scope.has_colon and self.innermost.has_order:
                self.close_inside(outer)
                if scope.ends_outer:
                    self.close()
                return

    def close_inside(self, scope: Scope) -> None:
        while self.innermost is not scope:
            self._pop()

    def _pop(self) -> Scope:
        scope = self.stack.pop()
        if not scope.steps and (scope.is_loop or not scope.may_be_empty):
            raise scope.opening.refusal(Message("orders.nothing_to_do"))
        if scope.is_endless and not scope.is_left:
            self.innermost.dead_after = scope.opening
        return scope


def _size(steps: list[Step]) -> int:
    return sum(1 for _ in walk(steps))


def _depth(step: Step) -> int:
    inner = step.blocks().values()
    return 1 + max((_depth(one) for block in inner for one in block), default=0) if inner else 0
