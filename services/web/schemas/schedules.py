"""Making and reading schedules."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, Field, model_validator

from services.delivery.records import Time
from services.model import CommandState, Limits, Message, Seconds, Stage
from services.model.coded import Code, CodeParams
from services.model.schedules import (
    MAX_DAYS_AHEAD,
    MAX_SCHEDULE_CHARACTERS,
    Result,
    ScheduleState,
    TextMode,
    Weekday,
)
from services.web.schemas.fields import STAGE_MEANING, Id, Name

_Short = Annotated[str, Field(min_length=1, max_length=200)]


class ScheduleBody(BaseModel):
    """`text` or `story`, with `in_seconds`, `at` or `cron`. Or a `text` that says when."""

    robot_id: Id | None = Field(None, description="By default DEFAULT_CLIENT_ID.")
    text: str | None = Field(
        None,
        examples=["every weekday at nine wave twice"],
        description="Orders, a scene's name or a short story, of at most "
        f"{MAX_SCHEDULE_CHARACTERS:,} characters.",
    )
    story: _Short | None = Field(None, description="A story or scene of the library: id or title.")
    in_seconds: float | None = Field(
        None, ge=1, le=MAX_DAYS_AHEAD * 86_400, description="Fire once, this long from now."
    )
    at: _Short | None = Field(
        None,
        description="A time of day, as 07:30, which is the next one unless `days` is given. "
        "Or a date and time, as 2030-01-05T07:30.",
    )
    days: list[Weekday] | None = Field(
        None, min_length=1, max_length=7, description="With `at`: repeat on these days."
    )
    cron: _Short | None = Field(None, description="Repeat by a cron rule of five fields.")
    timezone: Name | None = Field(None, description="As Asia/Shanghai. By default TIME_ZONE.")
    mode: TextMode = Field("auto", description="Read the text as a story, orders, or either.")
    narrate: bool = Field(False, description="Speak a story's words too.")
    profile: Name | None = Field(None, description="The robot model, if the robot has none.")
    max_seconds: Seconds | None = Field(None, description="The longest that it may take.")
    stage: Stage = Field("profile", description=STAGE_MEANING)
    return_to_start: bool = Field(False, description="Walk back to the start at the end.")
    queue: Literal["append", "replace"] = Field(
        "append", description="`replace` cancels the robot's other commands when it fires."
    )

    @model_validator(mode="after")
    def _one_of_each(self) -> ScheduleBody:
        times = 3 - [self.in_seconds, self.at, self.cron].count(None)
        if (self.text is None) == (self.story is None):
            raise ValueError(Message("schedules.text_or_story"))
        if times > 1 or (self.story and not times):
            raise ValueError(Message("schedules.one_time"))
        if self.days and not self.at:
            raise ValueError(Message("schedules.days_need_at"))
        return self

    def limits(self) -> Limits:
        return Limits(
            max_seconds=self.max_seconds, stage=self.stage, return_to_start=self.return_to_start
        )


class Outcome(BaseModel):
    """What came of a schedule's latest time."""

    due_at: Time = Field(description="The time that it was for.")
    result: Result = Field(description="`sent` to the robot's queue, or why it was not.")
    code: str | None = Field(description="The error code, if the check refused it.")
    detail: str | None = Field(description="That refusal, or why its command ended as it did.")
    message_code: Code = None
    params: CodeParams = None
    command_id: str | None = Field(description="The command that was sent.")
    state: CommandState | None = Field(description="Its state; null if the history has lost it.")


class Schedule(BaseModel):
    """A timer, or a time of day that may repeat."""

    schedule_id: str = Field(description="The schedule's id.")
    robot_id: str = Field(description="The robot's id.")
    state: ScheduleState = Field(description="One that fires once has `ended` after its time.")
    text: str = Field(description="What it does, or the title that its story had.")
    story_id: str | None = Field(description="The story or scene of the library, if it is one.")
    when: str = Field(description="When it fires, in words, by the clocks of `timezone`.")
    when_zh: str = Field(description="The same in Chinese.")
    cron: str | None = Field(description="The rule that it repeats by; null if it fires once.")
    timezone: str = Field(description="Its time zone.")
    next_at: Time | None = Field(description="When it fires next; null unless it is active.")
    restored: bool = Field(description="It is paused because its data is from an earlier time.")
    last: Outcome | None = Field(description="Null until its first time.")
    created_at: Time = Field(description="When it was made.")


class NewSchedule(Schedule):
    """A schedule that has just been made."""

    reply: str = Field(description="When it will fire, in the language of its text.")
    robot_ready: bool = Field(description="False if the robot is stopped or away just now.")


class ScheduleReceipt(BaseModel):
    """The answer to an order that is for later. Nothing is queued now."""

    schedule_id: str = Field(description="The schedule's id.")
    state: Literal["scheduled"] = Field("scheduled", description="Always `scheduled`.")
    reply: str = Field(description="When it will fire, in the language of the order.")
    next_at: Time = Field(description="When it first fires.")
    robot_ready: bool = Field(description="False if the robot is stopped or away just now.")


class SchedulesQuery(BaseModel):
    """Whose schedules to list."""

    robot_id: Id | None = Field(None, description="Only this robot's.")


class SchedulesPage(BaseModel):
    """All of them."""

    schedules: list[Schedule] = Field(description="The soonest first, then paused, then ended.")
