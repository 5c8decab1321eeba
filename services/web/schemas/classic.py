"""The classic routes, whose replies never gain a key."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, Field

from services.model import (
    MAX_TEXT_CHARACTERS,
)
from services.web.schemas.fields import Actions, Name, Text


class EmotionBody(BaseModel):
    """A text for a robot to perform."""

    content: Text = Field(
        examples=["小明走进教室，老师表扬了他，他激动地跑去告诉朋友"],
        description=f"A story or a command, of at most {MAX_TEXT_CHARACTERS:,} characters.",
    )
    session_id: Any = Field(None, description="Ignored.")
    client_id: str | None = Field(None, description="The robot; by default DEFAULT_CLIENT_ID.")


class EmotionReply(BaseModel):
    """The plan that was queued for the text."""

    status: Literal["success"] = Field(default="success", description="Always `success`.")
    emotion: str = Field(description="The text's overall emotion.")
    action_sequence: list[int] = Field(
        description="The action ids that the robot will perform, in order."
    )
    command_id: str = Field(description="The command's id.")
    client_id: str = Field(description="The robot's id.")


class ActionBody(BaseModel):
    """A sequence of actions for a robot to perform."""

    action_sequence: Actions = Field(examples=[[1, 8, 0]])
    emotion: Name | None = Field(None, description="Passed on to the robot; by default `calm`.")


class ActionReply(BaseModel):
    """The sequence was queued."""

    status: Literal["success"] = Field(default="success", description="Always `success`.")
    command_id: str = Field(description="The command's id.")


class Health(BaseModel):
    """The service answers, and its Redis would store a stop."""

    status: Literal["ok"] = Field(default="ok", description="Always `ok`.")
    timestamp: str = Field(description="The service's time.")
    service: str = Field(description="Always `storymotion`.")


class CleanupPolicy(BaseModel):
    """When old commands are forgotten."""

    interval_hours: float = Field(description="How often the service looks for them.")
    max_age_hours: int = Field(description="How long they are kept: HISTORY_MAX_HOURS.")


class CleanupReply(BaseModel):
    """Old commands were forgotten."""

    status: Literal["success"] = Field(default="success", description="Always `success`.")
    message: str = Field(description="A note for people.")
    cleanup_policy: CleanupPolicy = Field(description="When this happens by itself.")
