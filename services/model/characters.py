"""Who is in a story, and who says which of its lines."""

from __future__ import annotations

from typing import Annotated

from pydantic import BaseModel, Field

from services.model.limits import MAX_NAME_CHARACTERS, MAX_VOICE
from services.model.steps import SentSpan

NARRATOR = "narrator"

Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARACTERS)]


class Character(BaseModel):
    """Someone who acts or speaks in a story."""

    name: Name = Field(description="What steps, lines and casts call it.")
    aliases: list[Name] = Field(
        [], max_length=50, description="Every name that the text has for it. Each stands for it."
    )
    voice: int | None = Field(
        None,
        ge=0,
        le=MAX_VOICE,
        description="Its voice in a show: 0 is the narrator's, odd ones are higher and even ones "
        "lower. Null asks for one that is free.",
    )


class Line(BaseModel):
    """Words in quotation marks, or one turn of a script."""

    span: SentSpan = Field(description="Where the text has them, in code points.")
    text: str = Field("", description="The words.")
    character: Name | None = Field(None, description="Who says them. Null: the narrator.")
