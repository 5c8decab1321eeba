"""What a provider is asked, and what it answers."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar, get_args

Emotion = Literal["happy", "sad", "nervous", "scared", "angry", "grateful", "calm", "surprised"]
EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)
MAX_INTENSITY = 3
MAX_ACTIONS_PER_SEGMENT = 4

ActionClass = Literal[
    "rest", "interaction", "expression", "high_intensity", "posture", "locomotion"
]
SlotValue = bool | int | float | str

T = TypeVar("T")


@dataclass(frozen=True)
class ActionCard:
    """One action of a robot, as a provider sees it."""

    id: int
    name: str
    name_zh: str
    action_class: ActionClass
    seconds: float
    moves: int = 0
    finale: bool = False
    meaning: str = ""
    meaning_zh: str = ""
    concepts: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    emotions: tuple[Emotion, ...] = ()


@dataclass(frozen=True)
class Slot:
    """A typed parameter of a skill."""

    name: str
    type: Literal["boolean", "integer", "number", "choice"]
    unit: str = ""
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class SkillCard:
    """Something that a robot can be told to do: an action, or a skill with parameters."""

    name: str
    name_zh: str
    meaning: str = ""
    meaning_zh: str = ""
    slots: tuple[Slot, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Request:
    deadline: float = math.inf  # on time.monotonic()
    story_id: str = ""  # calls with one id share one turn at a busy model


@dataclass(frozen=True, kw_only=True)
class SegmentRequest(Request):
    clauses: tuple[str, ...]
    max_segments: int


@dataclass(frozen=True, kw_only=True)
class ActionRequest(Request):
    text: str
    emotion: Emotion
    intensity: int
    # The same for all of a story's segments, so that a server can cache the prompt's fixed part.
    # The rest action and disabled actions are left out.
    choices: tuple[ActionCard, ...]
    earlier_actions: tuple[int, ...]  # all that was planned before this segment, in order
    several_segments: bool
    is_last: bool
    seconds_left: float  # what this segment may use

    @property
    def last_action(self) -> int | None:
        return self.earlier_actions[-1] if self.earlier_actions else None


@dataclass(frozen=True, kw_only=True)
class CommandRequest(Request):
    phrase: str
    skills: tuple[SkillCard, ...]


@dataclass(frozen=True)
class ProposedSegment:
    """A proposed segment: the clauses after the previous span, up to `last_clause` (from 1)."""

    last_clause: int
    emotion: Emotion
    intensity: int


@dataclass(frozen=True)
class Match:
    """The skill that a phrase asks for, by name, with its slots filled."""

    skill: str
    arguments: Mapping[str, SlotValue] = field(default_factory=dict)


@dataclass(frozen=True)
class Usage:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
        )


@dataclass(frozen=True)
class Answer(Generic[T]):
    value: T
    source: str
    sure: bool = True
    usage: Usage = Usage()
    failure: str | None = None  # set by the chain: why an earlier provider gave no answer


class ProviderError(Exception):
    """A provider gave no usable answer. The message holds no key and no story text."""

    def __init__(self, message: str, *, permanent: bool, one_request: bool = False) -> None:
        super().__init__(message)
        self.permanent = permanent  # asking again at once would not help
        self.one_request = one_request  # this text's own trouble: the model itself is up


class Provider(ABC):
    name: str

    @property
    def fingerprint(self) -> str:
        """Everything that shapes this provider's answers, for the plan cache's key."""
        return self.name

    @abstractmethod
    def segment(self, request: SegmentRequest) -> Answer[tuple[ProposedSegment, ...]]:
        """Group clauses by plot point. The planner mends gaps, overlaps and excess."""

    @abstractmethod
    def choose_actions(self, request: ActionRequest) -> Answer[tuple[object, ...]]:
        """Propose actions in the order of the text. The director takes values of any kind."""

    @abstractmethod
    def match_command(self, request: CommandRequest) -> Answer[Match | None]:
        """Pick the skill that a phrase asks for, or None."""
