"""A performance, and the plan that holds it together with its views."""

from __future__ import annotations

from typing import Any, ClassVar, Literal

from pydantic import BaseModel, Field, ValidationError, field_validator

from services.model.characters import Character, Line
from services.model.coded import DEGRADED, Code, Coded, CodeParams, Said
from services.model.limits import MAX_CHARACTERS
from services.model.steps import ActionFields, Move, SentSpan, Step

Mode = Literal["auto", "story", "command"]
SendMode = Literal[Mode, "goal"]  # a goal has no plan until a robot works on it
PlanKind = Literal["story", "command", "routine", "stop", "goal"]
Rule = Literal["legal", "rest", "move_first", "lead_in", "climax", "continuity", "time", "stage"]


class Performance(BaseModel):
    """Everything that is to happen, whatever was asked for: a story, orders or a list of ids."""

    roles: list[str] = Field(["robot"], description="Who performs its steps.")
    seconds: float = Field(0.0, description="How long it takes; a routine's work, at most.")
    max_seconds: float | None = Field(None, description="A routine is cut off then. Else null.")
    steps: list[Step] = Field(description="In the order of their starts. The last is the rest.")

    @property
    def moves(self) -> list[Move]:
        """Those at the top level, which are all of them unless it is a routine."""
        return [step for step in self.steps if isinstance(step, Move)]

    @property
    def before_rest(self) -> list[Step]:
        return [one for one in self.steps if not (isinstance(one, Move) and one.reason == "rest")]


class Repair(Coded):
    """One change that the director made to a proposal."""

    rule: Rule = Field(description="The rule that the proposal broke.")
    change: Literal["dropped", "inserted", "moved"] = Field(description="What was done about it.")
    action: int | None = Field(description="Null where the proposal was no action at all.")
    detail: Said = Field(description="The same, in words.")
    code: Code = None
    params: CodeParams = None


class Segment(BaseModel):
    """A passage of the text, with what the robot does for it."""

    text: str = Field("", description="Its words.")
    span: SentSpan | None = Field(
        None, description="Where a story's text has them, in code points."
    )
    emotion: str = Field("calm", description="The feeling in it.")
    intensity: int = Field(1, ge=1, le=3, description="How strong that feeling is.")
    actions: list[int] = Field(description="The ids of its moves.")
    seconds: float = Field(0.0, description="How long those take.")
    source: str = Field(
        "operator",
        description="Who chose the actions: a provider's name, `rules`, `director` or `operator`.",
    )
    repairs: list[Repair] = Field([], description="What the director changed in the proposal.")


class OutlineLine(BaseModel):
    """One step of a routine, in words."""

    node: str = Field(description="Its path in the tree, as a robot's progress names it.")
    depth: int = Field(description="How many blocks it is inside.")
    text: str = Field(description="In English.")
    text_zh: str = Field(description="In Chinese.")


class Plan(Coded):
    """A performance for one profile, with who made it. The other fields are views of it."""

    message_fields: ClassVar[Any] = DEGRADED | {
        "classic_refusal": ("classic_code", "classic_params")
    }

    format_version: Literal[1, 2] = Field(
        1, description="2 for a story with words or pauses, which only its performance holds."
    )
    kind: PlanKind = Field("story", description="What the text was taken for.")
    profile: str = Field(description="The robot model that it is for.")
    provider: str = Field(description="Who was asked to plan it.")
    degraded: bool = Field(False, description="A fallback planned some of it.")
    degraded_cause: Said | None = Field(None, description="Why the fallback was needed.")
    degraded_code: Code = None
    degraded_params: CodeParams = None
    emotion: str = Field("calm", description="The feeling of the whole, or `mixed`.")
    action_sequence: list[int] = Field(
        description="The segments' actions, then the rest action. Empty for a routine that a "
        "classic robot cannot run."
    )
    seconds: float = Field(description="The time that it takes; for a routine, at most.")
    segments: list[Segment] = Field([], description="The text's passages, with their actions.")
    characters: list[Character] = Field(
        [], max_length=MAX_CHARACTERS, description="Who is in a story, in order of appearance."
    )
    characters_source: str = Field(
        "rules", description="Who gave out the gestures and lines: `rules` or a provider's name."
    )
    lines: list[Line] = Field([], description="What is said in a story, and by whom.")
    routine: dict[str, Any] | None = Field(None, description="A routine's versioned tree.")
    outline: list[OutlineLine] = Field([], description="A routine in words.")
    classic_refusal: Said | None = Field(
        None, description="Why a classic robot cannot run this routine."
    )
    classic_code: Code = None
    classic_params: CodeParams = None
    performance: Performance | None = Field(
        None,
        description="In a plan that is sent back, the segments or the routine count, and this is "
        "rebuilt from them. Only its words, its pauses and its moves' characters are kept.",
    )

    @field_validator("performance", mode="before")
    @classmethod
    def _drop_if_damaged(cls, sent: object) -> Performance | None:
        """It is rebuilt anyway, so a client that mangles a field it does not know loses nothing."""
        try:
            return Performance.model_validate(sent)
        except ValidationError:
            return None


class RobotStep(ActionFields):
    """A move as an agent receives it."""

    step: int = Field(description="Counted from 1.")
    segment: int = Field(description="Counted from 1. The final rest belongs to the last segment.")
