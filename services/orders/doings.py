"""Builds the orders that open no block: moves, skills, readings, and their counts and times."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from services.model import Message, Refusal, both
from services.model.steps import Every, If, Move, Read, Repeat, Step, UseSkill, Wait, spoken, walk
from services.orders import values
from services.orders.orders import Order, shortened
from services.orders.patterns import Captures
from services.orders.scopes import Scopes
from services.profiles import Profile

_LISTED = ("second", "third")  # where the grammar puts the further things of "a, b and c"


class CannotTime(Refusal):
    """An order says how long something is to last, and the robot has no way to end it."""


class Doings:
    """Adds each such order to the innermost open block."""

    def __init__(self, profile: Profile, scopes: Scopes) -> None:
        self._profile = profile
        self._scopes = scopes
        self._switches = {
            skill.name: skill.parameters[0].name
            for skill in profile.skills
            if [parameter.type for parameter in skill.parameters] == ["boolean"]
        }
        self._last_order: list[Step] = []  # the steps of the latest move or skill
        # The first step of the orders that are joined with no pause, as in "wave and nod".
        self._group_start: Step | None = None

    def move(self, order: Order) -> None:
        action = self._profile.by_id[order.captures["action"]]
        step = Move(action=action.id, span=order.span)
        self._add([step], order, values.times(order, action))
        self._last_order = [] if values.has_count(order) else [step]

    def skill(self, order: Order) -> None:
        steps: list[Step] = list(order.captures["steps_to_take"])
        if "on_and_off" in order.captures:
            steps += self.switched_back(steps)
        times = values.times(order)
        # "Turn it on and turn it off three times" repeats both: off, off, off would do nothing.
        if times > 1 and (earlier := self._since_opposite(steps[0], self._scopes.innermost.steps)):
            steps = self._scopes.take_back(earlier) + steps
        self._add(steps, order, times)
        self._last_order = steps if times == 1 else []

    def read(self, order: Order) -> None:
        sensors = [one["sensor"] for one in _listed(order)]
        self._add(
            [Read(sensor=one, span=order.span) for one in sensors], order, values.times(order)
        )

    def nothing(self, _: Order) -> None:
        self._scopes.innermost.may_be_empty = True

    def again(self, order: Order) -> None:
        step = self._previous(order)
        # "wave twice, then once more" is three waves, and "wave twice, do it again" is four.
        if isinstance(step, Repeat) and len(step.body) == 1 and order.captures.keys() - {"order"}:
            step = step.body[0]
        self._add([step], order, values.times(order))

    def counted(self, order: Order) -> None:
        """A count after a pause: "wave and nod, twice"."""
        last, steps = self._previous(order), self._scopes.innermost.steps
        if "then" in order.links:
            return self._add([last], order, values.times(order))
        count = max(self._group_size(), self._since_opposite(last, steps))
        if isinstance(last, Wait) or "both" in order.captures:
            count = len(steps)
        return self._add(self._scopes.take_back(count), order, values.times(order))

    def each(self, order: Order) -> None:
        self._previous(order)
        size = self._group_size()
        for step in self._scopes.take_back(size if size > 1 else len(self._scopes.innermost.steps)):
            self._add([step], order, values.times(order))

    def make_last(self, seconds: float, doing: Order, timing: Order) -> None:
        """Makes the latest order last this long: a walk is ended, and a switch is put back."""
        steps = self._last_order
        if switched_back := self.switched_back(steps):
            for step in (Wait(seconds=seconds), *switched_back):
                self._scopes.add(step, timing)
            return
        cause = Message("orders.done_once")
        if steps and isinstance(move := steps[0], Move):
            action = self._profile.by_id[move.action]
            if action.finish:
                move.lasts = seconds
                return
            name = both(spoken(action.name), action.name_zh)
            count = both("steps", "几步") if action.moves else both("times", "几次")
            cause = Message("orders.fixed_time", action=name, seconds=action.seconds, count=count)
        raise CannotTime(
            "unsupported_command",
            Message(
                "orders.cannot_time",
                phrase=shortened(doing.phrase),
                timing=shortened(timing.phrase),
                cause=cause,
            ),
        )

    def undo_latest(self) -> list[Step]:
        return self.switched_back(self._last_order)

    def switched_back(self, steps: Iterable[Step]) -> list[Step]:
        return [self._switch(name, not is_on) for name, is_on in self._states(steps).items()]

    def switched_off(self, steps: Sequence[Step]) -> list[Step]:
        """What turns off each switch that these steps may leave on."""
        certain = self._states(steps)
        inner = (step for _, step in walk(steps) if True in self._states([step]).values())
        names = (name for name in self._states(inner) if certain.get(name, True))
        return [self._switch(name, False) for name in names]

    def _states(self, steps: Iterable[Step]) -> dict[str, bool]:
        return {
            step.name: step.arguments[self._switches[step.name]]
            for step in steps
            if isinstance(step, UseSkill) and step.name in self._switches
        }

    def _switch(self, name: str, is_on: bool) -> Step:
        return UseSkill(name=name, arguments={self._switches[name]: is_on})

    def _since_opposite(self, step: Step, steps: Sequence[Step]) -> int:
        """How many of the last steps it takes to reach the one that switched the other way."""
        opposite = self._states(self.switched_back([step]))
        counts = (
            count for count, one in enumerate(steps[::-1], 1) if self._states([one]) == opposite
        )
        return next(counts, 0) if opposite else 0

    def _group_size(self) -> int:
        steps = self._scopes.innermost.steps
        return next(
            (len(steps) - at for at, one in enumerate(steps) if one is self._group_start), 1
        )

    def _previous(self, order: Order) -> Step:
        if not self._scopes.innermost.steps:
            raise order.refusal(Message("orders.nothing_to_repeat"))
        return self._scopes.innermost.steps[-1]

    def _add(self, steps: list[Step], order: Order, times: int) -> None:
        start = len(self._scopes.innermost.steps)
        repeat = Repeat(times=times, body=steps)
        has_blocks = any(isinstance(step, Repeat | Every | If) for step in steps)
        if times > 1 and (has_blocks or self._scopes.fits(repeat)):
            self._scopes.add(repeat, order)
        else:
            for step in steps * times:  # "wave twice" is no ninth level
                self._scopes.add(step, order)
        if order.gap in ("pause", "line") or not start:
            self._group_start = self._scopes.innermost.steps[start]


def _listed(order: Order) -> list[Captures]:
    return [order.captures, *(order.captures[key] for key in _LISTED if key in order.captures)]
