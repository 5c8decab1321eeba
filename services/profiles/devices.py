"""A profile's skills and sensors, which commands and routines use."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from providers.base import SkillCard, Slot, SlotValue

PLACEHOLDER = re.compile(r"\{(\w+)\}")

_Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
_Phrase = Annotated[str, Field(min_length=1)]
DriverLine = Annotated[str, Field(pattern=r"^[^\r\n\x00]+$")]


def plain(number: float) -> str:
    """A number as text, with no exponent and no ".0", which a board's parser may not take."""
    return format(Decimal(str(number + 0)).normalize(), "f")


class Parameter(BaseModel):
    """One value that a skill takes, with its type and range."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: _Name = Field(description="Its name, and its placeholder in `send`.")
    type: Literal["boolean", "integer", "number", "choice"] = Field(
        description="Its kind of value."
    )
    unit: str = Field("", description="The unit of a number.")
    minimum: FiniteFloat | None = Field(None, description="The lowest number allowed.")
    maximum: FiniteFloat | None = Field(None, description="The highest number allowed.")
    choices: dict[Annotated[str, Field(pattern=r"^[\w.-]+$")], tuple[_Phrase, ...]] = Field(
        {}, description="Each value as it is sent, with further words for it."
    )

    @model_validator(mode="after")
    def _check_fields_fit_type(self) -> Parameter:
        if (self.type == "choice") != bool(self.choices):
            raise ValueError('choices: the type "choice" needs them, and no other has them')
        if not self.numeric:
            if self.unit or self.minimum is not None or self.maximum is not None:
                raise ValueError("type: only a number has a unit, minimum or maximum")
        elif self.minimum is None or self.maximum is None or self.minimum > self.maximum:
            raise ValueError("minimum and maximum: a number needs both, in that order")
        return self

    def __hash__(self) -> int:
        return hash(self.name)  # profiles are cache keys, and `choices` has no hash

    @property
    def numeric(self) -> bool:
        return self.type in ("integer", "number")

    def checked(self, value: object) -> SlotValue:
        """The value in this parameter's type. A ValueError says what it must be."""
        if self.minimum is not None and self.maximum is not None:
            if isinstance(value, int | float) and not isinstance(value, bool):
                if self.minimum <= value <= self.maximum and self.type == "number":
                    return float(value)
                if self.minimum <= value <= self.maximum and value == int(value):
                    return int(value)
            kind = "a whole number" if self.type == "integer" else "a number"
            wanted = f"{kind} from {plain(self.minimum)} to {plain(self.maximum)} {self.unit}"
        elif self.choices:
            if isinstance(value, str) and value in self.choices:
                return value
            wanted = f"one of {', '.join(self.choices)}"
        elif isinstance(value, bool):
            return value
        else:
            wanted = "true or false"
        given = reprlib.repr(value).removesuffix(".0")
        raise ValueError(f"{self.name} must be {wanted.rstrip()}, not {given}")

    def slot(self) -> Slot:
        return Slot(
            self.name, self.type, self.unit, self.minimum, self.maximum, tuple(self.choices)
        )


class _Device(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: _Name = Field(description="Its English name, in snake_case.")
    name_zh: _Phrase = Field(description="Its Chinese name.")
    aliases: tuple[_Phrase, ...] = Field((), description="Further names for it.")

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, self.name_zh, *self.aliases)


class Skill(_Device):
    """Something that a robot can switch or set, such as a light."""

    meaning: str = Field("", description="What it does, for a language model.")
    meaning_zh: str = Field("", description="The meaning in Chinese.")
    seconds: float = Field(0, ge=0, le=3600, description="How long it takes.")
    parameters: tuple[Parameter, ...] = Field((), description="The values that it takes.")
    orders: tuple[_Phrase, ...] = Field(
        (), description="Further ways to ask for it, each with every {parameter}."
    )
    send: DriverLine = Field(description="What the driver writes, with every {parameter}.")

    @model_validator(mode="after")
    def _check_placeholders(self) -> Skill:
        names = sorted(parameter.name for parameter in self.parameters)
        if len(set(names)) < len(names):
            raise ValueError("parameters: two have the same name")
        wanted = ", ".join(f"{{{name}}}" for name in names) or "none"
        if set(PLACEHOLDER.findall(self.send)) != set(names):
            raise ValueError(f"send: its placeholders must be the parameters: {wanted}")
        if any(sorted(PLACEHOLDER.findall(order)) != names for order in self.orders):
            raise ValueError(f"orders: the placeholders of each must be the parameters: {wanted}")
        return self

    def checked(self, arguments: Mapping[str, object]) -> dict[str, SlotValue]:
        """The arguments in their parameters' types. A ValueError names the wrong one."""
        names = [parameter.name for parameter in self.parameters]
        if set(arguments) != set(names):
            raise ValueError(f"{self.name} takes {' and '.join(names) or 'no arguments'}")
        return {one.name: one.checked(arguments[one.name]) for one in self.parameters}

    def line(self, arguments: Mapping[str, object]) -> str:
        """What the driver writes. A boolean is 1 or 0."""
        written = {
            name: value if isinstance(value, str) else plain(value)
            for name, value in self.checked(arguments).items()
        }
        return PLACEHOLDER.sub(lambda match: written[match[1]], self.send)

    def card(self) -> SkillCard:
        slots = tuple(parameter.slot() for parameter in self.parameters)
        return SkillCard(self.name, self.name_zh, self.meaning, self.meaning_zh, slots)


class Sensor(_Device):
    """Something that a robot can measure, such as a voltage."""

    unit: str = Field(description="The unit of its readings; empty for a bare number.")
    send: DriverLine | None = Field(None, description="What asks for a reading; else the name.")
