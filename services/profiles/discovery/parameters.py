"""The parameters of a discovered skill, as a profile writes them."""

from __future__ import annotations

from collections.abc import Iterable

from services.profiles.discovery.draft import Fields, slug, unused


def choice(name: str, options: Iterable[str]) -> Fields:
    """An option such as "Rainbow effect" gets a plain key, and is sent as it was announced."""
    taken: set[str] = set()
    keys = {unused(slug(option) or "option", taken): option for option in options}
    return {
        "name": name,
        "type": "choice",
        "choices": {key: [] if slug(option) else [option] for key, option in keys.items()},
        "sent_as": {key: option for key, option in keys.items() if key != option},
    }


def percentage(full: float) -> Fields:
    """From 0 to 100 % for people, and from 0 to `full` for the device."""
    scale = None if full == 100 else round(full / 100, 6)
    return {
        "name": "level",
        "type": "integer",
        "unit": "%",
        "minimum": 0,
        "maximum": 100,
        "scale": scale,
    }


def number(name: str, minimum: float, maximum: float, *, whole: bool, unit: str = "") -> Fields:
    kind = "integer" if whole else "number"
    return {"name": name, "type": kind, "unit": unit, "minimum": minimum, "maximum": maximum}
