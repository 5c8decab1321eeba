"""Builds the tree from a row of orders: one method for each kind of order."""

from __future__ import annotations

import math
from dataclasses import replace

from services.model import MAX_PLAN_SECONDS
from services.model.bounds import bounds
from services.model.limits import SHORTEST_PERIOD
from services.model.steps import Every, Exit, If, Move, Read, Repeat, Step, UseSkill, Wait, walk
from services.orders import values
from services.orders.conditions import condition, exclude_each_other
from services.orders.orders import Order
from services.orders.phrasing import (
    CLOSE,
    ELSES,
    ENDS,
    STOPS,
    in_reading_order,
    with_following,
)
from services.orders.scopes import Scope, Scopes
from services.profiles import Profile
from services.profiles.check import fill, skill_named

# A pass that takes longer is followed by the next at once.
_FOREVER_PERIOD = 1.0


def build(orders: list[Order], profile: Profile) -> list[Step]:
    says_end = any(order.kind in ENDS for order in orders)
    builder = _Builder(profile, says_end=says_end)
    for order, following in with_following(in_reading_order(orders, says_end=says_end)):
        builder.take(order, following)
    return builder.finish()


class _Builder:
    def __init__(self, profile: Profile, *, says_end: bool) -> None:
        self._profile = profile
        # Someone who ends blocks by name is taken at their word: nothing else then ends one.
        self._says_end = says_end
        self._scopes = Scopes()
        self._following: Order | None = None
        self._last_switch: str | None = None
        # How long a loop is to last, by its id. Its passes are counted once its body is known.
        self._lasting: dict[int, tuple[float, Order]] = {}

    def take(self, order: Order, following: Order | None) -> None:
        self._following = following
        if not self._says_end and order.kind not in (*ELSES, CLOSE):
            self._end_what_is_over(order)
        if "first" in order.links:
            self._scopes.innermost.is_listing = True
        getattr(self, f"_{order.kind}")(order)

    def finish(self) -> list[Step]:
        self._scopes.close_inside(self._scopes.stack[0])
        for _, step in reversed(list(walk(self._scopes.innermost.steps))):
            if isinstance(step, Every) and id(step) in self._lasting:
                step.times = _passes(step, *self._lasting[id(step)], self._profile)
        return self._scopes.innermost.steps

    def _end_what_is_over(self, order: Order) -> None:
        scopes = self._scopes
        if scopes.innermost.dead_after and isinstance(scopes.innermost.owner, If):
            scopes.close()
        while "finally" in order.links and (scope := scopes.innermost).owner:
            if scope.is_listing or scope.is_endless or not scope.steps:
                break
            scopes.close()

    def _add(self, step: Step, order: Order, times: int) -> None:
        repeat = Repeat(times=times, body=[step])
        if times > 1 and (self._scopes.fits(repeat) or isinstance(step, Repeat | Every | If)):
            self._scopes.add(repeat, order)
            return
        for _ in range(times):  # "wave twice" is no ninth level
            self._scopes.add(step, order)

    def _deed(self, order: Order) -> None:
        action = self._profile.by_id[order.captures["action"]]
        step = Move(action=action.id, span=order.span)
        self._add(step, order, values.times(order, action))

    def _use(self, order: Order) -> None:
        name = order.captures.get("skill", self._last_switch)
        if name is None:
            raise order.refusal("does not say what to switch.")
        skill = skill_named(name, self._profile)
        if [parameter.type for parameter in skill.parameters] == ["boolean"]:
            self._last_switch = name
        step = UseSkill(name=name, arguments=values.arguments(order, skill), span=order.span)
        self._add(step, order, values.times(order))

    def _read(self, order: Order) -> None:
        self._add(
            Read(sensor=order.captures["sensor"], span=order.span), order, values.times(order)
        )

    def _wait(self, order: Order) -> None:
        loop = self._scopes.endless_loop_at_hand
        if loop and self._following and self._following.kind in STOPS:
            # "Keep walking, stop after 10 seconds" ends the loop; it is no pause in each pass.
            if self._scopes.innermost.owner is loop:
                self._scopes.close()
            self._bound(loop, replace(order, captures={"lasting": order.captures}))
        else:
            self._scopes.add(Wait(seconds=values.seconds(order, order.captures)), order)

    _after = _wait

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

    def _previous(self, order: Order) -> Step:
        if not self._scopes.innermost.steps:
            raise order.refusal("has nothing before it to repeat.")
        return self._scopes.innermost.steps[-1]

    def _again(self, order: Order) -> None:
        step = self._previous(order)
        # "wave twice, then once more" is three waves, and "wave twice, do it again" is four.
        if isinstance(step, Repeat) and len(step.body) == 1 and order.captures.keys() - {"order"}:
            step = step.body[0]
        self._add(step, order, values.times(order))

    def _counted(self, order: Order) -> None:
        step = self._previous(order)
        if "then" not in order.links:
            self._scopes.take_back(1)
        self._add(step, order, values.times(order))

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
        return not self._says_end and bool(following.links & {"then", "finally"})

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

    def _if(self, order: Order) -> None:
        scope = self._scopes.innermost
        if "bare" in order.captures and scope.awaits_else and not scope.steps:
            raise order.refusal('is a second comparison in one condition. Give it its own "if".')
        step = condition(order, self._scopes.readings, self._profile)
        # "If above 1 V, light on, if below 0.5 V, exit": inside the first, the second never holds.
        if not self._says_end and scope.awaits_else and scope.steps and _rules_out(scope, step):
            self._scopes.close()
        self._scopes.open(step, order)

    def _else(self, order: Order) -> None:
        self._scopes.open_else(order)

    def _else_if(self, order: Order) -> None:
        self._scopes.open_else(order)
        self._scopes.open(condition(order, self._scopes.readings, self._profile), order)
        self._scopes.innermost.is_else_if = True

    def _only_loop(self, order: Order) -> Scope:
        loops = [scope for scope in self._scopes.stack if scope.is_loop]
        if len(loops) != 1:
            raise order.refusal('needs exactly one open loop. To end the routine, say "exit".')
        loops[0].is_left = True
        return loops[0]

    def _leave(self, order: Order) -> None:
        self._only_loop(order)
        self._scopes.add(Exit(), order)

    def _until(self, order: Order) -> None:
        loop = self._only_loop(order)
        self._scopes.close_inside(loop)
        step = condition(order, self._scopes.readings, self._profile)
        step.then.append(Exit())
        self._scopes.add(step, order)
        if not self._says_end:
            self._scopes.close()

    def _end(self, order: Order) -> None:
        wanted = {"end_if": (False,), "end_loop": (True,)}.get(order.kind, (False, True))
        scope = next((one for one in self._scopes.stack[:0:-1] if one.is_loop in wanted), None)
        if scope is None:
            raise order.refusal('has no open block to end. To end the routine, say "exit".')
        self._scopes.close_inside(scope)
        self._scopes.close()

    _end_if = _end_loop = _close = _end


def _passes(loop: Every, seconds: float, total: Order, profile: Profile) -> int:
    """As many as start within `seconds`. A pass outlasts its period if its body is slow."""
    body = fill(loop.body, profile, read=[sensor.name for sensor in profile.sensors])
    one_pass = max(loop.period, bounds(body, MAX_PLAN_SECONDS).seconds.low)
    passes = max(1, math.ceil(round(seconds / one_pass, 6)))
    values.check_times(passes, total)
    return passes


def _rules_out(scope: Scope, step: If) -> bool:
    reads_again = any(isinstance(one, Read) for _, one in walk(scope.steps))
    return isinstance(scope.owner, If) and not reads_again and exclude_each_other(scope.owner, step)
