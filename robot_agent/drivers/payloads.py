"""Takes a value out of what a device or a tool said. It is only ever compared, or made a number."""

from __future__ import annotations

import json
from collections.abc import Mapping

_SWITCH_WORDS = {"on": "1", "true": "1", "off": "0", "false": "0"}


def value_in(message: str, field: str | None) -> str | None:
    """The whole message, or one field of its JSON, such as `ENERGY.Power`. None if it has none."""
    if field is None:
        return message.strip() or None
    try:
        value = json.loads(message)
    except (ValueError, RecursionError):
        return None
    for key in [field] if isinstance(value, dict) and field in value else field.split("."):
        if isinstance(value, list):
            value = {str(index): one for index, one in enumerate(value)}
        value = value.get(key) if isinstance(value, dict) else None
    if value is None or isinstance(value, (dict, list)):
        return None
    return value.strip() if isinstance(value, str) else json.dumps(value)


def is_same(said: str, wanted: str, tolerance: float = 0) -> bool:
    """26.0 is 26, and ON is true and 1."""
    said, wanted = _plain(said), _plain(wanted)
    try:
        return said == wanted or abs(float(said) - float(wanted)) <= tolerance + 1e-6
    except ValueError:
        return False


def reading(said: str, values: Mapping[str, float]) -> float | str:
    for word, number in values.items():
        if is_same(said, word):
            return number
    return _SWITCH_WORDS.get(said.casefold(), said)


def _plain(text: str) -> str:
    word = text.strip().casefold()
    return _SWITCH_WORDS.get(word, word)
