"""What a story calls for, before the director has decided what is performed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from services.model import Repair, Rule
from services.model.steps import Reason, Span
from services.profiles import Action

_WORTH_A_BRIDGE = 0.6
_WHY: dict[Rule, str] = {
    "legal": "it is disabled for this robot",
    "move_first": "in a segment, walking comes before interaction",
    "lead_in": "a high-intensity action may not open its segment",
    "climax": "a segment has one climax at most, and only the last has a finale",
    "continuity": "some actions may not be neighbours, and none runs three times",
    "time": "the story's time is limited",
    "stage": "the robot must stay on its stage, and be able to walk back if it is to",
}


@dataclass(eq=False, slots=True)
class Candidate:
    """A gesture at its place in the story, or a pause that a direction asks for."""

    action: Action | None  # None for a pause
    position: int  # where its words start
    span: Span  # those words, in the text as submitted
    reason: Reason
    seconds: float
    sentence: int  # the number of the sentence that it is in
    weight: float | None = None  # how surely the words call for it, if its provider says
    spares: tuple[Candidate, ...] = ()  # others that fit its sentence, for where it cannot be made
    # These follow from the fields above, which never change. The director asks for them often.
    moves: int = field(init=False)
    is_intense: bool = field(init=False)
    is_stated: bool = field(init=False)  # in so many words, so the voice waits for it

    def __post_init__(self) -> None:
        self.moves = self.action.moves if self.action else 0
        self.is_intense = self.action is not None and self.action.action_class == "high_intensity"
        self.is_stated = self.reason in ("named", "direction")

    @property
    def anchor(self) -> int:
        """The position of the words that it belongs to. A direction follows those before it."""
        return self.position - (self.reason == "direction")

    @property
    def is_minor(self) -> bool:
        """Its provider thinks too little of it for it to be worth a bridge."""
        return self.weight is not None and self.weight < _WORTH_A_BRIDGE


PartFilter = Callable[[Sequence[Candidate]], Sequence[Candidate]]


@dataclass(frozen=True)
class Proposal:
    """One segment's gestures, as a provider proposed them."""

    candidates: tuple[Candidate, ...] = ()  # in the order of the text
    repairs: tuple[Repair, ...] = ()  # for the values that were no usable action
    source: str = "director"  # who proposed them
    failure: str | None = None  # why that was not the provider that was asked


def repair(
    rule: Rule, change: Literal["dropped", "inserted"], action: Action | None, why: str = ""
) -> Repair:
    detail = f"{change.capitalize()} {action.name if action else 'a pause'}: {why or _WHY[rule]}."
    return Repair(rule=rule, change=change, action=action.id if action else None, detail=detail)
