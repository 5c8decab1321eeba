"""Text that remembers where in the source each of its characters came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Edit(NamedTuple):
    """Puts `new` in the place of the characters from `start` to `end`."""

    start: int
    end: int
    new: str = ""


@dataclass(frozen=True)
class Traced:
    """A text, and for each of its characters the range of the source that it stands for."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, source: str) -> Traced:
        return cls(source, range(len(source)), range(1, len(source) + 1))

    def span(self, start: int, end: int) -> tuple[int, int]:
        end = min(end, len(self.text))
        if start < end:
            return self.starts[start], self.ends[end - 1]
        if start < len(self.text):
            return self.starts[start], self.starts[start]
        last = self.ends[-1] if self.text else 0
        return last, last

    def edited(self, edits: Iterable[Edit]) -> Traced:
        """Of two edits that overlap, the one that starts first counts, then the longer."""
        ordered = sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end))
        if not ordered:
            return self
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, new in [*ordered, Edit(len(self.text), len(self.text))]:
            if start < done:
                continue
            pieces += self.text[done:start], new
            starts += self.starts[done:start]
            ends += self.ends[done:start]
            first, last = self.span(start, end)
            starts += [first] * len(new)
            ends += [last] * len(new)
            done = end
        return Traced("".join(pieces), starts, ends)

    def replaced(
        self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str] = ""
    ) -> Traced:
        edits = (
            Edit(*match.span(), new if isinstance(new, str) else new(match))
            for match in pattern.finditer(self.text)
        )
        return self.edited(edit for edit in edits if edit.new != self.text[edit.start : edit.end])
