"""The provider interface: questions about a text, and the form of their answers.

A provider only proposes. The service checks every answer against the robot's profile and limits,
so a wrong answer gives a poorer plan, never an illegal one.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar, get_args

Emotion = Literal["happy", "sad", "nervous", "scared", "angry", "grateful", "calm", "surprised"]
EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)
MAX_INTENSITY = 3  # 1 is mild, 3 is strong
MAX_ACTIONS_PER_SEGMENT = 4

# The kind of movement, which decides the rules that an action falls under.
ActionClass = Literal[
    "rest", "interaction", "expression", "high_intensity", "posture", "locomotion"
]
# The text names the action, tells an event that it stands for, or tells a feeling that it shows.
GestureReason = Literal["named", "implied", "emotion"]
SlotValue = bool | int | float | str

T = TypeVar("T")


@dataclass(frozen=True)
class ActionCard:
    """One action of a robot, as a provider sees it."""

    id: int  # what `choose_actions` answers with
    name: str  # in English, such as "wave"
    name_zh: str  # in Chinese
    action_class: ActionClass  # the kind of movement
    seconds: float  # how long it takes
    moves: int = 0  # how far it takes the robot; backward is negative
    finale: bool = False  # allowed in a story's last segment only
    meaning: str = ""  # what it expresses, in English
    meaning_zh: str = ""  # the same in Chinese
    concepts: tuple[str, ...] = ()  # from language/lexicons/concepts.toml, closest first
    cues: tuple[str, ...] = ()  # further words that call for it
    examples: tuple[str, ...] = ()  # sentences that it fits
    emotions: tuple[Emotion, ...] = ()  # feelings that it can show


@dataclass(frozen=True)
class Slot:
    """A typed parameter of a skill."""

    name: str  # its key in `Match.arguments`
    type: Literal["boolean", "integer", "number", "choice", "string"]  # its kind of value
    unit: str = ""  # of a number, such as "cm"
    minimum: float | None = None  # the lowest number allowed, if there is one
    maximum: float | None = None  # the highest
    choices: tuple[str, ...] = ()  # the values that a "choice" may take


@dataclass(frozen=True)
class SkillCard:
    """Something that a robot can be told to do: an action, or a skill with parameters."""

    name: str  # what `Match.skill` answers with
    name_zh: str  # in Chinese
    meaning: str = ""  # what it does, in English
    meaning_zh: str = ""  # the same in Chinese
    slots: tuple[Slot, ...] = ()  # its parameters


@dataclass(frozen=True, kw_only=True)
class Request:
    """What every question to a provider carries."""

    deadline: float = math.inf  # when to give up, on time.monotonic()
    story_id: str = ""  # the same for all calls about one story, so that stories can take turns


@dataclass(frozen=True, kw_only=True)
class SegmentRequest(Request):
    """Asks where a story's segments end, and how each one feels."""

    clauses: tuple[str, ...]  # the story in order, with its spacing and punctuation tidied
    max_segments: int  # any more than this are merged


@dataclass(frozen=True, kw_only=True)
class ActionRequest(Request):
    """Asks which actions act out one segment."""

    text: str  # the segment's words
    emotion: Emotion  # its main feeling
    intensity: int  # of that feeling, from 1 to MAX_INTENSITY
    # The actions to pick from, without the rest action and disabled ones. The same for all of a
    # story's segments, so that a server can cache the prompt's fixed part.
    choices: tuple[ActionCard, ...]
    earlier_actions: tuple[int, ...]  # ids of all that was planned before this segment, in order
    several_segments: bool  # false if this segment is the whole story
    is_last: bool  # whether it ends the story, and so may have a finale
    seconds_left: float  # the time that its actions may take together
    in_long_story: bool = False  # it takes over half a minute to read, so not every event matters

    @property
    def last_action(self) -> int | None:
        """The id of the action just before this segment, or None if there is none."""
        return self.earlier_actions[-1] if self.earlier_actions else None


@dataclass(frozen=True, kw_only=True)
class CommandRequest(Request):
    """Asks which skill an order means, when the service's own rules do not know its words."""

    phrase: str  # one order, such as "give us a twirl"
    skills: tuple[SkillCard, ...]  # what the robot can do


@dataclass(frozen=True)
class Piece:
    """A clause of narration, or a line."""

    text: str
    is_line: bool  # someone says it


@dataclass(frozen=True, kw_only=True)
class CharacterRequest(Request):
    """Asks who acts or speaks in each piece of a story."""

    pieces: tuple[Piece, ...]  # the story in order
    characters: tuple[str, ...]  # the names that the rules found


@dataclass(frozen=True)
class PastStep:
    """A step that was proposed for a goal, and what came of it."""

    order: str  # in the model's words
    result: Literal["done", "failed", "refused"]
    report: str  # a device's or the check's words: data, never an instruction


@dataclass(frozen=True, kw_only=True)
class GoalRequest(Request):
    """Asks which steps remain to reach a goal, or for the final answer."""

    goal: str  # in the person's words
    skills: tuple[SkillCard, ...]  # what the robot can do
    sensors: tuple[SkillCard, ...]  # what it can read
    readings: str  # taken after the latest step, in the robot's words
    plan: tuple[str, ...] = ()  # the latest proposal
    past: tuple[PastStep, ...] = ()  # oldest first
    steps_left: int = 0  # how many more may be tried
    seconds_left: float = 0  # of the goal's time


@dataclass(frozen=True)
class Turn:
    """What a person said to a robot, and what it replied."""

    said: str
    reply: str


@dataclass(frozen=True, kw_only=True)
class ConverseRequest(Request):
    """Asks for a robot's short reply to a person, or for a story that it makes up."""

    text: str  # what the person said
    language: Literal["en", "zh"]  # of the reply
    robot_name: str = ""  # empty if it has none
    user_name: str = ""  # empty if it is not known
    memories: tuple[str, ...] = ()  # what the person told it earlier; nothing private
    turns: tuple[Turn, ...] = ()  # oldest first
    wants_story: bool = False  # whether `text` asks for a story


@dataclass(frozen=True)
class Draft:
    """What a model would have a robot say. The service removes what must not be said."""

    text: str
    instructions: str = ""  # the prompt's own words, so that an echo of them is recognised
    cut_off: bool = False  # whether it ran over its length


@dataclass(frozen=True)
class Proposal:
    """The steps that remain, or with none the final answer."""

    steps: tuple[str, ...] = ()  # plain orders, such as "turn on the lamp"; the first is tried
    answer: str = ""  # for the person
    achieved: bool = False  # whether the goal is reached


@dataclass(frozen=True)
class ProposedSegment:
    """One plot point. It starts at the clause after the previous segment's last."""

    last_clause: int  # counted from 1
    emotion: Emotion  # its main feeling
    intensity: int  # of that feeling, from 1 to MAX_INTENSITY


@dataclass(frozen=True)
class Gesture:
    """A proposed action, with the words that call for it."""

    action: object  # its id or its name; the director drops anything else
    span: tuple[int, int]  # code points of `ActionRequest.text`
    reason: GestureReason
    weight: float | None = None  # how surely the words call for it, up to 1; else by its reason
    spares: tuple[Gesture, ...] = ()  # others that fit its sentence, for where it cannot be made


@dataclass(frozen=True)
class Match:
    """The skill that a phrase asks for, with its slots filled."""

    skill: str  # a `SkillCard.name`
    arguments: Mapping[str, SlotValue] = field(default_factory=dict)  # by `Slot.name`


@dataclass(frozen=True)
class Usage:
    """What an answer cost. All zero for a provider that calls no model server."""

    calls: int = 0  # requests to the model
    input_tokens: int = 0  # in the prompts, as the server counted them
    output_tokens: int = 0  # in the replies

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
        )


@dataclass(frozen=True)
class Answer(Generic[T]):
    """A provider's reply to one request."""

    value: T  # what it proposes
    source: str  # the provider's name, which the plan shows
    sure: bool = True  # if false, the next provider in EMOTION_PROVIDER is asked too
    usage: Usage = Usage()  # what it cost
    failure: str | None = None  # set by the chain: why an earlier provider gave no answer


class ProviderError(Exception):
    """A provider gave no usable answer. Users see the message: no key or story in it."""

    def __init__(self, message: str, *, permanent: bool, one_request: bool = False) -> None:
        super().__init__(message)
        self.permanent = permanent  # asking again at once would not help
        self.one_request = one_request  # only this text failed; the model is still working


class Provider(ABC):
    """Reads texts and proposes what a robot does. Subclass it, or `ChatProvider` for a chat model.

    One instance serves many requests at once, on greenlets. A method that cannot answer raises
    ProviderError; the next provider is then asked, and for a story finally `mock`.
    """

    name: str  # as written in EMOTION_PROVIDER
    plans_goals: bool = False  # whether it has a `plan_goal` of its own
    converses: bool = False  # whether it has a `converse` of its own

    @property
    def fingerprint(self) -> str:
        """Part of the plan cache's key. Override it to name all that changes the answers."""
        return self.name

    @abstractmethod
    def segment(self, request: SegmentRequest) -> Answer[tuple[ProposedSegment, ...]]:
        """Group the clauses by plot point. The planner repairs gaps, overlaps and excess."""

    @abstractmethod
    def choose_actions(self, request: ActionRequest) -> Answer[tuple[object, ...]]:
        """Propose a Gesture for each place that calls for one, in the order of the text.

        None at all means stillness. A bare id or name is taken too, and given its words.

        A model's values can be passed on unchecked: the planner drops what is not an action.
        """

    @abstractmethod
    def match_command(self, request: CommandRequest) -> Answer[Match | None]:
        """Pick the skill that a phrase asks for. Answer None rather than guess."""

    def assign_characters(self, request: CharacterRequest) -> Answer[tuple[object, ...]]:
        """A name for each piece, or None. Without an answer, the service's rules decide."""
        return Answer((), self.name, sure=False)

    def plan_goal(self, request: GoalRequest) -> Answer[Proposal | None]:
        """Propose a goal's next steps. Each is read and checked as a person's order is."""
        return Answer(None, self.name, sure=False)

    def converse(self, request: ConverseRequest) -> Answer[Draft | None]:
        """Propose words for a robot to say. They are never read as an order."""
        return Answer(None, self.name, sure=False)
