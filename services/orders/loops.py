"""Builds the loops that end after a count or a time, or never."""

from __future__ import annotations

import math

from services.model import MAX_PLAN_SECONDS, Message
from services.model.bounds import bounds
from services.model.limits import SHORTEST_PERIOD
from services.model.steps import Every, Move, Repeat, walk
from services.orders import values
from services.orders.draft import Draft
from services.orders.orders import ELSES, Order
from services.profiles import Profile
from services.profiles.check import fill

# A pass that takes longer is followed by the next at once.
_FOREVER_PERIOD = 1.0


class Loops:
    """Opens loops, and gives them their ends."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._scopes = draft.scopes
        # How long a loop is to last, by its id. Its passes are counted once its body is known.
        self._lasting: dict[int, tuple[float, Order]] = {}

    def finish(self) -> None:
        for _, step in reversed(list(walk(self._scopes.innermost.steps))):
            if isinstance(step, Every) and id(step) in self._lasting:
                _make_last(step, *self._lasting[id(step)], self._draft.profile)

    def counted(self, order: Order) -> None:
        """In "every 10 seconds nod, 15 times" the count after the pause is that of the passes."""
        scope = self._scopes.innermost
        is_timer = scope.is_endless and scope.opening.kind == "every" and scope.steps
        if is_timer and order.gap == "pause" and "then" not in order.links:
            self.total(order)
        else:
            self._draft.doings.counted(order)

    def repeat(self, order: Order) -> None:
        steps = self._scopes.innermost.steps
        if not (steps and self._looks_back()):
            self._scopes.open(Repeat(times=values.times(order), body=[]), order)
        elif any(scope.is_endless for scope in self._scopes.stack):
            self.total(order)
        else:
            body = self._scopes.take_back(len(steps))
            self._scopes.add(Repeat(times=values.times(order), body=body), order)

    def every(self, order: Order) -> None:
        duration = order.captures.get("period", order.captures)
        step = Every(period=values.seconds(order, duration, SHORTEST_PERIOD), body=[])
        if "total" in order.captures:
            self.bound(step, order.captures["total"])
        self._scopes.open(step, order)

    def forever(self, order: Order) -> None:
        self._scopes.open(Every(period=_FOREVER_PERIOD, body=[]), order)

    def total(self, order: Order) -> None:
        scope = next((one for one in reversed(self._scopes.stack) if one.is_endless), None)
        loop = scope.owner if scope else self._scopes.endless_loop_at_hand
        # In 一直走8秒 the time is the loop's; in "every minute, walk for 8 s" it is the walk's.
        is_own = order.gap == "none" and self._scopes.innermost.opening.kind != "forever"
        is_doing = self._draft.last.kind in ("move", "skill")
        if "lasting" in order.captures and is_doing and (is_own or not loop):
            seconds = values.seconds(order, order.captures["lasting"])
            self._draft.doings.make_last(seconds, self._draft.last, order)
            self._draft.spent = self._draft.stop_that_follows
            return
        if not isinstance(loop, Every):
            raise order.refusal(Message("orders.no_every"))
        self.bound(loop, order)
        goes_on = self._draft.following and self._draft.following.kind not in ("if", *ELSES)
        if scope and goes_on and self._looks_back():
            self._scopes.close_inside(scope)
            self._scopes.close()

    def bound(self, loop: Every, total: Order) -> None:
        if "lasting" in total.captures:
            self._lasting[id(loop)] = values.seconds(total, total.captures["lasting"]), total
        self._scopes.bound(loop, values.times(total))

    def _looks_back(self) -> bool:
        """As in "wave, squat, repeat three times, then dance"."""
        following = self._draft.following
        if following is None or following.kind in ELSES:
            return True
        return not self._draft.says_end and bool(following.links & {"then", "finally"})


def _make_last(loop: Every, seconds: float, total: Order, profile: Profile) -> None:
    """Gives it as many passes as start within `seconds`. A slow pass outlasts the period."""
    first = loop.body[0]
    is_gait = isinstance(first, Move) and profile.by_id[first.action].finish and not first.lasts
    if is_gait and len(loop.body) == 1 and loop.period <= _FOREVER_PERIOD:
        loop.times, loop.body = 1, [first.model_copy(update={"lasts": seconds})]
        return
    body = fill(loop.body, profile, read=[sensor.name for sensor in profile.sensors])
    one_pass = max(loop.period, bounds(body, MAX_PLAN_SECONDS).seconds.low)
    loop.times = max(1, math.ceil(round(seconds / one_pass, 6)))
    values.check_times(loop.times, total)
