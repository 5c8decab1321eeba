"""What a story calls for, before the director has decided what is performed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from services.model import Message, Repair, Rule, both
from services.model.steps import Reason, Span
from services.profiles import Action

_WORTH_A_BRIDGE = 0.6
_WHY: dict[Rule, str] = {
    "legal": "repairs.disabled",
    "move_first": "repairs.move_first",
    "lead_in": "repairs.lead_in",
    "climax": "repairs.climax",
    "continuity": "repairs.continuity",
    "time": "repairs.time",
    "stage": "repairs.stage",
    "rest": "repairs.rest",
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
    failure: Message | None = None  # why that was not the provider that was asked


def repair(
    rule: Rule,
    change: Literal["dropped", "inserted"],
    action: Action | None,
    why: Message | None = None,
) -> Repair:
    names = (action.name, action.name_zh) if action else ("a pause", "停顿")
    detail = _detail(rule, change, names, why)
    return Repair(rule=rule, change=change, action=action.id if action else None, detail=detail)


@lru_cache(maxsize=1024)  # The director tries the same things many times over.
def _detail(rule: Rule, change: str, names: tuple[str, str], why: Message | None) -> Message:
    action, why = both(*names), why or Message(_WHY[rule])
    if change == "dropped":
        return Message("repairs.dropped", action=action, why=why)
    return Message("repairs.inserted", action=action, why=why)
