"""One order, as the reader finds it and the builder takes it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from services.model import Message, Refusal
from services.model.steps import Span
from services.orders.patterns import Captures

UNKNOWN = "unknown"
ELSES = ("else", "else_if")
ENDS = ("end", "end_if", "end_loop")
STOPS = ("stop", "cease", "exit")
# Words such as "Again." or "Over 100 metres." are no order without one of these.
SUBSTANCE = {*STOPS, "move", "nothing", "skill", "read", "keep", "wait", "wait_until"}
SUBSTANCE |= {"if", "else_if"}


@dataclass(frozen=True)
class Order:
    """One phrase of a text, and what the grammar found in it."""

    kind: str  # a key of the grammar's `order` table, or UNKNOWN
    phrase: str  # as it was typed
    captures: Captures = field(default_factory=dict)  # its counts, times and names
    links: frozenset[str] = frozenset()  # the kinds of joining words before it
    gap: Literal["none", "line", "word", "pause"] = "pause"  # what parts it from the one before
    mark: Literal["", "full stop", "colon"] = ""  # the punctuation before it, where that matters
    source: str = "rules"  # who understood it: the rules, or a provider
    span: Span | None = None  # where the phrase is in the text

    def unsupported(self, cause: Message) -> Refusal:
        message = Message("orders.unsupported", phrase=shortened(self.phrase), cause=cause)
        return Refusal("unsupported_command", message)

    def refusal(self, cause: Message) -> Refusal:
        message = Message("orders.misplaced", phrase=shortened(self.phrase), cause=cause)
        return Refusal("invalid_routine", message)


def shortened(phrase: str) -> str:
    return phrase if len(phrase) <= 80 else f"{phrase[:80]}…"
