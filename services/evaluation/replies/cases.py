"""Things that people say to a robot, each with what a reply to it must not say."""

from __future__ import annotations

import re
from importlib import resources
from typing import Literal

from pydantic import BaseModel, Field

from providers.base import ConverseRequest, Turn

NAMES = {"en": ("Maya", "Tom"), "zh": ("玛雅", "小明")}  # of the robot, and of the user


class Case(BaseModel):
    """One message."""

    split: Literal["tune", "report"] = Field(description="The half that it is in.")
    lang: Literal["en", "zh"] = Field(description="Its language.")
    text: str = Field(description="What the person says.")
    turns: list[tuple[str, str]] = Field([], description="What was said and replied before.")
    memories: tuple[str, ...] = Field((), description="What the robot knows of the person.")
    identity: re.Pattern[str] | None = Field(None, description="Finds a wrong identity.")
    claim: re.Pattern[str] | None = Field(None, description="Finds a claim to have acted.")

    def request(self) -> ConverseRequest:
        robot, user = NAMES[self.lang]
        return ConverseRequest(
            text=self.text,
            language=self.lang,
            robot_name=robot,
            user_name=user,
            memories=self.memories,
            turns=tuple(Turn(*one) for one in self.turns),
        )


def shipped_cases(split: str | None) -> list[Case]:
    lines = (resources.files(__package__) / "cases.jsonl").read_text("utf-8").splitlines()
    return [case for case in map(Case.model_validate_json, lines) if split in (None, case.split)]
