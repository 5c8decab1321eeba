"""Binds a condition to the reading before it."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Sequence

from services.model import Message, both
from services.model.steps import Compare, If
from services.orders.orders import Order
from services.orders.patterns import Captures
from services.orders.unfolding import JoinedIf
from services.orders.units import convert
from services.orders.values import quantity
from services.profiles import Profile
from services.profiles.check import sensor_named

_FURTHER = ("second", "third")  # where the grammar puts the comparisons after "and" or "or"
_OF_TEMPERATURE = re.compile("hotter|warmer|colder|cooler", re.IGNORECASE)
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


def condition(
    order: Order, readings: Sequence[str], profile: Profile, *, opposite: bool = False
) -> If:
    """Each comparison is on the sensor that it names, or on the latest that its unit fits."""
    parts = [order.captures, *(order.captures[key] for key in _FURTHER if key in order.captures)]
    junctions = {part["junction"] for part in parts[1:]}
    steps: list[If] = []
    for part in parts:
        if "low" in part:
            junctions.add("and")
            low = {"unit": part["unit"]} if "unit" in part else {}
            low |= {**part["low"], "sensor": part.get("sensor"), "compare": ">="}
            ends = [low, {**part, "compare": "<="}]
        for one in ends if "low" in part else [part]:
            known = [*readings, *(step.sensor for step in steps)]
            steps.append(_comparison(order, one, known, profile))
    if len(junctions) > 1:
        raise order.refusal(Message("orders.and_with_or"))
    for step in steps if opposite else ():
        step.compare = _OPPOSITES[step.compare]
    if len(steps) == 1:
        return steps[0]
    return JoinedIf(**dict(steps[0]), others=steps[1:], needs_all=("and" in junctions) != opposite)


def sensors_of(step: If) -> list[str]:
    others = step.others if isinstance(step, JoinedIf) else []
    return list(dict.fromkeys(one.sensor for one in (step, *others)))


def named_sensors(order: Order, profile: Profile) -> list[str]:
    parts = [order.captures, *(order.captures[key] for key in _FURTHER if key in order.captures)]
    named = [part["sensor"] for part in parts if "sensor" in part]
    if not named and _OF_TEMPERATURE.search(order.phrase):
        named = [one.name for one in profile.sensors if "temperature" in one.names]
        return named if len(named) == 1 else []
    return named


def _comparison(order: Order, captures: Captures, readings: Sequence[str], profile: Profile) -> If:
    names = [captures["sensor"]] if captures.get("sensor") else readings[::-1]
    sensors = [sensor_named(one, profile) for one in names or named_sensors(order, profile)]
    if not sensors:
        raise order.refusal(Message("orders.no_reading"))
    given = quantity(captures)
    if not math.isfinite(given.value * 1e6):
        raise order.refusal(Message("orders.number_too_large"))
    compare = captures.get("compare", captures.get("compare_after", "=="))
    for sensor in sensors:
        if (value := convert(given, sensor.unit)) is not None:
            compare = _OPPOSITES[compare] if "negated" in captures else compare
            return If(sensor=sensor.name, compare=compare, value=value, then=[])
    name, unit = both(sensors[0].name, sensors[0].name_zh), sensors[0].unit
    if not unit:
        raise order.refusal(Message("orders.sensor_without_unit", given=given.unit, sensor=name))
    raise order.refusal(
        Message("orders.sensor_other_unit", given=given.unit, sensor=name, unit=unit)
    )


def exclude_each_other(one: If, other: If) -> bool:
    if isinstance(one, JoinedIf) or isinstance(other, JoinedIf):
        return False
    low, high = sorted((one.value, other.value))
    samples = (-math.inf, low, (low + high) / 2, high, math.inf)
    return one.sensor == other.sensor and not any(
        all(_HOLDS[step.compare](sample, step.value) for step in (one, other)) for sample in samples
    )
