"""Planning a text, queueing a command, and reading the history."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, Field, field_validator, model_validator

from services.delivery.halts import Halt
from services.delivery.records import CommandSummary
from services.model import (
    MAX_TEXT_CHARACTERS,
    CommandState,
    Limits,
    Message,
    Mode,
    Plan,
    Seconds,
    SendMode,
    Stage,
)
from services.web.schemas.fields import STAGE_MEANING, Actions, Id, Name, PageSize, Text


class _Options(BaseModel):
    profile: Name | None = Field(
        None, description="The robot model to plan for. It must not contradict the robot's own."
    )
    max_seconds: Seconds | None = Field(
        None, description="The longest that the performance may take."
    )
    stage: Stage = Field("profile", description=STAGE_MEANING)
    return_to_start: bool = Field(False, description="Walk back to the start at the end.")
    narrate: bool = Field(False, description="Add the words, spoken in step with the gestures.")

    def limits(self) -> Limits:
        return Limits(
            max_seconds=self.max_seconds, stage=self.stage, return_to_start=self.return_to_start
        )


class PlanBody(_Options):
    """Exactly one of `text` and `plan`, to plan without queueing it."""

    mode: Mode = Field(
        "auto", description="Read the text as a story, as a command, or as whichever it looks like."
    )
    text: Text | None = Field(
        None,
        examples=["Mia ran home, and her mother thanked her."],
        description=f"At most {MAX_TEXT_CHARACTERS:,} characters.",
    )
    plan: Plan | None = Field(None, description="An edited plan, to check and time again.")
    robot_id: Id | None = Field(
        None, description="Plan with this robot's profile, limits and disabled actions."
    )

    @field_validator("mode", mode="before")
    @classmethod
    def _no_goal(cls, mode: object) -> object:
        if mode == "goal":
            raise ValueError(Message("fields.goal_has_no_plan"))
        return mode

    @model_validator(mode="after")
    def _one_source(self) -> PlanBody:
        if (self.text is None) == (self.plan is None):
            raise ValueError(Message("fields.text_or_plan"))
        return self


class CommandBody(_Options):
    """Exactly one of `text`, `action_sequence` and `plan`. A robot's own limits still hold."""

    mode: SendMode = Field(
        "auto",
        description="Read the text as a story, as a command, or as whichever it looks like. With "
        "`goal`, a model works towards it one step at a time.",
    )
    text: Text | None = Field(
        None,
        examples=["wave three times"],
        description=f"A story, orders or a routine, of at most {MAX_TEXT_CHARACTERS:,} characters.",
    )
    action_sequence: Actions | None = Field(None, description='Action ids; "3" is taken for 3.')
    plan: Plan | None = Field(None, description="A plan from POST /v1/plans, perhaps edited.")
    queue: Literal["append", "replace"] = Field(
        "append", description="`replace` first cancels the robot's other commands."
    )
    ttl_seconds: Seconds | None = Field(
        None, description="How long it may wait for the robot; by default COMMAND_TTL_SECONDS."
    )
    timezone: Name | None = Field(
        None, description="For an order that names a time, as Asia/Shanghai. By default TIME_ZONE."
    )

    @model_validator(mode="after")
    def _one_source(self) -> CommandBody:
        if [self.text, self.action_sequence, self.plan].count(None) != 2:
            raise ValueError(Message("fields.one_input"))
        if self.mode == "goal" and self.text is None:
            raise ValueError(Message("fields.goal_is_text"))
        return self


class Receipt(BaseModel):
    """The answer to submitting or cancelling a command."""

    command_id: str = Field(description="The command's id.")
    state: CommandState = Field(
        description="`queued` for a submission; after a cancel, how the command ended."
    )
    halt: Halt | None = Field(
        None, description="After a stop, or a cancel of what the robot held: whether it is still."
    )

    def model_dump_json(self, **options: Any) -> str:
        """A receipt without a stop has no `halt` key."""
        options["exclude_defaults"] = True
        return super().model_dump_json(**options)


class CommandsQuery(BaseModel):
    """Which page of a robot's commands to read."""

    before: int | None = Field(None, ge=0, le=10**12, description="The previous page's `next`.")
    limit: PageSize = 20


class CommandsPage(BaseModel):
    """One page of a robot's queue and history."""

    commands: list[CommandSummary] = Field(description="Newest first.")
    next: int | None = Field(description="Send it as `before` for the next page; null on the last.")
