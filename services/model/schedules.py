"""A schedule as it is stored, and the bounds on schedules."""

from __future__ import annotations

from typing import Any, ClassVar, Literal

from pydantic import BaseModel, Field

from services.model.coded import Code, Coded, CodeParams, Said
from services.model.limits import Limits
from services.model.states import CommandState

MAX_SCHEDULES = 500  # that are active or paused
MAX_ENDED_SCHEDULES = 100  # kept for their outcomes
MAX_SCHEDULE_CHARACTERS = 2_000
MAX_DAYS_AHEAD = 366  # for one that fires once
LATE_SECONDS = 60  # past this, it is missed

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
TextMode = Literal["auto", "story", "command"]
ScheduleState = Literal["active", "paused", "ended"]
Result = Literal["sent", "missed", "robot_stopped", "robot_away", "refused"]


class Job(BaseModel):
    """What a schedule has its robot do."""

    robot_id: str
    text: str = ""  # without the words for its time; for a story of the library, its title
    story_id: str | None = None
    story_version: int | None = None  # of a pupil's story, which may change unread
    mode: TextMode = "auto"
    narrate: bool = False
    profile: str | None = None
    limits: Limits = Field(default_factory=Limits)
    replace: bool = False  # cancel the robot's other commands when it fires


class StoredOutcome(Coded):
    """What came of one of a schedule's times."""

    message_fields: ClassVar[Any] = {"detail": ("message_code", "params")}

    due: int
    result: Result
    detail: Said | None = None
    message_code: Code = None
    params: CodeParams = None
    code: str | None = None  # a refusal's
    command_id: str | None = None
    state: CommandState | None = None  # the command's end, once that has been seen


class StoredSchedule(BaseModel):
    """Times are milliseconds on Redis's clock."""

    format_version: Literal[1] = 1
    id: str
    job: Job
    timezone: str
    cron: str | None  # None: it fires once
    due: int  # when it fires next, or would have
    created: int
    state: ScheduleState = "active"
    restored: bool = False  # it was paused because its data is from an earlier time
    last: StoredOutcome | None = None
