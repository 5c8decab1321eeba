"""Bodies, queries and replies. Unknown fields in a request are ignored, and listed."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, model_validator

from services.delivery.halts import Halt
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
PageSize = Annotated[int, Field(ge=1, le=200, description="The most to return.")]
_STAGE = (
    "How many moves the robot may go from its start. "
    "`profile` takes the profile's limit, and null lifts it."
)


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


class PollQuery(BaseModel):
    """What a robot says when it polls."""

    v: Literal["1", "2"] = Field(
        "1", description="The protocol. With 1, the classic poll, other parameters are ignored."
    )
    agent: Id | None = Field(None, description="The id of the agent's journal. Version 2 needs it.")
    wait: float = Field(
        0,
        ge=0,
        allow_inf_nan=False,
        description=f"Seconds to wait for news; more than {MAX_POLL_WAIT_SECONDS} counts as that.",
    )
    seen: Name = Field("", description="The `version` of the agent's latest reply.")
    profile: Name | None = Field(
        None, description="The robot's model. It applies if none is set for the robot."
    )
    skills: str | None = Field(
        None, max_length=2000, description="The robot's skills, with commas between."
    )
    sensors: str | None = Field(
        None, max_length=2000, description="The robot's sensors, with commas between."
    )
    kinds: str | None = Field(
        None,
        max_length=500,
        description="The kinds of step that it can run, with commas between. With `move`, `say` "
        "and `wait` it keeps a story's time itself; otherwise the service does.",
    )
    speaker: bool = Field(False, description="Whether it can say words aloud.")


class ClassicCommand(BaseModel):
    """A command as classic firmware receives it."""

    command_id: str = Field(description="The id to ack once all of it is performed.")
    action_sequence: list[int] = Field(description="The action ids to perform, in order.")
    emotion: str = Field(description="The command's overall emotion.")
    created_at: str = Field(description="When it was submitted.")
    status: str = Field(description="CLASSIC_POLL_STATUS, by default `pending`.")


class NoAction(BaseModel):
    """The reply to a classic poll when there is nothing to do."""

    status: Literal["no_action"] = Field(default="no_action", description="Always `no_action`.")
    message: str = Field(default="No pending actions", description="A note for people.")


class AgentCommand(BaseModel):
    """A command as a version 2 agent receives it."""

    command_id: str = Field(description="The id to name in each ack.")
    profile: str = Field(description="The robot model that it was planned for.")
    expires_in: float = Field(description="Seconds within which step 1 may start.")
    complete: bool = Field(description="False while more steps may follow.")
    steps: list[RobotStep] | None = Field(
        None, description="The steps to perform. It grows as segments are planned."
    )
    routine: dict[str, Any] | None = Field(
        None, description="A routine's tree, in place of `steps`."
    )
    performance: list[dict[str, Any]] | None = Field(
        None,
        description="A story's words, pauses and moves, for an agent that keeps the time. Each has "
        "`kind`, `at` and `seconds`; a move has its `step`; words have `text`, `audio` and "
        "`estimated`. It only grows.",
    )
    rest: RobotStep = Field(description="What to perform after a halt.")


class PollReply(BaseModel):
    """What a version 2 agent should be doing."""

    version: str = Field(
        description="Changes when this reply does. Send it as `seen` in the next poll."
    )
    stopped: bool = Field(description="If true, halt and come to rest.")
    command: AgentCommand | None = Field(
        description="The command to perform; null if there is none."
    )


class AckBody(BaseModel):
    """A robot's report on a command."""

    command_id: Name = Field(description="The command's id.")
    agent: Id | None = Field(
        None, description="The id of the agent's journal. Without it, the whole command is done."
    )
    step: int | None = Field(
        None, ge=1, le=1_000_000, description="The step's number, counting from 1."
    )
    result: StepResult | None = Field(None, description="How the step went.")
    detail: str | None = Field(
        None, description="The cause or a reading. Its first 500 characters are kept."
    )
    progress: int | None = Field(None, ge=0, le=10**12, description="Rises as a routine runs.")
    node: str | None = Field(
        None, max_length=200, description="Where a routine is, as a path in its tree."
    )
    index: int | None = Field(
        None, ge=0, le=1_000_000, description="The words or pause that started, in `performance`."
    )
    aloud: bool | None = Field(None, description="Whether the robot says those words aloud.")

    @model_validator(mode="before")
    @classmethod
    def _classic_firmware_may_send_any_other_field(cls, body: Any) -> Any:
        if isinstance(body, dict) and body.get("agent") is None:
            return {name: body[name] for name in body.keys() & {"command_id"}}
        return body

    @model_validator(mode="after")
    def _an_agent_reports_on_a_step(self) -> AckBody:
        starts_a_line = self.index is not None and self.result == "started"
        if self.agent and not (self.step and self.result) and not starts_a_line:
            raise ValueError("an ack with `agent` needs `step` and `result`")
        return self


class AckReply(BaseModel):
    """The report arrived, and need not be sent again."""

    status: Literal["success", "not_found"] = Field(
        description="`not_found` if the robot holds no such command or step."
    )


class _Options(BaseModel):
    profile: Name | None = Field(
        None, description="The robot model to plan for. It must not contradict the robot's own."
    )
    mode: Mode = Field(
        "auto", description="Read the text as a story, as a command, or as whichever it looks like."
    )
    max_seconds: Seconds | None = Field(
        None, description="The longest that the performance may take."
    )
    stage: Stage = Field("profile", description=_STAGE)
    return_to_start: bool = Field(False, description="Walk back to the start at the end.")
    narrate: bool = Field(False, description="Add the words, spoken in step with the gestures.")

    def limits(self) -> Limits:
        return Limits(
            max_seconds=self.max_seconds, stage=self.stage, return_to_start=self.return_to_start
        )


class PlanBody(_Options):
    """Exactly one of `text` and `plan`, to plan without queueing it."""

    text: Text | None = Field(
        None,
        examples=["Mia ran home, and her mother thanked her."],
        description=f"At most {MAX_TEXT_CHARACTERS:,} characters.",
    )
    plan: Plan | None = Field(None, description="An edited plan, to check and time again.")
    robot_id: Id | None = Field(
        None, description="Plan with this robot's profile, limits and disabled actions."
    )

    @model_validator(mode="after")
    def _one_source(self) -> PlanBody:
        if (self.text is None) == (self.plan is None):
            raise ValueError("give exactly one of `text` and `plan`")
        return self


class CommandBody(_Options):
    """Exactly one of `text`, `action_sequence` and `plan`. A robot's own limits still hold."""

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

    @model_validator(mode="after")
    def _one_source(self) -> CommandBody:
        if [self.text, self.action_sequence, self.plan].count(None) != 2:
            raise ValueError("give exactly one of `text`, `action_sequence` and `plan`")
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
    stage: Stage = Field("profile", description=_STAGE)
    max_seconds: Seconds | None = Field(None, description="The longest that one command may take.")
    return_to_start: bool = Field(False, description="Walk back to the start at the end.")
    redeliver: bool = Field(False, description="Repeat a command to a classic poll until its ack.")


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


class Success(BaseModel):
    """The change was made."""

    status: Literal["success"] = Field(default="success", description="Always `success`.")


class ProfilesReply(BaseModel):
    """The robot models that this service knows."""

    profiles: list[Profile] = Field(description="The shipped ones, and those in PROFILES_DIR.")
    default: str = Field(description="The name in DEFAULT_PROFILE.")


class ServiceReply(BaseModel):
    """How this service is set up."""

    version: str = Field(description="The version of storymotion.")
    provider: str = Field(description="The provider that plans stories.")
    robots: bool = Field(description="False under `storymotion preview`, which only plans.")
    default_robot_id: str = Field(description="The robot in DEFAULT_CLIENT_ID.")
    require_robot_tokens: bool = Field(description="Whether robots without a token are refused.")
    lan_url: str | None = Field(
        description="Where a board on the same network would reach this service. "
        "Null if it listens on loopback alone."
    )
