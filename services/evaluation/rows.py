"""Reads labelled rows from JSON Lines files. A row's fields say what it is scored on."""

from __future__ import annotations

import json
import re
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from providers.base import EMOTIONS
from providers.language.normalize import HAN
from services.documents.textfiles import read_text
from services.model import MAX_TEXT_CHARACTERS, SetupError
from services.model.validation import describe
from services.profiles import Catalog

# Each label, with the plan's emotions that count as right for it.
LABELS: dict[str, tuple[str, ...]] = {emotion: (emotion,) for emotion in EMOTIONS} | {
    "fear": ("scared", "nervous"),
    "surprise": ("surprised",),
    "gratitude": ("grateful",),
    "neutral": ("calm",),
}
REFUSED = "refused"  # in place of an outline
_HAN = re.compile(f"[{HAN}]")


def _tidy(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


_Word = Annotated[str, BeforeValidator(_tidy)]
_ActionNames = Annotated[tuple[_Word, ...], BeforeValidator(_listed)]
_Text = Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)]


class Row(BaseModel):
    """One labelled text to measure a provider on."""

    model_config = ConfigDict(frozen=True)

    line: int = Field(description="Its line in the file.")
    split: Annotated[Literal["tune", "report"], BeforeValidator(_tidy)] = Field(
        description="The half that it is in: for tuning, or for reported figures."
    )
    text: _Text = Field(description="The text to plan.")
    lang: _Word = Field("", description="Its language; guessed from the text if empty.")
    label: _Word | None = Field(None, description="The right emotion.")
    named: _ActionNames = Field(
        (), description="Actions that the text names. Performing any one counts."
    )
    implied: _ActionNames = Field(
        (), description="Actions that the text implies. Performing any one counts."
    )
    forbidden: _ActionNames = Field((), description="Actions that must not be performed.")
    boundaries: tuple[int, ...] | None = Field(
        None, description="The offsets at which a story should be cut."
    )
    frames: list[Any] | None = Field(
        None, description="If present, the text is a command, scored on how it is routed."
    )
    stop: bool | None = Field(None, description="Whether the text is a cry to stop.")
    outline: str | None = Field(
        None, description='What an order must do, as in "repeat 2 times | >nod", or "refused".'
    )
    profile: str | None = Field(None, description="The robot model that an order is given to.")

    @field_validator("text")
    @classmethod
    def _says_something(cls, text: str) -> str:
        if not text.strip():
            raise ValueError("it is empty")
        return text

    @field_validator("label")
    @classmethod
    def _known_label(cls, label: str | None) -> str | None:
        if label is not None and label not in LABELS:
            raise ValueError(f"it must be one of: {', '.join(LABELS)}")
        return label

    @model_validator(mode="after")
    def _boundaries_lie_in_the_text(self) -> Row:
        if any(not 0 <= offset <= len(self.text) for offset in self.boundaries or ()):
            raise ValueError(f"boundaries: each must be an offset from 0 to {len(self.text)}")
        return self

    @property
    def language(self) -> str:
        return self.lang or ("zh" if _HAN.search(self.text) else "en")

    @property
    def action_names(self) -> tuple[str, ...]:
        return (*self.named, *self.implied, *self.forbidden)

    @property
    def is_order(self) -> bool:
        return self.frames is not None or self.outline is not None

    @property
    def is_routed(self) -> bool:
        """Whether it measures the router, which tells stops, orders and stories apart."""
        return self.is_order or self.stop is not None

    @property
    def is_story(self) -> bool:
        """A row with no label at all is a story too: variety needs none."""
        labelled = self.label or self.action_names or self.is_routed
        return self.boundaries is not None or not labelled


def shipped_files() -> list[Path]:
    return sorted(Path(str(resources.files("services.evaluation") / "cases")).glob("*.jsonl"))


def read_rows(path: Path, catalog: Catalog) -> list[Row]:
    text = read_text(path)
    known = {action.name for profile in catalog for action in profile.actions}
    rows: list[Row] = []
    # Not splitlines(): a JSON string may hold U+2028 as it is.
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip():
            continue
        try:
            row = _parse(line, number, "report" if len(rows) % 2 else "tune")
            if unknown := set(row.action_names) - known:
                raise ValueError(f"no profile has an action named {min(unknown)!r}")
            if row.profile not in (None, *(profile.name for profile in catalog)):
                raise ValueError(f"there is no profile named {row.profile!r}")
        except ValueError as error:
            cause = describe(error) if isinstance(error, ValidationError) else error
            raise SetupError(f"{path}, line {number}: {cause}.") from None
        rows.append(row)
    if not rows:
        raise SetupError(f'{path} has no rows. Write one on each line, such as {{"text": "…"}}.')
    return rows


def _parse(line: str, number: int, split: str) -> Row:
    try:
        document = json.loads(line.strip())
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise ValueError("each line must be one whole JSON object (JSON Lines)")
    fields = {key.strip().lower(): value for key, value in document.items() if value is not None}
    if "text_flat" in fields:  # the blank lines in such a row's `text` give its boundaries away
        fields |= {"text": fields["text_flat"], "boundaries": fields.get("boundaries_flat")}
    return Row.model_validate({"split": split} | fields | {"line": number})
