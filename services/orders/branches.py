"""Builds what depends on a reading: conditions, and the loops that a condition ends."""

from __future__ import annotations

from services.model import Message
from services.model.steps import Every, Exit, If, Read, walk
from services.orders.conditions import condition, exclude_each_other, named_sensors, sensors_of
from services.orders.draft import Draft
from services.orders.loops import Loops
from services.orders.orders import ELSES, Order
from services.orders.scopes import Scope
from services.orders.unfolding import Leave


class Branches:
    """Adds each condition, after the readings that it needs."""

    def __init__(self, draft: Draft, loops: Loops, orders: list[Order]) -> None:
        self._draft = draft
        self._scopes = draft.scopes
        self._loops = loops
        # One "when" waits for its moment. Several, or one with an "otherwise", go on watching.
        self._keeps_watching = sum("watch" in o.captures or o.kind in ELSES for o in orders) > 1
        self._whens: list[tuple[If, Order]] = []  # each leaves its loop after its last step
        self._whiles: list[tuple[Every, If]] = []  # each with the condition that leaves it

    def finish(self) -> None:
        for when, order in self._whens:
            if not isinstance(when.then[-1] if when.then else None, Exit):
                when.then.append(_leave(order))
        for loop, ending in self._whiles:
            ending.then[:0] = self._draft.doings.switched_off(loop.body)

    def if_(self, order: Order) -> None:
        scopes, scope = self._scopes, self._scopes.innermost
        if "bare" in order.captures and scope.awaits_else and not scope.steps:
            raise order.refusal(Message("orders.second_comparison"))
        step, named = self._condition(order), named_sensors(order, self._draft.profile)
        # "If above 1 V, light on, if below 0.5 V, exit": inside the first, the second never holds.
        if not self._draft.says_end and scope.awaits_else and scope.steps:
            both_watch = "watch" in order.captures and "watch" in scope.opening.captures
            if (both_watch and named) or _rules_out(scope, step):
                scopes.close()
        is_stale = not all(map(scopes.has_fresh_reading, named))
        watch = order.captures.get("watch") if is_stale and not scopes.loops else None
        if watch:
            self._loops.forever(order)
        self._read_afresh(sensors_of(step) if watch else named, order)
        scopes.open(step, order)
        if watch == "once" and not self._keeps_watching:
            scopes.innermost.ends_outer = scopes.stack[-2].is_left = True
            self._whens.append((step, order))

    def else_if(self, order: Order) -> None:
        self._scopes.open_else(order)
        self._read_afresh(named_sensors(order, self._draft.profile), order)
        self._scopes.open(self._condition(order), order)
        self._scopes.innermost.ends_outer = True

    def leave(self, order: Order) -> None:
        self._only_loop(order)
        self._scopes.add(_leave(order), order)

    def until(self, order: Order) -> None:
        if not self._scopes.loops and self._draft.last.kind == "skill":
            # "Turn on the heater until it is above 20 degrees" turns it off then.
            self.wait_until(order)
            for step in self._draft.doings.undo_latest():
                self._scopes.add(step, order)
            return
        self._leave_if(order)
        if not self._draft.says_end:
            self._scopes.close()

    def wait_until(self, order: Order) -> None:
        self._loops.forever(order)
        self._leave_if(order)
        self._scopes.close()

    def while_(self, order: Order) -> None:
        if not self._scopes.innermost.is_endless or self._scopes.innermost.steps:
            self._loops.forever(order)
        ending = self._leave_if(order, opposite=True)
        scope = self._scopes.innermost
        scope.opening, scope.has_order = order, False
        if isinstance(scope.owner, Every):
            self._whiles.append((scope.owner, ending))

    def _leave_if(self, order: Order, *, opposite: bool = False) -> If:
        self._scopes.close_inside(self._only_loop(order))
        step = self._condition(order, opposite=opposite)
        step.then.append(_leave(order))
        self._read_afresh(sensors_of(step), order)
        self._scopes.add(step, order)
        return step

    def _only_loop(self, order: Order) -> Scope:
        if len(loops := self._scopes.loops) != 1:
            raise order.refusal(Message("orders.not_one_loop"))
        loops[0].is_left = True
        return loops[0]

    def _condition(self, order: Order, *, opposite: bool = False) -> If:
        return condition(order, self._scopes.readings, self._draft.profile, opposite=opposite)

    def _read_afresh(self, sensors: list[str], order: Order) -> None:
        for sensor in sensors:
            is_said = self._draft.says_end and sensor in self._scopes.readings
            if not (is_said or self._scopes.has_fresh_reading(sensor)):
                self._scopes.add(Read(sensor=sensor), order)


def _leave(order: Order) -> Leave:
    return Leave(phrase=order.phrase, span=order.span)


def _rules_out(scope: Scope, step: If) -> bool:
    reads_again = any(isinstance(one, Read) for _, one in walk(scope.steps))
    return isinstance(scope.owner, If) and not reads_again and exclude_each_other(scope.owner, step)
