"""What robots send and receive: polls and acks."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, Field, model_validator

from services.delivery.policy import MAX_POLL_WAIT_SECONDS
from services.delivery.records import StepResult
from services.model import (
    Message,
    RobotStep,
)
from services.web.schemas.fields import Id, Name
from services.web.schemas.routine_reports import RoutineFields


class PollQuery(BaseModel):
    """What a robot says when it polls."""

    v: Literal["1", "2"] = Field(
        "1", description="The protocol. With 1, the classic poll, other parameters are ignored."
    )
    agent: Id | None = Field(None, description="The id of the agent's journal. Version 2 needs it.")
    instance: Id | None = Field(
        None, description="Differs between copies of a journal. Send the same one in each ack."
    )
    host: Id | Literal[""] = Field("", description="The machine's name, shown if two agents clash.")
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
        "and `wait` it keeps a story's time itself; otherwise the service does. "
        "With `goal` it takes goals, and with `remark` replies to say.",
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


class GoalStep(BaseModel):
    """One step of a goal. Ack `done`, or `setback` if a routine failed, and wait for the next."""

    step: int = Field(description="Counted from 1.")
    routines: list[dict[str, Any]] = Field(description="Trees to try in turn. None once finished.")
    offset: int | None = Field(None, description="Add it to the first index of a reported `node`.")


class AgentCommand(BaseModel):
    """A command as a version 2 agent receives it."""

    command_id: str = Field(description="The id to name in each ack.")
    profile: str = Field(description="The robot model that it was planned for.")
    expires_in: float = Field(description="Seconds within which step 1 may start.")
    complete: bool = Field(description="False while more steps may follow.")
    steps: list[RobotStep | GoalStep] | None = Field(
        None, description="The steps to perform. It grows as segments are planned."
    )
    routine: dict[str, Any] | None = Field(
        None, description="A routine's tree, in place of `steps`."
    )
    performance: list[dict[str, Any]] | None = Field(
        None,
        description="A story's words, pauses and moves, for an agent that keeps the time. Each has "
        "`kind`, `at` and `seconds`; a move has its `step`; words have `text`, `audio` and "
        "`estimated`. It only grows. Words with `report_end` get a `done` with their `index`.",
    )
    rest: RobotStep = Field(description="What to perform after a halt.")


class Remark(BaseModel):
    """Words to say at once, beside any command. Fall silent when a poll no longer lists them."""

    id: str = Field(description="Say each remark once.")
    text: str = Field(description="The words.")
    audio: str | None = Field(None, description="The path of a WAV file; none without a voice.")
    seconds: float = Field(description="How long they take to say.")
    age: float = Field(description="Seconds since they were given.")


class PollReply(BaseModel):
    """What a version 2 agent should be doing."""

    version: str = Field(
        description="Changes when this reply does. Send it as `seen` in the next poll."
    )
    stopped: bool = Field(description="If true, halt and come to rest.")
    command: AgentCommand | None = Field(
        description="The command to perform; null if there is none."
    )
    remark: Remark | None = Field(None, description="Only for an agent that announces `remark`.")
    voice: dict[str, float] | None = Field(
        None,
        description="Likewise: the robot's `volume` and `speed`, as a query for stories' sounds.",
    )


class AckBody(RoutineFields):
    """A robot's report on a command."""

    command_id: Name = Field(description="The command's id.")
    agent: Id | None = Field(
        None, description="The id of the agent's journal. Without it, the whole command is done."
    )
    instance: Id | None = Field(None, description="As in the agent's polls.")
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
        None, ge=0, le=1_000_000, description="The words or pause reported on, in `performance`."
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
        is_on_a_line = self.index is not None and self.result in ("started", "done")
        if self.agent and not (self.step and self.result) and not is_on_a_line:
            raise ValueError(Message("fields.ack_needs_step"))
        return self


class AckReply(BaseModel):
    """The report arrived, and need not be sent again."""

    status: Literal["success", "not_found"] = Field(
        description="`not_found` if the robot holds no such command or step."
    )
