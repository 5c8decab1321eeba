"""The fleet, and one robot's settings, stop and token."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from services.delivery.halts import Halt
from services.delivery.records import Robot
from services.model import (
    Seconds,
    Stage,
)
from services.model.speaking import USUAL_VOLUME, SpeechSpeed, Volume, WakeName
from services.web.schemas.fields import STAGE_MEANING, Id, Name, PageSize


class RobotsQuery(BaseModel):
    """Which page of the fleet to read."""

    after: Id | None = Field(None, description="The previous page's `next`.")
    limit: PageSize = 50


class RobotsPage(BaseModel):
    """One page of the fleet."""

    robots: list[Robot] = Field(description="In the order of their ids.")
    next: str | None = Field(description="Send it as `after` for the next page; null on the last.")


class RobotSettings(BaseModel):
    """Changes to a robot's settings. Fields that are left out stay as they are."""

    profile: Name | None = Field(
        None, description="The robot's model. With null, the announced one or the default holds."
    )
    disabled_actions: list[int] = Field(
        [], max_length=1000, description="Ids of actions that it must not perform."
    )
    disabled_by_profile: dict[Name, Annotated[list[int], Field(max_length=1000)]] = Field(
        {},
        description="Such lists for the profiles named. With it, `disabled_actions` is only that "
        "of the robot's profile, and no longer follows it to another.",
    )
    stage: Stage = Field("profile", description=STAGE_MEANING)
    max_seconds: Seconds | None = Field(None, description="The longest that one command may take.")
    return_to_start: bool = Field(False, description="Walk back to the start at the end.")
    redeliver: bool = Field(False, description="Repeat a command to a classic poll until its ack.")
    wake_name: WakeName | None = Field(None, description="The name that it answers to.")
    misheard_as: list[WakeName] = Field(
        [], max_length=20, description="What a recogniser writes for that name by mistake."
    )
    volume: Volume = Field(
        USUAL_VOLUME, description=f"How loudly it speaks. {USUAL_VOLUME} is as recorded."
    )
    speech_speed: SpeechSpeed = Field(1.0, description="How fast it speaks. 1 is as recorded.")


class StopReply(BaseModel):
    """The robot is stopped until it is resumed."""

    stop_id: str = Field(description="Name it when resuming, so as not to lift a later stop.")
    stopped: Literal[True] = Field(default=True, description="Always true: the latch is set.")
    cancelled: int = Field(description="How many commands it ended.")
    halt: Halt | None = Field(description="Whether the robot is known to be still.")


class ResumeBody(BaseModel):
    """Which stop to lift."""

    stop_id: Name | None = Field(None, description="If given, it must be the latest stop's.")


class ResumeReply(BaseModel):
    """The robot takes commands again."""

    stopped: Literal[False] = Field(default=False, description="Always false.")


class TokenReply(BaseModel):
    """A robot's new token."""

    token: str = Field(description="Shown this once: only its digest is stored.")
    token_id: str = Field(description="The robot has this `token_id` while the token works.")


class Success(BaseModel):
    """The change was made."""

    status: Literal["success"] = Field(default="success", description="Always `success`.")
