"""Reads Home Assistant's MQTT discovery messages: abbreviations, `~`, devices and templates."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

# A key is abbreviated word by word. These are the words of the keys that are used here.
_WORDS = {
    "avail": "available", "avty": "availability", "bri": "brightness", "cat": "category",
    "cla": "class", "clr": "color", "cls": "close", "clsd": "closed", "cmd": "command",
    "cmps": "components", "curr": "current", "dev": "device", "ent": "entity", "exp": "expire",
    "aft": "after", "meas": "measurement", "mirs": "mireds", "ops": "options", "p": "platform",
    "pct": "percentage", "pl": "payload", "pos": "position", "prs": "press", "rng": "range",
    "sa": "suggested_area", "scl": "scale", "spd": "speed", "stat": "state", "t": "topic",
    "tpl": "template", "unlk": "unlock", "val": "value", "en": "enabled_by_default",
    "sup": "supported", "clrm": "color_modes", "temp": "temperature", "opt": "optimistic",
}  # fmt: skip
_KEY = r"""\.(\w+)|\[\s*(?:'([^']*)'|"([^"]*)"|(\d+))\s*\]"""
# These filters leave a value as it is, or nearly.
_FILTER = r"\|\s*(?:float|int|round|is_defined|default|string|trim|lower|upper)(?:\([^()]*\))?\s*"
_VALUE = re.compile(rf"\{{\{{-?\s*value(?:_json(?P<path>(?:{_KEY})*))?\s*(?:{_FILTER})*-?\}}\}}")


class Unusable(ValueError):
    """An announcement, or a part of one, that a profile cannot express. The message says why."""


@dataclass(frozen=True)
class Entity:
    """One announced thing, such as a light or a thermometer."""

    platform: str  # "light", "sensor" and so on
    source: str  # the topic that announced it
    config: dict[str, Any]  # its settings, with every key in full

    def field(self, *keys: str) -> str | None:
        """The JSON field that the first of these templates picks. None is the whole message."""
        return field_of(next((self.config[key] for key in keys if self.config.get(key)), None))

    def message(self, key: str, value: str) -> str:
        """The command template under `key`, with `value` in it."""
        message = _VALUE.sub(lambda _: value, str(self.config.get(key) or value))
        if "{{" in message or "{%" in message:
            raise Unusable(f"its {key} computes something")
        return " ".join(message.splitlines())


def field_of(template: object) -> str | None:
    """A template is code from a stranger, so it is matched and never run."""
    if not template:
        return None
    if not (match := _VALUE.fullmatch(str(template).strip())):
        raise Unusable("its value template does more than pick a field")
    return ".".join("".join(key) for key in re.findall(_KEY, match["path"] or "")) or None


def entities_in(topic: str, payload: str, prefix: str) -> Iterator[Entity]:
    """Nothing for another kind of topic, or for the empty message that withdraws a device."""
    parts = topic.removeprefix(f"{prefix}/").split("/")
    if parts[-1] != "config" or len(parts) not in (3, 4) or not payload.strip():
        return
    try:
        config = _in_full(json.loads(payload))
    except (ValueError, RecursionError):
        config = None
    if not isinstance(config, dict):
        raise Unusable("it is not a JSON object")
    if parts[0] != "device":
        yield Entity(parts[0], topic, _with_base(config, config.get("~")))
        return
    if not isinstance(components := config.pop("components", None), dict):
        raise Unusable("it has no components")
    for own in components.values():
        # A component with nothing but its platform has been withdrawn.
        if isinstance(own, dict) and len(own) > 1:
            merged = config | own
            yield Entity(str(own.get("platform")), topic, _with_base(merged, merged.get("~")))


def _in_full(value: Any) -> Any:
    if isinstance(value, list):
        return [_in_full(one) for one in value]
    if not isinstance(value, dict):
        return value
    full = {}
    for key, inner in value.items():
        name = "_".join(_WORDS.get(word, word) for word in key.split("_"))
        # The keys of `components` are the device's own ids, not abbreviations.
        has_ids = name == "components" and isinstance(inner, dict)
        full[name] = {one: _in_full(inner[one]) for one in inner} if has_ids else _in_full(inner)
    return full


def _with_base(config: Mapping[str, Any], base: object) -> dict[str, Any]:
    """`~` at either end of a topic stands for the base topic."""
    full = dict(config)
    for key, value in config.items():
        if key == "availability":
            signs = value if isinstance(value, list) else [value]
            full[key] = [_with_base(one, base) for one in signs if isinstance(one, dict)]
        elif key.endswith("topic") and isinstance(value, str) and isinstance(base, str):
            full[key] = re.sub("^~|~$", lambda _: base, value)
    return full
