"""What is read from the store, in the shape that the API shows."""

from __future__ import annotations

from datetime import datetime, timezone
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from services.delivery.halts import Halt
from services.model import CommandState, Plan, PlanKind, Seconds, Stage
from services.model.coded import Code, Coded, CodeParams, Heard
from services.model.reports import MAX_READINGS
from services.model.speaking import USUAL_VOLUME


def iso_time(milliseconds: int | str) -> str:
    moment = datetime.fromtimestamp(int(milliseconds) / 1000, timezone.utc)
    return moment.isoformat(timespec="milliseconds")


Time = Annotated[str, BeforeValidator(iso_time), Field(json_schema_extra={"format": "date-time"})]
StepResult = Literal["started", "done", "setback", "failed", "stopped", "expired"]


class Event(Coded):
    """Something that happened to a robot or to one of its commands."""

    type: str = Field(
        description="For a command: a state's name, `planned`, `step`, `progress`, `cue` or "
        "`passage` (an agent is ready for a story's next move). "
        "For a goal also `proposed`, `refused` and `answered`. "
        "For a robot: `stopped`, `halted`, `resumed`, `configured`, `presence`, `deleted`, "
        "`remark` (it says `detail` in reply to a message; with none, it is cut off), "
        "`left` (its agent has closed a poll), "
        "`contested` (another agent has polled) or `clash` (and is refused)."
    )
    at: Time = Field(description="When it happened.")
    robot_id: str = Field(description="The robot's id.")
    command_id: str | None = Field(default=None, description="The command, if it concerns one.")
    state: CommandState | None = Field(default=None, description="The command's state afterwards.")
    detail: Heard | None = Field(default=None, description="The cause, or the robot's own words.")
    code: Code = None
    params: CodeParams = None
    step: int | None = Field(default=None, description="The step reported on, counting from 1.")
    result: StepResult | None = Field(default=None, description="How that step went.")
    node: str | None = Field(default=None, description="Where a routine is, as a path in its tree.")
    orders: list[str] | None = Field(
        None, description="The steps that a model proposes. If the first passes, it is `step`."
    )
    segments: int | None = Field(None, description="How many segments are planned so far.")
    complete: bool | None = Field(default=None, description="Whether all of the story is planned.")
    index: int | None = Field(None, description="A cue's place in the performance's steps, from 0.")
    delay: float | None = Field(None, description="Seconds from a cue to the start of its step.")
    aloud: bool | None = Field(None, description="Whether the robot itself says a cue's words.")
    seconds: float | None = Field(None, description="How long a remark takes to say.")
    audio: str | None = Field(None, description="The path of a remark's sound, as it is played.")


class Cue(BaseModel):
    """When one step of a story with words or pauses starts."""

    index: int = Field(description="Its place in the performance's steps, counting from 0.")
    delay: float = Field(description="Seconds from this reply; negative once it has started.")
    aloud: bool = Field(description="The robot says these words. If false, a follower may.")


class Progress(Coded):
    """How far a robot has come with a command."""

    steps: int = Field(description="Planned so far, the final rest included. A routine has one.")
    done: int = Field(description="How many steps are finished.")
    current: int | None = Field(description="The step under way, as far as the robot has said.")
    node: str | None = Field(description="Where a routine is, as a path in its tree.")
    detail: Heard | None = Field(description="A routine's latest report.")
    code: Code = None
    params: CodeParams = None
    cues: list[Cue] = Field(
        default=[], description="The steps that are under way or about to start, and the latest."
    )


class Reading(BaseModel):
    """One value that a routine read from a sensor."""

    number: int = Field(description="Counts the command's readings, from 1.")
    at: Time = Field(description="When the robot read it.")
    sensor: str = Field(description="The sensor's name in the profile.")
    value: float = Field(description="What it read.")
    unit: str = Field(description="The value's unit.")


class CommandSummary(Coded):
    """A command as a list shows it, without its plan and timeline."""

    command_id: str = Field(description="The command's id.")
    robot_id: str = Field(description="The robot's id.")
    number: int = Field(description="Rises with each submission.")
    state: CommandState = Field(description="Whether it waits or runs, or how it ended.")
    detail: Heard | None = Field(description="Why it ended as it did.")
    code: Code = None
    params: CodeParams = None
    kind: PlanKind = Field(description="What its text or input was read as.")
    title: str = Field(description="The start of its text, or of a routine's steps in words.")
    title_zh: str = Field(default="", description="Those steps in Chinese. Empty for a text.")
    profile: str = Field(description="The robot model that it was planned for.")
    emotion: str = Field(description="Its overall emotion.")
    action_sequence: list[int] = Field(description="The action ids planned so far, in order.")
    seconds: float = Field(description="How long it takes; for a routine, at most.")
    degraded: bool = Field(description="Whether a fallback planned some of it.")
    complete: bool = Field(description="Whether all of it is planned.")
    progress: Progress = Field(description="How far the robot has come.")
    created_at: Time = Field(description="When it was submitted.")
    ended_at: Time | None = Field(description="When it ended; null until then.")
    show_id: str | None = Field(default=None, description="The show that it is a part in, if any.")
    retry_of: str | None = Field(default=None, description="The command that it tries again.")
    readings_taken: int = Field(default=0, description="How many readings it took, kept or not.")


class Command(CommandSummary):
    """A command in full."""

    plan: Plan = Field(description="What the robot is to do, as far as it is planned.")
    timeline: list[Event] = Field(description="Its events, oldest first.")
    readings: list[Reading] = Field(
        default=[], description=f"Oldest first: all of them, or the latest {MAX_READINGS:,}."
    )


class Announcement(BaseModel):
    """What a robot said of itself in its latest poll."""

    protocol: Literal["classic", "v2"] = Field(description="The kind of poll that it uses.")
    profile: str | None = Field(default=None, description="The robot model that it says it is.")
    skills: list[str] | None = Field(
        default=None, description="The skills that it has, if it listed them."
    )
    sensors: list[str] | None = Field(
        default=None, description="The sensors that it has, if it listed them."
    )
    kinds: list[str] | None = Field(
        default=None, description="The kinds of step that it can run, if it listed them."
    )
    speaker: bool | None = Field(default=None, description="True if it can say words aloud.")


class Clash(BaseModel):
    """Two agents that poll with one robot's id."""

    holder: str = Field(description="The host name and address of the one that runs the robot.")
    newcomer: str = Field(description="The same of the one that is refused.")


class Robot(BaseModel):
    """A robot's settings, presence and queue."""

    id: str = Field(description="The robot's id.")
    profile: str = Field(description="The one set, else the one announced, else the default.")
    profile_source: Literal["set", "announced", "default"] = Field(
        description="Which of those three `profile` is."
    )
    disabled_actions: list[int] = Field(
        default=[], description="Ids of actions that it must not perform, as the model it now is."
    )
    disabled_by_profile: dict[str, list[int]] = Field(
        default={}, description="Such a list for each profile. If empty, one holds for them all."
    )
    stage: Stage = Field(
        default="profile", description="How many moves it may go from its start; null for no limit."
    )
    max_seconds: Seconds | None = Field(
        default=None, description="The longest that one command may take."
    )
    return_to_start: bool = Field(
        default=False, description="Whether it walks back to its start at the end."
    )
    redeliver: bool = Field(
        default=False, description="Whether a classic poll gets a command again until its ack."
    )
    wake_name: str | None = Field(default=None, description="The name that it answers to.")
    misheard_as: list[str] = Field(
        default=[], description="What a recogniser writes for that name by mistake."
    )
    volume: int = Field(default=USUAL_VOLUME, description="How loudly it speaks, from 0 to 100.")
    speech_speed: float = Field(default=1.0, description="How fast it speaks; 1 is as recorded.")
    has_token: bool = Field(description="Whether its polls and acks must carry a token.")
    token_id: str | None = Field(default=None, description="Tells its token from earlier ones.")
    stopped: bool = Field(description="Whether it refuses commands until it is resumed.")
    stop_id: str | None = Field(description="The id of the stop in force.")
    restored: bool = Field(
        default=False, description="Whether it is stopped because its data is from an earlier time."
    )
    clash: Clash | None = Field(default=None, description="Set while a second agent is refused.")
    halt: Halt | None = Field(
        default=None, description="Whether it is known to be still; null while a command runs."
    )
    online: bool = Field(description="It has polled within about a minute, and not hung up.")
    last_seen: Time | None = Field(description="About when it last polled.")
    announced: Announcement | None = Field(description="What it said of itself in its latest poll.")
    queued: int = Field(description="Commands that wait, not counting the running one.")
    running: str | None = Field(description="The id of the running command.")
    gesturing: bool = Field(
        default=False, description="Its only command is a reply's gesture, which any other cancels."
    )
    known: bool = Field(description="False until it polls, is configured or gets a command.")

    def disabled_as(self, profile: str) -> list[int]:
        lists = self.disabled_by_profile
        return lists.get(profile, []) if lists else self.disabled_actions

    @property
    def is_busy(self) -> bool:
        return bool(self.running or self.queued) and not self.gesturing
