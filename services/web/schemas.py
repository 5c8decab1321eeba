"""Bodies, queries and replies. Unknown fields in a request are ignored."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, model_validator

from services.delivery.policy import MAX_POLL_WAIT_SECONDS
from services.delivery.records import CommandSummary, Robot, StepResult
from services.model import (
    MAX_SEQUENCE_ACTIONS,
    MAX_TEXT_CHARACTERS,
    ROBOT_ID_PATTERN,
    CommandState,
    Limits,
    Mode,
    Plan,
    RobotStep,
    Seconds,
    Stage,
)
from services.profiles import Profile

Name = Annotated[str, Field(max_length=64)]
Id = Annotated[str, Field(pattern=ROBOT_ID_PATTERN)]
Text = Annotated[str, Field(description=f"At most {MAX_TEXT_CHARACTERS:,} characters.")]
Actions = Annotated[
    list[int | Name],
    Field(max_length=MAX_SEQUENCE_ACTIONS, description='Action ids; "3" is taken for 3.'),
]
PageSize = Annotated[int, Field(ge=1, le=200)]


class EmotionBody(BaseModel):
    content: Text = Field(examples=["小明走进教室，老师表扬了他，他激动地跑去告诉朋友"])
    session_id: Any = Field(None, description="Ignored.")
    client_id: str | None = Field(None, description="The robot; by default DEFAULT_CLIENT_ID.")


class EmotionReply(BaseModel):
    status: Literal["success"] = "success"
    emotion: str
    action_sequence: list[int]
    command_id: str
    client_id: str


class ActionBody(BaseModel):
    action_sequence: Actions = Field(examples=[[1, 8, 0]])
    emotion: Name | None = None


class ActionReply(BaseModel):
    status: Literal["success"] = "success"
    command_id: str


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    timestamp: str
    service: str


class CleanupPolicy(BaseModel):
    interval_hours: float
    max_age_hours: int


class CleanupReply(BaseModel):
    status: Literal["success"] = "success"
    message: str
    cleanup_policy: CleanupPolicy


class PollQuery(BaseModel):
    v: Literal["1", "2"] = Field("1", description="1 is the classic poll, which reads no other.")
    agent: Id | None = Field(None, description="The id of the agent's journal. Version 2 needs it.")
    wait: float = Field(
        0,
        ge=0,
        allow_inf_nan=False,
        description=f"Seconds to wait for news; more than {MAX_POLL_WAIT_SECONDS} counts as that.",
    )
    seen: Name = Field("", description="The `version` that the agent has.")
    profile: Name | None = Field(None, description="Applies if the robot has none set.")
    skills: str | None = Field(None, max_length=2000, description="Names, with commas between.")
    sensors: str | None = Field(None, max_length=2000, description="Names, with commas between.")


class ClassicCommand(BaseModel):
    command_id: str
    action_sequence: list[int]
    emotion: str
    created_at: str
    status: str = Field(description="CLASSIC_POLL_STATUS, by default `pending`.")


class NoAction(BaseModel):
    status: Literal["no_action"] = "no_action"
    message: str = "No pending actions"


class AgentCommand(BaseModel):
    command_id: str
    profile: str
    expires_in: float = Field(description="Seconds within which step 1 may start.")
    complete: bool
    steps: list[RobotStep] | None = Field(None, description="Grows as segments are planned.")
    routine: dict[str, Any] | None = Field(None, description="In place of `steps`.")
    rest: RobotStep = Field(description="What to perform after a halt.")


class PollReply(BaseModel):
    version: str
    stopped: bool
    command: AgentCommand | None


class AckBody(BaseModel):
    command_id: Name
    agent: Id | None = Field(None, description="Without it this is a classic ack, of the whole.")
    step: int | None = Field(None, ge=1, le=1_000_000)
    result: StepResult | None = None
    detail: str | None = Field(None, description="Only its first 500 characters are kept.")
    progress: int | None = Field(None, ge=0, le=10**12, description="Rises as a routine runs.")
    node: str | None = Field(None, max_length=200)

    @model_validator(mode="before")
    @classmethod
    def _classic_firmware_may_send_any_other_field(cls, body: Any) -> Any:
        if isinstance(body, dict) and body.get("agent") is None:
            return {name: body[name] for name in body.keys() & {"command_id"}}
        return body

    @model_validator(mode="after")
    def _an_agent_reports_on_a_step(self) -> AckBody:
        if self.agent and not (self.step and self.result):
            raise ValueError("an ack with `agent` needs `step` and `result`")
        return self


class AckReply(BaseModel):
    status: Literal["success", "not_found"]


class _Options(BaseModel):
    profile: Name | None = None
    mode: Mode = "auto"
    max_seconds: Seconds | None = None
    stage: Stage = Field("profile", description="Moves from the start; null lifts the limit.")
    return_to_start: bool = False

    def limits(self) -> Limits:
        return Limits(
            max_seconds=self.max_seconds, stage=self.stage, return_to_start=self.return_to_start
        )


class PlanBody(_Options):
    text: Text = Field(examples=["Mia ran home, and her mother thanked her."])
    robot_id: Id | None = Field(
        None, description="Plan with this robot's profile, limits and disabled actions."
    )


class CommandBody(_Options):
    """Exactly one of `text`, `action_sequence` and `plan`. A robot's own limits still hold."""

    text: Text | None = Field(None, examples=["wave three times"])
    action_sequence: Actions | None = None
    plan: Plan | None = None
    queue: Literal["append", "replace"] = "append"
    ttl_seconds: Seconds | None = Field(None, description="By default COMMAND_TTL_SECONDS.")

    @model_validator(mode="after")
    def _one_source(self) -> CommandBody:
        if [self.text, self.action_sequence, self.plan].count(None) != 2:
            raise ValueError("give exactly one of `text`, `action_sequence` and `plan`")
        return self


class Receipt(BaseModel):
    command_id: str
    state: CommandState


class CommandsQuery(BaseModel):
    before: int | None = Field(None, ge=0, le=10**12, description="The previous page's `next`.")
    limit: PageSize = 20


class CommandsPage(BaseModel):
    commands: list[CommandSummary] = Field(description="Newest first.")
    next: int | None


class RobotsQuery(BaseModel):
    after: Id | None = Field(None, description="The previous page's `next`.")
    limit: PageSize = 50


class RobotsPage(BaseModel):
    robots: list[Robot]
    next: str | None


class RobotSettings(BaseModel):
    """Fields that are left out stay as they are."""

    profile: Name | None = Field(None, description="Null: the announced one, or the default.")
    disabled_actions: list[int] = Field([], max_length=1000)
    stage: Stage = Field("profile", description="Moves from the start; null lifts the limit.")
    max_seconds: Seconds | None = None
    return_to_start: bool = False
    redeliver: bool = Field(False, description="Repeat a command to a classic poll until its ack.")


class StopReply(BaseModel):
    stop_id: str
    stopped: Literal[True] = True
    cancelled: int = Field(description="How many commands it ended.")


class ResumeBody(BaseModel):
    stop_id: Name | None = Field(None, description="If given, it must be the latest stop's.")


class ResumeReply(BaseModel):
    stopped: Literal[False] = False


class TokenReply(BaseModel):
    token: str = Field(description="Shown this once: only its digest is stored.")


class Success(BaseModel):
    status: Literal["success"] = "success"


class ProfilesReply(BaseModel):
    profiles: list[Profile]
    default: str


class ServiceReply(BaseModel):
    version: str
    provider: str
    robots: bool = Field(description="False under `storymotion preview`, which only plans.")
    default_robot_id: str
    require_robot_tokens: bool
    lan_url: str | None = Field(
        description="Where a board on the same network would reach this service. "
        "Null if it listens on loopback alone."
    )
