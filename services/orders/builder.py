"""Builds the tree from a row of orders: one method for each kind of order."""

from __future__ import annotations

import math
from dataclasses import replace

from services.model import MAX_PLAN_SECONDS
from services.model.bounds import bounds
from services.model.limits import SHORTEST_PERIOD
from services.model.steps import Every, Exit, If, Move, Read, Repeat, Step, Wait, walk
from services.orders import values
from services.orders.conditions import condition, exclude_each_other, named_sensors, sensors_of
from services.orders.doings import Doings
from services.orders.orders import ELSES, ENDS, STOPS, Order
from services.orders.phrasing import CLOSE, in_reading_order, with_following
from services.orders.scopes import Scope, Scopes
from services.orders.unfolding import Leave, unfolded
from services.profiles import Profile
from services.profiles.check import fill

# These say more about the order before them, even from a sentence of their own.
_AFTERTHOUGHTS = ("again", "counted", "each", "total")
_DOINGS = ("move", "skill", "read", "again", "counted", "each")
# A pass that takes longer is followed by the next at once.
_FOREVER_PERIOD = 1.0


def build(orders: list[Order], profile: Profile) -> list[Step]:
    builder = _Builder(profile, orders)
    for order, following in with_following(in_reading_order(orders, says_end=builder.says_end)):
        builder.take(order, following)
    return unfolded(builder.finish())


class _Builder:
    def __init__(self, profile: Profile, orders: list[Order]) -> None:
        self._profile = profile
        # Someone who ends blocks by name is taken at their word: nothing else then ends one,
        # and no reading of theirs is taken again.
        self.says_end = any(order.kind in ENDS for order in orders)
        # One "when" waits for its moment. Several, or one with an "otherwise", go on watching.
        self._keeps_watching = sum("watch" in o.captures or o.kind in ELSES for o in orders) > 1
        self._scopes = Scopes()
        self._doings = Doings(profile, self._scopes)
        self._last = Order("", "")
        self._following: Order | None = None
        self._spent: Order | None = None  # a "stop" that only said when something ends
        # How long a loop is to last, by its id. Its passes are counted once its body is known.
        self._lasting: dict[int, tuple[float, Order]] = {}
        self._whens: list[tuple[If, Order]] = []  # each leaves its loop after its last step
        self._whiles: list[tuple[Every, If]] = []  # each with the condition that leaves it

    def take(self, order: Order, following: Order | None) -> None:
        self._following = following
        if not self.says_end and order.kind not in (*ELSES, CLOSE):
            self._end_what_is_over(order)
        scope = self._scopes.innermost
        scope.is_listing |= "first" in order.links
        scope.has_colon |= order.mark == "colon" and not scope.has_order
        scope.has_order = True
        if order.kind in _DOINGS:
            getattr(self._doings, order.kind)(order)
        elif order is not self._spent:
            getattr(self, f"_{order.kind}")(order)
        self._last = order

    def finish(self) -> list[Step]:
        self._scopes.close_inside(self._scopes.stack[0])
        for when, order in self._whens:
            if not isinstance(when.then[-1] if when.then else None, Exit):
                when.then.append(_leave(order))
        for loop, ending in self._whiles:
            ending.then[:0] = self._doings.switched_off(loop.body)
        for _, step in reversed(list(walk(self._scopes.innermost.steps))):
            if isinstance(step, Every) and id(step) in self._lasting:
                _make_last(step, *self._lasting[id(step)], self._profile)
        return self._scopes.innermost.steps

    def _end_what_is_over(self, order: Order) -> None:
        scopes = self._scopes
        if order.mark == "full stop" and order.kind not in _AFTERTHOUGHTS:
            scopes.end_sentence()
        if scopes.innermost.dead_after and isinstance(scopes.innermost.owner, If):
            scopes.close()
        while "finally" in order.links and (scope := scopes.innermost).owner:
            if scope.is_listing or scope.is_endless or not scope.steps:
                break
            scopes.close()

    def _wait(self, order: Order) -> None:
        loop = self._scopes.endless_loop_at_hand
        if loop and self._following and self._following.kind in STOPS:
            # "Keep walking, stop after 10 seconds" ends the loop; it is no pause in each pass.
            if self._scopes.innermost.owner is loop:
                self._scopes.close()
            self._bound(loop, replace(order, captures={"lasting": order.captures}))
            return
        seconds = values.seconds(order, order.captures)
        stop = self._stop_that_follows()
        offs = self._doings.switched_off(self._scopes.stack[0].steps) if stop else []
        if self._times_a_move(order, is_stopped=bool(stop), has_switches=bool(offs)):
            self._doings.make_last(seconds, self._last, order)
        else:
            self._scopes.add(Wait(seconds=seconds), order)
            if not offs:
                return
        # "Turn on the light, stop after 20 seconds" ends what the text began.
        for step in offs:
            self._scopes.add(step, order)
        self._spent = stop

    _after = _wait

    def _stop_that_follows(self) -> Order | None:
        following = self._following
        return following if following and following.kind in ("stop", "cease") else None

    def _times_a_move(self, order: Order, *, is_stopped: bool, has_switches: bool) -> bool:
        """As in "walk, stop after 8 seconds" and 往前走8秒后坐下, but not "walk, wait 8 s"."""
        is_after = order.kind == "after" or order.phrase.endswith(("后", "後", "later"))
        if not is_after or self._last.kind != "move" or values.has_count(self._last):
            return False
        if self._profile.by_id[self._last.captures["action"]].moves:
            return is_stopped or (order.kind == "wait" and order.gap == "none")
        return is_stopped and not has_switches

    def _nothing(self, order: Order) -> None:
        self._scopes.innermost.may_be_empty = True

    def _exit(self, order: Order) -> None:
        if self._following or self._scopes.innermost.owner:
            self._scopes.add(Exit(), order)

    def _stop(self, order: Order) -> None:
        if isinstance(self._scopes.innermost.owner, If):
            self._exit(order)
        elif self._scopes.endless_loop_at_hand and not self._following:
            raise order.refusal('does not say when the loop ends. Say "stop after 10 seconds".')
        elif self._following and order.kind == "stop":
            self._scopes.add(Move(action=self._profile.rest.id), order)

    _cease = _stop

    def _repeat(self, order: Order) -> None:
        steps = self._scopes.innermost.steps
        if not (steps and self._looks_back()):
            self._scopes.open(Repeat(times=values.times(order), body=[]), order)
        elif any(scope.is_endless for scope in self._scopes.stack):
            self._total(order)
        else:
            body = self._scopes.take_back(len(steps))
            self._scopes.add(Repeat(times=values.times(order), body=body), order)

    def _looks_back(self) -> bool:
        """As in "wave, squat, repeat three times, then dance"."""
        following = self._following
        if following is None or following.kind in ELSES:
            return True
        return not self.says_end and bool(following.links & {"then", "finally"})

    def _every(self, order: Order) -> None:
        duration = order.captures.get("period", order.captures)
        step = Every(period=values.seconds(order, duration, SHORTEST_PERIOD), body=[])
        if "total" in order.captures:
            self._bound(step, order.captures["total"])
        self._scopes.open(step, order)

    def _forever(self, order: Order) -> None:
        self._scopes.open(Every(period=_FOREVER_PERIOD, body=[]), order)

    def _total(self, order: Order) -> None:
        scope = next((one for one in reversed(self._scopes.stack) if one.is_endless), None)
        loop = scope.owner if scope else self._scopes.endless_loop_at_hand
        # In 一直走8秒 the time is the loop's; in "every minute, walk for 8 s" it is the walk's.
        is_own = order.gap == "none" and self._scopes.innermost.opening.kind != "forever"
        is_doing = self._last.kind in ("move", "skill")
        if "lasting" in order.captures and is_doing and (is_own or not loop):
            seconds = values.seconds(order, order.captures["lasting"])
            self._doings.make_last(seconds, self._last, order)
            self._spent = self._stop_that_follows()
            return
        if not isinstance(loop, Every):
            raise order.refusal('has no "every … seconds" before it.')
        self._bound(loop, order)
        goes_on = self._following and self._following.kind not in ("if", *ELSES)
        if scope and goes_on and self._looks_back():
            self._scopes.close_inside(scope)
            self._scopes.close()

    def _bound(self, loop: Every, total: Order) -> None:
        if "lasting" in total.captures:
            self._lasting[id(loop)] = values.seconds(total, total.captures["lasting"]), total
        self._scopes.bound(loop, values.times(total))

    def _condition(self, order: Order, *, opposite: bool = False) -> If:
        return condition(order, self._scopes.readings, self._profile, opposite=opposite)

    def _read_afresh(self, sensors: list[str], order: Order) -> None:
        for sensor in sensors:
            is_said = self.says_end and sensor in self._scopes.readings
            if not (is_said or self._scopes.has_fresh_reading(sensor)):
                self._scopes.add(Read(sensor=sensor), order)

    def _if(self, order: Order) -> None:
        scopes, scope = self._scopes, self._scopes.innermost
        if "bare" in order.captures and scope.awaits_else and not scope.steps:
            raise order.refusal('is a second comparison in one condition. Join it with "and".')
        step, named = self._condition(order), named_sensors(order, self._profile)
        # "If above 1 V, light on, if below 0.5 V, exit": inside the first, the second never holds.
        if not self.says_end and scope.awaits_else and scope.steps:
            both_watch = "watch" in order.captures and "watch" in scope.opening.captures
            if (both_watch and named) or _rules_out(scope, step):
                scopes.close()
        is_stale = not all(map(scopes.has_fresh_reading, named))
        watch = order.captures.get("watch") if is_stale and not scopes.loops else None
        if watch:
            self._forever(order)
        self._read_afresh(sensors_of(step) if watch else named, order)
        scopes.open(step, order)
        if watch == "once" and not self._keeps_watching:
            scopes.innermost.ends_outer = scopes.stack[-2].is_left = True
            self._whens.append((step, order))

    def _else(self, order: Order) -> None:
        self._scopes.open_else(order)

    def _else_if(self, order: Order) -> None:
        self._scopes.open_else(order)
        self._read_afresh(named_sensors(order, self._profile), order)
        self._scopes.open(self._condition(order), order)
        self._scopes.innermost.ends_outer = True

    def _only_loop(self, order: Order) -> Scope:
        if len(loops := self._scopes.loops) != 1:
            raise order.refusal('needs exactly one open loop. To end the routine, say "exit".')
        loops[0].is_left = True
        return loops[0]

    def _leave(self, order: Order) -> None:
        self._only_loop(order)
        self._scopes.add(_leave(order), order)

    def _leave_if(self, order: Order, *, opposite: bool = False) -> If:
        self._scopes.close_inside(self._only_loop(order))
        step = self._condition(order, opposite=opposite)
        step.then.append(_leave(order))
        self._read_afresh(sensors_of(step), order)
        self._scopes.add(step, order)
        return step

    def _until(self, order: Order) -> None:
        if not self._scopes.loops and self._last.kind == "skill":
            # "Turn on the heater until it is above 20 degrees" turns it off then.
            self._wait_until(order)
            for step in self._doings.undo_latest():
                self._scopes.add(step, order)
            return
        self._leave_if(order)
        if not self.says_end:
            self._scopes.close()

    def _wait_until(self, order: Order) -> None:
        self._forever(order)
        self._leave_if(order)
        self._scopes.close()

    def _while(self, order: Order) -> None:
        if not self._scopes.innermost.is_endless or self._scopes.innermost.steps:
            self._forever(order)
        ending = self._leave_if(order, opposite=True)
        scope = self._scopes.innermost
        scope.opening, scope.has_order = order, False
        if isinstance(scope.owner, Every):
            self._whiles.append((scope.owner, ending))

    def _end(self, order: Order) -> None:
        wanted = {"end_if": (False,), "end_loop": (True,)}.get(order.kind, (False, True))
        scope = next((one for one in self._scopes.stack[:0:-1] if one.is_loop in wanted), None)
        if scope is None:
            raise order.refusal('has no open block to end. To end the routine, say "exit".')
        self._scopes.close_inside(scope)
        self._scopes.close()

    _end_if = _end_loop = _close = _end


def _leave(order: Order) -> Leave:
    return Leave(phrase=order.phrase, span=order.span)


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


def _rules_out(scope: Scope, step: If) -> bool:
    reads_again = any(isinstance(one, Read) for _, one in walk(scope.steps))
    return isinstance(scope.owner, If) and not reads_again and exclude_each_other(scope.owner, step)
