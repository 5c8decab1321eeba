"""Checks on parsed JSON, for a board that has no schema library."""

from __future__ import annotations

from typing import Any, Callable, NamedTuple


class Check(NamedTuple):
    """A rule for one field's value."""

    expected: str  # the rule in words, to follow "must be"
    passes: Callable[[Any], bool]  # whether a value keeps the rule

    def or_null(self) -> Check:
        return Check(f"{self.expected}, or null", lambda value: value is None or self.passes(value))


def _is_number(value: Any) -> bool:
    # The bound also rejects NaN, infinity and integers that no float can hold.
    return type(value) in (int, float) and bool(abs(value) < 1e300)


def _is_line(value: Any) -> bool:
    return isinstance(value, str) and bool(value) and set(value).isdisjoint("\r\n\0")


NUMBER = Check("a number", _is_number)
SECONDS = Check("a number, 0 or more", lambda value: _is_number(value) and value >= 0)
PERIOD = Check("a number above 0", lambda value: _is_number(value) and value > 0)
WHOLE = Check("a whole number, 0 or more", lambda value: type(value) is int and value >= 0)
FLAG = Check("true or false", lambda value: isinstance(value, bool))
TEXT = Check("text", lambda value: isinstance(value, str))
LINE = Check("one line of text", _is_line)
LIST = Check("a list", lambda value: isinstance(value, list))
OBJECT = Check("an object", lambda value: isinstance(value, dict))


def fault(value: object, fields: dict[str, Check]) -> str | None:
    """The first thing wrong with an object, in words. Unknown fields pass."""
    if not isinstance(value, dict):
        return "must be an object"
    for name, check in fields.items():
        if not check.passes(value.get(name)):
            return f"{name} must be {check.expected}"
    return None
