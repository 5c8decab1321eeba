"""Turns announced entities into skills and sensors."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from services.profiles.discovery import parameters
from services.profiles.discovery.announcements import Entity, Unusable, entities_in, field_of
from services.profiles.discovery.draft import Draft, Fields, Found

_KINDS = {
    "heater": r"\bheat|boiler|kettle|加热|暖|热水",
    "valve": r"valve|pump|sprinkler|阀|泵",
    "light": r"light|lamp|灯",
    "fan": r"\bfan\b|风扇",
    "humidifier": r"\bhumidifier|加湿",
}
_MODES_FOR_ON = ("auto", "heat_cool", "cool", "heat")
# For a sensor that has no last will and names no limit. Battery sensors report about hourly.
_MAX_AGE_SECONDS = 7200


def add_announced(draft: Draft, messages: Mapping[str, str], prefix: str) -> None:
    """`messages` has the latest payload of each topic."""
    found = []
    for topic, payload in sorted(messages.items()):
        try:
            entities = list(entities_in(topic, payload, prefix))
        except Unusable as error:
            draft.leave_out(topic, error)
            continue
        for entity in entities:
            try:
                found.append(_Reader(entity, draft).read())
            except Unusable as error:
                draft.leave_out(topic, error)
            except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
                draft.leave_out(topic, f"a setting is missing or wrong ({error})")
    draft.add(found)


def _word(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


class _Reader:
    """Reads one entity. Each method that `_PLATFORMS` names fills in `_found`."""

    def __init__(self, entity: Entity, draft: Draft) -> None:
        self._entity, self._config, self._draft = entity, entity.config, draft
        device = entity.config.get("device")
        device = device if isinstance(device, dict) else {}
        maker = str(device.get("name") or "")
        # With a null name it is its device; with none, it is named for its class.
        label = entity.config.get("name", entity.config.get("device_class")) or maker
        room = str(device.get("suggested_area") or "")
        self._found = Found(str(label), f"From {entity.source}", maker, room, entity.platform)
        self._kind: str | None = None

    def read(self) -> Found:
        if self._entity.platform not in _PLATFORMS:
            raise Unusable(f"a {self._entity.platform} is no skill and no sensor")
        _PLATFORMS[self._entity.platform](self)
        shared = {"kind": self._kind, "availability": self._availability()}
        is_hidden = self._config.get("enabled_by_default") is False
        # What opens a door, sets a device up or restarts it waits for a person's word.
        is_risky = (
            self._entity.platform in ("lock", "valve")
            or self._config.get("entity_category") in ("config", "diagnostic")
            or self._config.get("device_class") in ("garage", "gate", "door", "restart", "update")
        )
        for fields in self._found.skills.values():
            fields |= shared | {"enabled": False if is_hidden or is_risky else None}
        for fields in self._found.sensors.values():
            fields |= shared | {"enabled": False if is_hidden else None}
        return self._found

    def switch(self) -> None:
        label = self._found.label.casefold()
        named = (kind for kind, words in _KINDS.items() if re.search(words, label))
        self._kind = next(named, "switch")
        self._power()

    def light(self) -> None:
        self._kind, config = "light", self._config
        full = config.get("brightness_scale", 255)
        if config.get("schema") == "template":
            raise Unusable("its commands are templates")
        if config.get("schema") != "json":
            self._power()
            self._part("brightness", "brightness", parameters.percentage(full))
            return
        self._json_skill("", "power", "state", self._boolean("ON", "OFF"), '{"state": "{on}"}')
        modes = set(config.get("supported_color_modes") or ())
        if config.get("brightness") or modes - {"onoff"}:
            send = '{"state": "ON", "brightness": {level}}'
            self._json_skill(
                "brightness", "brightness", "brightness", parameters.percentage(full), send
            )
        if "color_temp" in modes and not config.get("color_temperature_kelvin"):
            span = config.get("min_mireds", 153), config.get("max_mireds", 500)
            mireds = parameters.number("mireds", *span, whole=True)
            part = "color_temperature"
            self._json_skill(part, part, "color_temp", mireds, '{"color_temp": {mireds}}')

    def fan(self) -> None:
        self._kind = "fan"
        self._power()
        lowest, highest = (self._config.get(f"speed_range_{end}") for end in ("min", "max"))
        if (lowest or 1, highest or 100) == (1, 100):
            speed = parameters.percentage(100)
        else:
            speed = parameters.number("level", lowest or 1, highest or 100, whole=True)
        self._part("speed", "percentage", speed)

    def climate(self) -> None:
        config = self._config
        modes = config.get("modes") or ["auto", "off", "cool", "heat", "dry", "fan_only"]
        self._kind = "heater" if "heat" in modes and "cool" not in modes else "air_conditioner"
        working = "heat" if self._kind == "heater" else None
        working = working or next((one for one in _MODES_FOR_ON if one in modes), None)
        if "off" in modes and working:
            self._part("", "mode", self._boolean(working, "off"), "power")
        unit = f"°{config.get('temperature_unit', 'C')}"
        lowest, highest = (45, 95) if unit == "°F" else (7, 35)
        span = config.get("min_temperature", lowest), config.get("max_temperature", highest)
        degrees = parameters.number("degrees", *map(float, span), whole=False, unit=unit)
        self._part("temperature", "temperature", degrees)
        self._part("mode", "mode", parameters.choice("mode", modes))
        if self._safe() and "off" in modes and "mode" in self._found.skills:
            self._found.skills["mode"]["safe"] = {"mode": "off"}
        if topic := config.get("current_temperature_topic"):
            field = self._entity.field("current_temperature_template")
            reading = {"quantity": "temperature", "unit": unit, "topic": topic, "field": field}
            self._found.sensors["measured_temperature"] = reading | self._max_age()

    def cover(self) -> None:
        """It reports when it has arrived, which may take a minute, so it is not waited for."""
        self._kind, config = self._entity.platform, self._config
        words = config.get("payload_open", "OPEN"), config.get("payload_close", "CLOSE")
        skill = {"parameters": [self._boolean(*words)], "topic": config["command_topic"]}
        self._found.skills[""] = {"quantity": "power", **skill, "send": "{on}"} | self._safe()
        if topic := config.get("set_position_topic"):
            template = str(config.get("set_position_template") or "")
            config["set_position_template"] = re.sub(r"(\{\{\s*)position", r"\1value", template)
            self._found.skills["position"] = {
                "quantity": "position",
                "parameters": [parameters.percentage(100)],
                "topic": topic,
                "send": self._entity.message("set_position_template", "{level}"),
            }

    def lock(self) -> None:
        """A choice, since 打开门锁 and "turn on the lock" mean opposite things."""
        self._kind, config = "lock", self._config
        sent = {"locked": config.get("payload_lock", "LOCK")}
        sent["unlocked"] = config.get("payload_unlock", "UNLOCK")
        state = parameters.choice("state", sent) | {
            "sent_as": {key: _word(word) for key, word in sent.items()},
            "reported_as": {key: _word(config.get(f"state_{key}", key.upper())) for key in sent},
        }
        self._part("", "", state)

    def number(self) -> None:
        config = self._config
        span = config.get("min", 1), config.get("max", 100)
        whole = all(float(one).is_integer() for one in (*span, config.get("step", 1)))
        unit = config.get("unit_of_measurement") or ""
        self._part("", "", parameters.number("value", *span, whole=whole, unit=unit))

    def select(self) -> None:
        self._part("", "", parameters.choice("option", map(_word, self._config["options"])))

    def text(self) -> None:
        self._part("", "", {"name": "text", "type": "string"})

    def button(self) -> None:
        key, usual = ("press", "PRESS") if self._entity.platform == "button" else ("on", "ON")
        payload = _word(self._config.get(f"payload_{key}", usual))
        send = self._entity.message("command_template", payload)
        self._found.skills[""] = {"topic": self._config["command_topic"], "send": send}

    def sensor(self) -> None:
        config = self._config
        unit, kind = config.get("unit_of_measurement"), config.get("device_class")
        if not (unit or config.get("state_class")):
            raise Unusable("it has no unit, so its state is probably no number")
        quantity = kind if kind in ("temperature", "humidity") else None
        self._reading({"quantity": quantity, "unit": unit} | self._max_age())

    def binary_sensor(self) -> None:
        """It speaks only when it changes, so its age says nothing."""
        on, off = self._config.get("payload_on", "ON"), self._config.get("payload_off", "OFF")
        values = {_word(on): 1, _word(off): 0}
        self._reading(
            {"values": values, "max_age_seconds": self._config.get("expire_after") or None}
        )

    def _reading(self, fields: Fields) -> None:
        place = {
            "topic": self._config["state_topic"],
            "field": self._entity.field("value_template"),
        }
        self._found.sensors[""] = place | fields

    def _max_age(self) -> Fields:
        # Zigbee2MQTT's bridge stays online when a sensor's battery is flat.
        wills = [one for one in self._availability() if not one["topic"].endswith("/bridge/state")]
        usual = None if wills else _MAX_AGE_SECONDS
        return {"max_age_seconds": self._config.get("expire_after") or usual}

    def _power(self) -> None:
        config = self._config
        parameter = self._boolean(config.get("payload_on", "ON"), config.get("payload_off", "OFF"))
        keys = {"true": "state_on", "false": "state_off"}
        parameter["reported_as"] = {
            value: _word(config[key]) for value, key in keys.items() if key in config
        }
        self._part("", "", parameter, "power")

    def _boolean(self, on: object, off: object) -> Fields:
        return {
            "name": "on",
            "type": "boolean",
            "sent_as": {"true": _word(on), "false": _word(off)},
        }

    def _safe(self) -> Fields:
        return {"safe": {"on": False}} if self._kind in ("heater", "valve") else {}

    def _part(self, part: str, key: str, parameter: Fields, quantity: str | None = None) -> None:
        """The skill whose settings start with `key`, such as `brightness_command_topic`."""
        lead, config = f"{key}_" if key else "", self._config
        if key and not config.get(f"{lead}command_topic"):
            return
        fields: dict[str, Any] = {"quantity": quantity or part, "parameters": [parameter]}
        fields["topic"] = config[f"{lead}command_topic"]
        what = f"{self._found.label} {part}".strip()
        try:
            fields["send"] = self._entity.message(
                f"{lead}command_template", f"{{{parameter['name']}}}"
            )
        except Unusable as error:
            self._draft.leave_out(what, error)
            return
        if topic := config.get(f"{lead}state_topic"):
            templates = (f"{lead}{one}template" for one in ("state_value_", "state_", "value_"))
            try:
                fields |= {"state_topic": topic, "state_field": self._entity.field(*templates)}
            except Unusable as error:
                self._draft.leave_out(f"the confirmation of {what}", error)
        self._found.skills[part] = fields | (self._safe() if quantity == "power" else {})

    def _json_skill(self, part: str, quantity: str, key: str, parameter: Fields, send: str) -> None:
        state_topic = self._config.get("state_topic")
        self._found.skills[part] = {
            "quantity": quantity,
            "parameters": [parameter],
            "topic": self._config["command_topic"],
            "send": send,
            "state_topic": state_topic,
            "state_field": key if state_topic else None,
        }

    def _availability(self) -> list[Fields]:
        config, signs = self._config, self._config.get("availability") or []
        if topic := config.get("availability_topic"):
            signs = [{"topic": topic, "value_template": config.get("availability_template")}]
        return [
            {"topic": sign["topic"], "field": field_of(sign.get("value_template"))}
            | {
                ours: _word(word)
                for ours, key in (("online", "available"), ("offline", "not_available"))
                if (word := (config | sign).get(f"payload_{key}")) is not None
            }
            for sign in signs
        ]


_PLATFORMS: dict[str, Callable[[_Reader], None]] = {
    "switch": _Reader.switch,
    "humidifier": _Reader.switch,
    "light": _Reader.light,
    "fan": _Reader.fan,
    "climate": _Reader.climate,
    "cover": _Reader.cover,
    "valve": _Reader.cover,
    "lock": _Reader.lock,
    "number": _Reader.number,
    "select": _Reader.select,
    "text": _Reader.text,
    "button": _Reader.button,
    "scene": _Reader.button,
    "sensor": _Reader.sensor,
    "binary_sensor": _Reader.binary_sensor,
}
