"""What is read from the store, in the shape that the API shows."""

from __future__ import annotations

from datetime import datetime, timezone
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from services.model import CommandState, Limits, Plan, PlanKind, Seconds, Stage


def iso_time(milliseconds: int | str) -> str:
    moment = datetime.fromtimestamp(int(milliseconds) / 1000, timezone.utc)
    return moment.isoformat(timespec="milliseconds")


Time = Annotated[str, BeforeValidator(iso_time), Field(json_schema_extra={"format": "date-time"})]
StepResult = Literal["started", "done", "failed", "stopped", "expired"]


class Event(BaseModel):
    type: str = Field(
        description="For a command: a state's name, `planned`, `step` or `progress`. "
        "For a robot: `stopped`, `resumed`, `configured`, `presence` or `deleted`."
    )
    at: Time
    robot_id: str
    command_id: str | None = None
    state: CommandState | None = None
    detail: str | None = None
    step: int | None = None
    result: StepResult | None = None
    node: str | None = None
    segments: int | None = Field(None, description="How many are planned so far.")
    complete: bool | None = None


class Progress(BaseModel):
    steps: int = Field(description="Planned so far, the final rest included. A routine has one.")
    done: int
    current: int | None = Field(description="The step under way, as far as the robot has said.")
    node: str | None = Field(description="Where a routine is, as a path in its tree.")
    detail: str | None = Field(description="A routine's latest report.")


class CommandSummary(BaseModel):
    command_id: str
    robot_id: str
    number: int = Field(description="Rises with each submission.")
    state: CommandState
    detail: str | None = Field(description="Why it ended as it did.")
    kind: PlanKind
    title: str = Field(description="The start of its text.")
    profile: str
    emotion: str
    action_sequence: list[int]
    seconds: float
    degraded: bool
    complete: bool = Field(description="Whether all of it is planned.")
    progress: Progress
    created_at: Time
    ended_at: Time | None


class Command(CommandSummary):
    plan: Plan
    timeline: list[Event]


class Announcement(BaseModel):
    """What a robot said of itself in its latest poll."""

    protocol: Literal["classic", "v2"]
    profile: str | None = None
    skills: list[str] | None = None
    sensors: list[str] | None = None


class Robot(BaseModel):
    id: str
    profile: str = Field(description="The one set, else the one announced, else the default.")
    profile_source: Literal["set", "announced", "default"]
    disabled_actions: list[int] = []
    stage: Stage = "profile"
    max_seconds: Seconds | None = None
    return_to_start: bool = False
    redeliver: bool = False
    has_token: bool
    stopped: bool
    stop_id: str | None
    online: bool = Field(description="It has polled within about a minute.")
    last_seen: Time | None
    announced: Announcement | None
    queued: int = Field(description="Commands that wait, not counting the running one.")
    running: str | None = Field(description="The id of the running command.")
    known: bool = Field(description="False until it polls, is configured or gets a command.")

    @property
    def limits(self) -> Limits:
        return Limits(**{name: getattr(self, name) for name in Limits.model_fields})
