"""Units that an order may use, and conversion to a sensor's or parameter's own."""

from __future__ import annotations

from typing import NamedTuple

from services.orders.tokens import literal


class Quantity(NamedTuple):
    value: float
    unit: str | None = None


class _Unit(NamedTuple):
    measures: str
    factor: float
    words: str
    offset: float = 0


# Temperature or angle: whichever the sensor has.
_DEGREES = "degrees"
_UNITS = {
    "V": _Unit("voltage", 1, "volt|volts|伏|伏特"),
    "mV": _Unit("voltage", 1e-3, "millivolt|millivolts|毫伏"),
    "kV": _Unit("voltage", 1e3, "kilovolt|kilovolts|千伏"),
    "A": _Unit("current", 1, "amp|amps|ampere|amperes|安|安培"),
    "mA": _Unit("current", 1e-3, "milliamp|milliamps|毫安"),
    "W": _Unit("power", 1, "watt|watts|瓦"),
    "°C": _Unit("temperature", 1, "[degrees|degree] (c|celsius|centigrade)|摄氏度"),
    "°F": _Unit("temperature", 5 / 9, "[degrees|degree] (f|fahrenheit)|华氏度", -32),
    "°": _Unit("angle", 1, "deg"),
    "m": _Unit("length", 1, "metre|metres|meter|meters|米"),
    "cm": _Unit("length", 1e-2, "centimetre|centimetres|centimeter|centimeters|厘米|公分"),
    "mm": _Unit("length", 1e-3, "millimetre|millimetres|millimeter|millimeters|毫米"),
    "kg": _Unit("mass", 1, "kilogram|kilograms|千克|公斤"),
    "g": _Unit("mass", 1e-3, "gram|grams|克"),
    "s": _Unit("time", 1, "second|seconds|秒"),
    "ms": _Unit("time", 1e-3, "millisecond|milliseconds|毫秒"),
    "Hz": _Unit("frequency", 1, "hertz|赫兹"),
    "kHz": _Unit("frequency", 1e3, "kilohertz|千赫"),
    "lx": _Unit("illuminance", 1, "lux|勒克斯"),
    "%": _Unit("share", 1, "percent|per cent"),
}
_BY_SPELLING = {literal(symbol): unit for symbol, unit in _UNITS.items()}

UNIT_PATTERNS = {
    _DEGREES: "degree|degrees|度|°",
    **{symbol: f"{literal(symbol)}|{unit.words}" for symbol, unit in _UNITS.items()},
}


def convert(quantity: Quantity, unit: str) -> float | None:
    """None if the quantity measures something else. One without a unit is taken as it is."""
    if quantity.unit is None or literal(quantity.unit) == literal(unit):
        return quantity.value
    given, wanted = _BY_SPELLING.get(literal(quantity.unit)), _BY_SPELLING.get(literal(unit))
    if wanted and quantity.unit == _DEGREES and wanted.measures in ("temperature", "angle"):
        return quantity.value
    if not given or not wanted or given.measures != wanted.measures:
        return None
    value = (quantity.value + given.offset) * given.factor / wanted.factor - wanted.offset
    return float(f"{value:.12g}")  # 700 mV is 0.7 V, not 0.7000000000000001
