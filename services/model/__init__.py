"""Plans, steps, states and errors: the words that every other part shares."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_TEXT_CHARACTERS = 20_000
MAX_SEQUENCE_ACTIONS = 200
MAX_SEGMENTS = 24
MAX_PLAN_SECONDS = 86_400
ROBOT_ID_PATTERN = r"^[A-Za-z0-9_.-]{1,64}$"

Mode = Literal["auto", "story", "command"]
PlanKind = Literal["story", "command", "routine", "stop"]
Rule = Literal["legal", "rest", "move_first", "lead_in", "climax", "continuity", "time", "stage"]
CommandState = Literal["queued", "running", "done", "failed", "cancelled", "expired", "unconfirmed"]
ACTIVE_STATES: tuple[CommandState, ...] = ("queued", "running")

Seconds = Annotated[float, Field(gt=0, le=MAX_PLAN_SECONDS, allow_inf_nan=False)]
# A number of moves, None for no limit, or "profile" for the profile's own stage.
Stage = Annotated[int, Field(ge=0, le=1000)] | Literal["profile"] | None

ErrorCode = Literal[
    "invalid_json",
    "invalid_request",
    "invalid_robot_id",
    "api_key_required",
    "robot_token_required",
    "origin_refused",
    "host_refused",
    "not_found",
    "method_not_allowed",
    "robot_stopped",
    "stale_stop",
    "command_cancelled",
    "body_too_large",
    "text_too_long",
    "unknown_profile",
    "unknown_action",
    "disabled_action",
    "limit_exceeded",
    "unsupported_command",
    "invalid_routine",
    "invalid_plan",
    "needs_agent",
    "queue_full",
    "rate_limited",
    "overloaded",
    "store_unavailable",
    "internal_error",
]


class Refusal(Exception):
    """A request that is not carried out. The message names the cause, for a person to read."""

    def __init__(self, code: ErrorCode, message: str, *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.code: ErrorCode = code
        self.retry_after = retry_after


class SetupError(Exception):
    """A setting, file or program is wrong or missing. The message is one line, with the remedy."""


class Limits(BaseModel):
    """What was set for one robot or one request. Unset limits take their defaults in stories."""

    model_config = ConfigDict(frozen=True)

    max_seconds: Seconds | None = None
    stage: Stage = "profile"
    return_to_start: bool = False
    disabled_actions: tuple[int, ...] = ()


class Repair(BaseModel):
    """One change that the director made to a proposal."""

    rule: Rule
    change: Literal["dropped", "inserted", "moved"]
    action: int | None = Field(description="Null where the proposal was no action at all.")
    detail: str


class Segment(BaseModel):
    text: str = ""
    emotion: str = "calm"
    intensity: int = Field(1, ge=1, le=3)
    actions: list[int]
    seconds: float = 0.0
    source: str = Field(
        "operator",
        description="Who chose the actions: a provider's name, `rules`, `director` or `operator`.",
    )
    repairs: list[Repair] = []


class OutlineLine(BaseModel):
    """One node of a routine, in words."""

    node: str = Field(description="Its path in the tree, as a robot's progress names it.")
    depth: int
    text: str
    text_zh: str


class Plan(BaseModel):
    format_version: Literal[1] = 1
    kind: PlanKind = "story"
    profile: str
    provider: str
    degraded: bool = False
    degraded_cause: str | None = None
    emotion: str = "calm"
    action_sequence: list[int] = Field(
        description="The segments' actions, then the rest action. Empty for a routine that a "
        "classic robot cannot run."
    )
    seconds: float = Field(description="The time that it takes; for a routine, at most.")
    segments: list[Segment] = []
    routine: dict[str, Any] | None = Field(None, description="A routine's versioned tree.")
    outline: list[OutlineLine] = []
    classic_refusal: str | None = Field(
        None, description="Why a classic robot cannot run this routine."
    )


class RobotStep(BaseModel):
    """One action as an agent receives it. The agent has no profile files."""

    step: int
    action: int
    name: str
    seconds: float
    segment: int = Field(description="Counted from 1. The final rest belongs to the last segment.")
    send: str = Field(description="What the driver writes.")
    finish: str | None = Field(
        None, description="Written once `seconds` have passed, for a gait that never ends alone."
    )
