"""Where a text's sentences end, and which of its words are spoken by a character."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import filterfalse

_STOPS = frozenset(".!?")
_OPENERS, _CLOSERS = "“‘", "”’"
_MARKS = frozenset((*_STOPS, *_OPENERS, *_CLOSERS, '"', ":"))
_LONGEST_SPEECH = 200
_TITLES = frozenset(("mr", "mrs", "ms", "dr", "st"))
# With a colon, these open a speech that has no quotation marks.
_SAYING = frozenset(
    ("said", "says", "asked", "replied", "answered", "thought", *"说道问曰话答想喊叫")
)


class Sentences:
    """The sentences and speeches among a text's tokens. Positions are indexes of tokens."""

    def __init__(self, written: list[str]) -> None:
        self._written = written
        self._ends: list[int] = []
        self._turns: list[int] = []  # where speech starts, ends, starts again, and so on
        closer = ""  # what ends the present speech: its closing mark, or ":" for the next stop
        for position in [at for at, token in enumerate(written) if token in _MARKS]:
            mark, speaking = written[position], bool(closer)
            if mark in _STOPS:
                if self._is_end(position):
                    self._ends.append(position)
                    closer = "" if closer == ":" else closer
            elif mark == ":":
                if not closer and position and written[position - 1] in _SAYING:
                    closer = mark
            elif mark == closer:
                closer = ""
            elif mark in _CLOSERS:
                # A single mark after a word is an apostrophe, and never comes here.
                if not self._turns:  # the text began inside a speech
                    self._turns += (-1, position)
            elif closer in ("", ":") and (mark != "‘" or self._is_closed(position)):
                closer = {"“": "”", "‘": "’"}.get(mark, mark)
            if speaking != bool(closer):
                self._turns.append(position)

    def number(self, position: int) -> int:
        """Of the sentence that holds this token, counted from 0."""
        return bisect_left(self._ends, position)

    def bounds(self, position: int) -> tuple[int, int]:
        """The start and end of the sentence that holds this token."""
        ends = self._ends
        number = bisect_left(ends, position)
        end = ends[number] if number < len(ends) else len(self._written)
        return ends[number - 1] + 1 if number else 0, end

    def is_spoken(self, position: int) -> bool:
        return bisect_right(self._turns, position) % 2 == 1

    @property
    def has_speech(self) -> bool:
        return bool(self._turns)

    def is_asked(self, position: int) -> bool:
        """Whether the next mark is a question mark, so that nothing here is stated."""
        following = self._written[position : position + _LONGEST_SPEECH]
        return next(filterfalse(str.isalnum, following), "") == "?"

    def opens_clause(self, position: int) -> bool:
        return position == 0 or not self._written[position - 1].isalnum()

    def _is_closed(self, position: int) -> bool:
        """The mark that ends a quoted ‘term’ is taken for an apostrophe, and so is no token."""
        following = self._written[position + 1 : position + _LONGEST_SPEECH]
        return next((token for token in following if token in "‘’"), "") == "’"

    def _is_end(self, position: int) -> bool:
        written = self._written
        repeated = written[position + 1 : position + 2] == [written[position]]
        return not repeated and written[position - 1] not in _TITLES
