"""The values that a skill takes: their types, their ranges, and how they are written."""

from __future__ import annotations

import reprlib
import unicodedata
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from providers.base import Slot, SlotValue
from services.model import Message, both
from services.model.steps import plain

Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
Phrase = Annotated[str, Field(min_length=1)]
DriverLine = Annotated[str, Field(pattern=r"^[^\r\n\x00]+$")]

MAX_STRING_CHARACTERS = 500
# Control characters, halves of a surrogate pair, and line and paragraph separators.
_NOT_IN_A_LINE = ("Cc", "Cs", "Zl", "Zp")


class Parameter(BaseModel):
    """One value that a skill takes, with its type and range."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Name = Field(description="Its name, and its placeholder in `send`.")
    type: Literal["boolean", "integer", "number", "choice", "string"] = Field(
        description="Its kind of value."
    )
    unit: str = Field("", description="The unit of a number.")
    minimum: FiniteFloat | None = Field(None, description="The lowest number allowed.")
    maximum: FiniteFloat | None = Field(None, description="The highest number allowed.")
    scale: FiniteFloat = Field(1, gt=0, description="The device's number is this times ours.")
    choices: dict[Annotated[str, Field(pattern=r"^[\w.-]+$")], tuple[Phrase, ...]] = Field(
        {}, description="Each value as it is sent, with further words for it."
    )
    sent_as: dict[str, DriverLine] = Field(
        {}, description="What is sent for `true`, `false` or a choice, if not the usual."
    )
    reported_as: dict[str, DriverLine] = Field(
        {}, description="What the state topic says for each, if not what is sent."
    )

    @model_validator(mode="after")
    def _check_fields_fit_type(self) -> Parameter:
        if (self.type == "choice") != bool(self.choices):
            raise ValueError('choices: the type "choice" needs them, and no other has them')
        if not self.numeric:
            if self.unit or self.minimum is not None or self.maximum is not None or self.scale != 1:
                raise ValueError("type: only a number has a unit, scale, minimum or maximum")
        elif self.minimum is None or self.maximum is None or self.minimum > self.maximum:
            raise ValueError("minimum and maximum: a number needs both, in that order")
        values = ("true", "false") if self.type == "boolean" else self.choices
        for key in (*self.sent_as, *self.reported_as):
            if key not in values:
                raise ValueError(f"sent_as and reported_as: {key!r} is not one of its values")
        return self

    def __hash__(self) -> int:
        return hash(self.name)  # profiles are cache keys, and `choices` has no hash

    @property
    def numeric(self) -> bool:
        return self.type in ("integer", "number")

    @property
    def example(self) -> SlotValue:
        if self.minimum is not None:
            return self.minimum
        return True if self.type == "boolean" else next(iter(self.choices), "text")

    def checked(self, value: object) -> SlotValue:
        """The value in this parameter's type. A ValueError says what it must be."""
        if self.minimum is not None and self.maximum is not None:
            if isinstance(value, int | float) and not isinstance(value, bool):
                if self.minimum <= value <= self.maximum and self.type == "number":
                    return float(value)
                if self.minimum <= value <= self.maximum and value == int(value):
                    return int(value)
            high = f"{plain(self.maximum)} {self.unit}".rstrip()
            if self.type == "integer":
                wanted = Message("profiles.a_whole_number", low=plain(self.minimum), high=high)
            else:
                wanted = Message("profiles.a_number", low=plain(self.minimum), high=high)
        elif self.choices:
            if isinstance(value, str) and value in self.choices:
                return value
            wanted = Message("profiles.one_of", choices=list(self.choices))
        elif self.type == "string":
            if isinstance(value, str) and _is_a_line(value):
                return value
            wanted = Message("profiles.one_line", limit=MAX_STRING_CHARACTERS)
        elif isinstance(value, bool):
            return value
        else:
            wanted = Message("profiles.a_boolean")
        name = both(self.name, "这个值")  # A profile has no Chinese name for a parameter.
        given = reprlib.repr(value).removesuffix(".0")
        raise ValueError(Message("profiles.wrong_value", name=name, wanted=wanted, given=given))

    def checked_change(self, value: object) -> SlotValue:
        """As `checked`, for an amount to add to a number."""
        assert self.minimum is not None and self.maximum is not None
        width = self.maximum - self.minimum
        return self.model_copy(update={"minimum": -width, "maximum": width}).checked(value)

    def written(self, value: SlotValue, *, for_tool: bool = False, reported: bool = False) -> str:
        """A checked value as its device knows it. A boolean is 1 or 0, but JSON's for a tool."""
        words = self.sent_as | self.reported_as if reported else self.sent_as
        if isinstance(value, bool):
            word = str(value).lower()
            return words.get(word, word if for_tool else str(int(value)))
        if isinstance(value, str):
            return words.get(value, value)
        if self.scale == 1:
            return plain(value)
        return plain(round(value * self.scale, 0 if self.type == "integer" else 6))

    def slot(self) -> Slot:
        return Slot(
            self.name, self.type, self.unit, self.minimum, self.maximum, tuple(self.choices)
        )


def _is_a_line(text: str) -> bool:
    return 0 < len(text) <= MAX_STRING_CHARACTERS and not any(
        unicodedata.category(character) in _NOT_IN_A_LINE for character in text
    )
