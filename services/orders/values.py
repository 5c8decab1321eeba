"""The counts, times and arguments of one order, checked."""

from __future__ import annotations

import math
from collections.abc import Mapping

from providers.base import SlotValue
from services.model import MAX_PLAN_SECONDS, Message, Refusal, both, message_of
from services.model.limits import MAX_TIMES
from services.model.steps import plain
from services.orders.orders import Order, shortened
from services.orders.patterns import Captures
from services.orders.units import Quantity, convert
from services.profiles import Action
from services.profiles.devices import Parameter, Skill

_COUNTS = ("times", "moves", "few", "couple")
_STEPS = ("steps", "single_step", "pair_of_steps")
_STATES = ("state", "state_zh", "state_alone", "state_verb", "on_and_off", "opening", "opening_zh")


def has_count(order: Order) -> bool:
    return any(key in order.captures for key in (*_COUNTS, *_STEPS))


def times(order: Order, action: Action | None = None) -> int:
    """How often, 1 if it is not said. Steps become whole moves, rounded up."""
    said = [key for key in (*_COUNTS, *_STEPS) if key in order.captures]
    if not said:
        return 1
    if len(said) > 1:
        raise order.unsupported(Message("orders.two_counts"))
    captured = order.captures[said[0]]
    count = float(captured["number"] if isinstance(captured, dict) else captured)
    check_times(count, order)
    return math.ceil(count / (action.steps if action and said[0] in _STEPS else 1))


def check_times(count: float, order: Order) -> None:
    if count > MAX_TIMES:
        raise Refusal(
            "limit_exceeded",
            Message("orders.count_too_large", phrase=shortened(order.phrase), limit=MAX_TIMES),
        )
    if count < 1 or count != int(count):
        raise order.unsupported(Message("orders.count_not_whole"))


def seconds(order: Order, duration: Captures, shortest: float = 0.001) -> float:
    total = round(_seconds(duration), 3)
    if not shortest <= total <= MAX_PLAN_SECONDS:
        raise order.refusal(
            Message("orders.time_out_of_range", low=plain(shortest), high=MAX_PLAN_SECONDS)
        )
    return total


def _seconds(duration: Captures) -> float:
    said = [float(duration[key]) for key in ("number", "half", "couple") if key in duration]
    amount = (said[0] if said else 1) * float(duration.get("quarter", 1))
    if "parts" in duration:
        amount = amount / parts if (parts := duration["parts"]["number"]) else math.inf
    amount += duration.get("whole", {}).get("number", 0) + 0.5 * ("extra" in duration)
    more = _seconds(duration["more"]) if "more" in duration else 0
    return float(amount * float(duration["time_unit"]) + more)


def quantity(captures: Captures) -> Quantity:
    value = -captures["below_zero"]["number"] if "below_zero" in captures else captures["number"]
    return Quantity(value, captures.get("unit", captures.get("percent")))


def state(captures: Captures) -> bool | None:
    """Whether something is to be on. None if nothing is switched."""
    return next((captures[key] == "on" for key in _STATES if key in captures), None)


def arguments(order: Order, skill: Skill) -> dict[str, SlotValue]:
    if "arguments" in order.captures:
        return checked(order, skill, order.captures["arguments"])
    return checked(order, skill, {one.name: _argument(order, one) for one in skill.parameters})


def checked(order: Order, skill: Skill, given: Mapping[str, object]) -> dict[str, SlotValue]:
    try:
        return skill.checked(given)
    except ValueError as error:
        raise order.unsupported(message_of(error)) from None


def _argument(order: Order, parameter: Parameter) -> object:
    captures = order.captures.get(f":{parameter.name}", order.captures)
    if parameter.type == "boolean":
        return bool(state(captures))
    if parameter.type == "choice":
        return captures["choice"]
    given = quantity(captures)
    value = convert(given, parameter.unit)
    if value is None:
        raise order.unsupported(wrong_unit(parameter, given))
    return value


def wrong_unit(parameter: Parameter, given: Quantity) -> Message:
    name = both(parameter.name, "这个值")
    if not parameter.unit:
        return Message("orders.parameter_without_unit", name=name, given=given.unit)
    return Message("orders.parameter_other_unit", name=name, unit=parameter.unit, given=given.unit)
