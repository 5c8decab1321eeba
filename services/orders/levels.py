"""What an order asks of a number: a value, or a step up or down."""

from __future__ import annotations

from collections.abc import Sequence

from services.model import Message
from services.model.steps import plain
from services.orders import values
from services.orders.orders import Order
from services.orders.patterns import Captures
from services.orders.targets import Target
from services.orders.units import Quantity, convert

_WAYS = ("way", "lift", "shade", "pace", "brighter", "more", "more_of_it")
_WAYS_ZH = ("more_zh", "way_zh", "lift_zh")
# What "turn it up" sets, where a device has several numbers.
_MAIN = {
    "light": "brightness",
    "fan": "speed",
    "heater": "temperature",
    "air_conditioner": "temperature",
    "humidifier": "humidity",
    "cover": "position",
    "speaker": "volume",
}
_SHARES = ("brightness", "speed", "position", "volume", "humidity")
_STEPS_IN_A_RANGE = 5


def way(captures: Captures) -> str:
    """A plus or a minus, and then the quantity if the word tells it, as "dim" does."""
    return next((str(captures[key]) for key in (*_WAYS, *_WAYS_ZH) if key in captures), "")


def is_step(captures: Captures) -> bool:
    return bool(way(captures)) and "goal" not in captures


def fitting(order: Order, aspect: str | None, dials: Sequence[Target]) -> list[Target]:
    """Those of one device's numbers that the order may mean."""
    told = way(order.captures)[1:]
    if told == "strength":  # 空调开大一点 is never warmer
        dials = [one for one in dials if one.quantity != "temperature"]
    elif told:
        dials = [one for one in dials if told == (one.quantity or _main(one))]
    dials = [one for one in dials if not aspect or aspect == (one.quantity or _main(one))]
    if given := _given(order.captures):
        dials = [one for one in dials if _converted(given, one) is not None] or dials
    return [one for one in dials if one.quantity == _main(one)] or list(dials)


def measures(order: Order, dial: Target) -> bool:
    """Whether the order has a unit, and it is this number's."""
    given = _given(order.captures)
    return bool(given and given.unit and _converted(given, dial) is not None)


def value(order: Order, dial: Target) -> float:
    low, high = _range(dial)
    if extreme := order.captures.get("extreme"):
        if dial.quantity == "temperature":  # "the AC to the maximum" may be its coldest
            raise order.unsupported(
                Message("orders.say_a_number", low=plain(low), high=plain(high))
            )
        # The dimmest light is still on.
        least = max(low, 1) if dial.quantity == "brightness" and high > 1 else low
        return {"maximum": high, "minimum": least, "half": _whole((low + high) / 2, dial)}[extreme]
    return _in_own_unit(order, _given(order.captures) or values.quantity(order.captures), dial)


def step(order: Order, dial: Target, *, names_quantity: bool) -> float:
    low, high = _range(dial)
    said, given = way(order.captures), _given(order.captures)
    is_vague = not (names_quantity or said[1:] or (given and given.unit))
    if is_vague and order.phrase.isascii() and "air_conditioner" in dial.kinds:
        raise order.unsupported(Message("orders.warmer_or_cooler"))
    if is_vague and "cover" in dial.kinds:
        raise order.unsupported(Message("orders.say_a_position", low=plain(low), high=plain(high)))
    if given:
        # A difference has no offset: 9 °F more is 5 °C more.
        zero = _in_own_unit(order, Quantity(0, given.unit), dial)
        size = round(_in_own_unit(order, given, dial) - zero, 6)
    elif dial.quantity == "temperature":
        size = 1
    else:
        size = _whole((high - low) / _STEPS_IN_A_RANGE, dial) or 1
    if not 0 < size <= high - low:
        raise order.unsupported(
            Message(
                "orders.change_too_large",
                device=dial.label,
                low=plain(low),
                high=plain(high),
                size=plain(size),
            )
        )
    return size if said[0] == "+" else -size


def _main(dial: Target) -> str | None:
    return next((_MAIN[kind] for kind in sorted(dial.kinds) if kind in _MAIN), None)


def _given(captures: Captures) -> Quantity | None:
    if "one_degree" in captures:
        return Quantity(1, "degrees")
    if "degrees" in captures:
        return Quantity(captures["number"], captures["degrees"])
    return values.quantity(captures) if captures.keys() & {"number", "below_zero"} else None


def _range(dial: Target) -> tuple[float, float]:
    one = dial.parameter
    assert one and one.minimum is not None and one.maximum is not None
    return one.minimum, one.maximum


def _whole(number: float, dial: Target) -> float:
    return round(number, 0 if dial.parameter and dial.parameter.type == "integer" else 6)


def _converted(given: Quantity, dial: Target) -> float | None:
    assert dial.parameter
    unit = dial.parameter.unit
    # A tool's schema has no units.
    if not unit and dial.quantity in _SHARES and _range(dial)[1] == 100:
        unit = "%"
    if not unit and dial.quantity == "temperature" and given.unit == "degrees":
        return given.value
    return convert(given, unit)


def _in_own_unit(order: Order, given: Quantity, dial: Target) -> float:
    assert dial.parameter
    if (number := _converted(given, dial)) is not None:
        return number

    low, high = map(plain, _range(dial))
    cause = values.wrong_unit(dial.parameter, given)
    raise order.unsupported(Message("orders.with_range", cause=cause, low=low, high=high))
