"""A submitted text as a performer needs it: the words, who says them, and the directions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from services.documents.traced import Traced


@dataclass(frozen=True)
class Direction:
    """A stage direction: obeyed, never spoken."""

    at: int  # where it stood in the script's text
    words: str  # without its brackets
    span: tuple[int, int]  # of the words, in the source


@dataclass(frozen=True)
class Speech:
    """What one speaker says in one turn."""

    speaker: str
    start: int  # in the script's text
    end: int


@dataclass(frozen=True)
class Script:
    """A text with everything that is not to be spoken taken out of it."""

    source: str  # as submitted
    text: str  # the words that are read for gestures and spoken
    directions: tuple[Direction, ...]
    speeches: tuple[Speech, ...]
    _traced: Traced = field(repr=False, compare=False)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The code points of `source` that `text[start:end]` came from."""
        return self._traced.span(start, end)


def read_script(source: str, is_order: Callable[[str], bool] = lambda words: False) -> Script:
    """`is_order` says whether the words in a bracket within prose are an order to the robot."""
    traced = Traced.of(source)
    return Script(source, traced.text, (), (), traced)
