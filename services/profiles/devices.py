"""A profile's skills and sensors, which commands and routines use, and the rooms they are in."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, StrictBool, model_validator

from providers.base import SkillCard, SlotValue
from services.model import Message, both
from services.model.steps import Binding
from services.profiles.addresses import Addressed, JsonField, Topic
from services.profiles.parameters import DriverLine, Name, Phrase
from services.profiles.parameters import Parameter as Parameter

PLACEHOLDER = re.compile(r"\{(\w+)\}")
_JSON = re.compile(r'\s*[\[{\s]*"|\s*\[')

Kind = Literal[
    "light", "fan", "switch", "heater", "air_conditioner", "humidifier", "cover", "lock", "valve",
    "speaker",
]  # fmt: skip
Quantity = Literal[
    "power", "brightness", "color_temperature", "temperature", "humidity", "speed", "position",
    "volume", "mode",
]  # fmt: skip


class _Named(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Name = Field(description="Its English name, in snake_case.")
    name_zh: Phrase = Field(description="Its Chinese name.")
    aliases: tuple[Phrase, ...] = Field((), description="Further names, in either language.")

    def __hash__(self) -> int:
        return hash(self.name)  # profiles are cache keys, and a table has no hash

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, self.name_zh, *self.aliases)


class Room(_Named):
    """A place where devices are, such as the living room."""


class _Device(Addressed, _Named):
    __hash__ = _Named.__hash__

    enabled: StrictBool = Field(True, description="If false, nothing can use it.")
    room: Name | None = Field(None, description="The name of its room.")
    kind: Kind | None = Field(None, description="What sort of device it belongs to.")
    quantity: Quantity | None = Field(None, description="What it sets or measures.")
    part_of: Name | None = Field(
        None, description="The skill whose names stand for the whole device, if another."
    )


class Skill(_Device):
    """Something that a robot can switch or set, such as a light."""

    meaning: str = Field("", description="What it does, for a language model.")
    meaning_zh: str = Field("", description="The meaning in Chinese.")
    seconds: float = Field(0, ge=0, le=3600, description="How long it takes.")
    parameters: tuple[Parameter, ...] = Field((), description="The values that it takes.")
    orders: tuple[Phrase, ...] = Field(
        (), description="Further ways to ask for it, each with every {parameter}."
    )
    send: DriverLine = Field(description="What the driver writes, with each {parameter}.")
    safe: dict[str, SlotValue] | None = Field(
        None, description="Arguments that are restored when a command that used it is cut short."
    )
    state_topic: Topic | None = Field(None, description="Where the device confirms its state.")
    state_field: JsonField | None = Field(None, description="Where that is, in a JSON message.")
    state: DriverLine | None = Field(
        None, description="The state that confirms it; else its only parameter, or else `send`."
    )

    @model_validator(mode="after")
    def _check_placeholders(self) -> Skill:
        names = sorted(parameter.name for parameter in self.parameters)
        if len(set(names)) < len(names):
            raise ValueError("parameters: two have the same name")
        wanted = ", ".join(f"{{{name}}}" for name in names) or "none"
        if set(PLACEHOLDER.findall(f"{self.send} {self.topic}")) != set(names):
            raise ValueError(f"send: its placeholders must be the parameters: {wanted}")
        if any(sorted(PLACEHOLDER.findall(order)) != names for order in self.orders):
            raise ValueError(f"orders: the placeholders of each must be the parameters: {wanted}")
        if not set(PLACEHOLDER.findall(f"{self.state} {self.state_topic}")) <= set(names):
            raise ValueError(f"state, state_topic: the placeholders may be: {wanted}")
        in_topics = PLACEHOLDER.findall(f"{self.topic} {self.state_topic}")
        for one in self.parameters:
            is_free = one.type == "string" or set("/+#") & set("".join(one.sent_as.values()))
            if one.name in in_topics and is_free:
                raise ValueError(f"topic: {{{one.name}}} could hold a /, + or #")
        self.check_message(
            self._fill(self.send, {one.name: one.example for one in self.parameters})
        )
        return self

    @model_validator(mode="after")
    def _check_state(self) -> Skill:
        if self.state_topic and self.topic in (None, self.state_topic):
            raise ValueError("state_topic: it needs a topic, and another than itself")
        if (self.state or self.state_field) and not self.state_topic:
            raise ValueError("state, state_field: they need a state_topic")
        parameters = {one.name: one for one in self.parameters}
        if self.safe is not None and not (self.safe and set(self.safe) <= set(parameters)):
            raise ValueError(
                f"safe: it gives values to parameters: {', '.join(parameters) or 'none'}"
            )
        for name, value in (self.safe or {}).items():
            try:
                parameters[name].checked(value)
            except ValueError as error:
                raise ValueError(f"safe: {error}") from None
        return self

    @property
    def adjustable(self) -> bool:
        """Whether it can be changed by an amount, which needs the device to report its number."""
        if len(self.parameters) != 1 or not self.parameters[0].numeric or not self.state_topic:
            return False
        return not self.state and not PLACEHOLDER.search(f"{self.topic} {self.state_topic}")

    def checked(self, arguments: Mapping[str, object]) -> dict[str, SlotValue]:
        """The arguments in their parameters' types. A ValueError names the wrong one."""
        self._check_names(arguments)
        return {one.name: one.checked(arguments[one.name]) for one in self.parameters}

    def line(self, arguments: Mapping[str, object]) -> str:
        """What the driver writes."""
        return self._fill(self.send, self.checked(arguments))

    def setting(self, arguments: Mapping[str, object]) -> dict[str, Any]:
        """What an agent needs to give the device these arguments."""
        values = self.checked(arguments)
        binding = self.binding()
        if binding and self.topic:
            binding["topic"] = self._fill(self.topic, values)
        if binding and self.state_topic:
            binding |= self._confirmation()
            binding["state_topic"] = self._fill(self.state_topic, values)
            binding["state"] = self._fill(binding["state"], values, reported=True)
        send = self._fill(self.send, values)
        return {"arguments": values, "seconds": self.seconds, "send": send, "binding": binding}

    def change(self, arguments: Mapping[str, object]) -> dict[str, Any]:
        """As `setting`, for an amount to add. The agent fills in the placeholder."""
        if not self.adjustable:
            raise ValueError(Message("profiles.not_adjustable", name=both(self.name, self.name_zh)))
        self._check_names(arguments)
        [one] = self.parameters
        scope = one.model_dump(include={"type", "minimum", "maximum", "scale"})
        return {
            "arguments": {one.name: one.checked_change(arguments[one.name])},
            "seconds": self.seconds,
            "send": self.send,
            "binding": (self.binding() or {}) | self._confirmation() | {"parameter": scope},
        }

    def safe_setting(self, arguments: Mapping[str, object]) -> dict[str, Any] | None:
        """A parameter with no safe value, such as a channel, keeps its argument."""
        return self.setting({**arguments, **self.safe}) if self.safe else None

    def card(self) -> SkillCard:
        slots = tuple(parameter.slot() for parameter in self.parameters)
        return SkillCard(self.name, self.name_zh, self.meaning, self.meaning_zh, slots)

    def _check_names(self, arguments: Mapping[str, object]) -> None:
        names = [parameter.name for parameter in self.parameters]
        if set(arguments) != set(names):
            name = both(self.name, self.name_zh)
            if not names:
                raise ValueError(Message("profiles.takes_no_arguments", name=name))
            raise ValueError(Message("profiles.takes_arguments", name=name, arguments=names))

    def _confirmation(self) -> Binding:
        sent = [one for one in self.parameters if f"{{{one.name}}}" in self.send]
        only = sent[0] if len(sent) == 1 else None
        return {
            "state_topic": self.state_topic,
            "field": self.state_field,
            "state": self.state or (f"{{{only.name}}}" if only else self.send),
            # A device may round a scaled number another way.
            "tolerance": only.scale / 2 if only and only.scale > 1 else 0,
        }

    def _fill(self, template: str, values: Mapping[str, SlotValue], reported: bool = False) -> str:
        """In one pass, and escaped in JSON, so that a value never becomes more than a value."""
        parameters = {one.name: one for one in self.parameters}
        is_json = _JSON.match(template)

        def written(match: re.Match[str]) -> str:
            one = parameters[match[1]]
            text = one.written(values[one.name], for_tool=bool(self.tool), reported=reported)
            if not is_json:
                return text
            is_quoted = re.sub(r"\\.", "", template[: match.start()]).count('"') % 2
            if is_quoted:
                return json.dumps(text, ensure_ascii=False)[1:-1]
            return json.dumps(text, ensure_ascii=False) if one.type == "string" else text

        return PLACEHOLDER.sub(written, template)


class Sensor(_Device):
    """Something that a robot can measure, such as a voltage."""

    unit: str = Field("", description="The unit of its readings; empty for a bare number.")
    send: DriverLine | None = Field(None, description="What asks for a reading; else the name.")
    field: JsonField | None = Field(None, description="Where the reading is, in JSON.")
    values: dict[str, FiniteFloat] = Field({}, description="The number for each word it may say.")
    max_age_seconds: float | None = Field(
        None, gt=0, allow_inf_nan=False, description="An older MQTT message is not used."
    )

    @model_validator(mode="after")
    def _check_message(self) -> Sensor:
        if (self.field or self.values) and not (self.topic or self.tool):
            raise ValueError("field, values: they need a topic or a tool")
        if self.max_age_seconds and not self.topic:
            raise ValueError("max_age_seconds: it needs a topic")
        self.check_message(self.line)
        return self

    @property
    def line(self) -> str:
        """What the driver writes."""
        return self.send or ("{}" if self.tool else self.name)

    def binding(self) -> Binding | None:
        own = self.model_dump(include={"field", "values", "max_age_seconds"})
        return (shared := super().binding()) and shared | own
