"""Binds a condition to the reading before it."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence

from services.model.steps import Compare, If
from services.orders.orders import Order
from services.orders.units import convert
from services.orders.values import quantity
from services.profiles import Profile
from services.profiles.check import sensor_named

_OPPOSITES: dict[Compare, Compare] = {
    ">": "<=",
    ">=": "<",
    "<": ">=",
    "<=": ">",
    "==": "!=",
    "!=": "==",
}
_HOLDS: dict[Compare, Callable[[float, float], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
}


def condition(order: Order, readings: Sequence[str], profile: Profile) -> If:
    """On the sensor that it names, or else on the latest reading that its unit fits."""
    named = order.captures.get("sensor")
    sensors = [sensor_named(one, profile) for one in reversed(readings) if named in (None, one)]
    if not sensors:
        raise order.refusal(
            f"has no reading before it. Read {f'the {named}' if named else 'a sensor'} first."
        )
    given = quantity(order.captures)
    if not math.isfinite(given.value * 1e6):
        raise order.refusal("has a number that is too large.")
    compare = order.captures.get("compare", order.captures.get("compare_after", "=="))
    for sensor in sensors:
        if (value := convert(given, sensor.unit)) is not None:
            compare = _OPPOSITES[compare] if "negated" in order.captures else compare
            return If(sensor=sensor.name, compare=compare, value=value, then=[])
    wanted = f"is read in {sensors[0].unit}" if sensors[0].unit else "has no unit"
    raise order.refusal(f"is in {given.unit}, but {sensors[0].name} {wanted}.")


def exclude_each_other(one: If, other: If) -> bool:
    low, high = sorted((one.value, other.value))
    samples = (-math.inf, low, (low + high) / 2, high, math.inf)
    return one.sensor == other.sensor and not any(
        all(_HOLDS[step.compare](sample, step.value) for step in (one, other)) for sample in samples
    )
