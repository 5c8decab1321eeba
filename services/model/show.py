"""A story planned for several robots."""

from __future__ import annotations

from typing import Any, ClassVar, Literal

from pydantic import BaseModel, Field

from services.model.characters import NARRATOR, Character, Line
from services.model.coded import DEGRADED, Code, Coded, CodeParams, Said
from services.model.messages import Both, both
from services.model.plan import Performance, Plan


def role_named(role: str) -> Both:
    return both(role, "旁白" if role == NARRATOR else role)


class Part(BaseModel):
    """What one robot does in a show."""

    robot_id: str = Field(description="The robot.")
    roles: list[str] = Field(description="The characters that it plays, and perhaps `narrator`.")
    steps: list[int] = Field(description="Its steps, as indexes into the show's performance.")
    plan: Plan = Field(
        description="Its moves alone, in the same order, checked against its profile and limits."
    )


class ShowPlan(Coded):
    """One performance for several robots, with each one's part."""

    format_version: Literal[1] = Field(1, description="Of this shape.")
    provider: str = Field(description="Who was asked to plan it.")
    degraded: bool = Field(False, description="A fallback planned some of it.")
    degraded_cause: Said | None = Field(None, description="Why the fallback was needed.")
    degraded_code: Code = None
    degraded_params: CodeParams = None

    message_fields: ClassVar[Any] = DEGRADED
    seconds: float = Field(description="The time that it takes, if no robot is slow.")
    characters: list[Character] = Field(description="Everyone in the story, cast or not.")
    lines: list[Line] = Field(description="What they say, in the order of the text.")
    cast: dict[str, str] = Field(
        description="The robot of each role. `narrator` may have steps and no robot."
    )
    performance: Performance = Field(
        description="Every step in story order. A step's role is a character's name or `narrator`. "
        "It ends with each robot's rest."
    )
    parts: list[Part] = Field(description="One for each robot.")
