"""Finds known phrases among tokens, in time that does not grow with their number."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from providers.language.words import Tokens

GAP = "~"
_LONGEST_GAP = 4
STOPS = frozenset(",.!?;:—\"()[]")

T = TypeVar("T")


class Found(NamedTuple):
    start: int
    end: int
    resume: int  # where a gap opened, else `end`: words in a gap are still to be read


class Phrases(Generic[T]):
    def __init__(self) -> None:
        # Every prefix of a phrase is a key too, so that a search knows when to give up.
        self._senses: dict[str, tuple[T, ...]] = {}
        self._exact: dict[str, dict[str, tuple[T, ...]]] = {}
        self._before_gap: set[str] = set()

    def add(self, keys: Sequence[str], sense: T, *, written: str | None = None) -> None:
        """With `written`, only that inflection has the sense, and it has no other."""
        phrase = ""
        for key in keys:
            if key == GAP:
                self._before_gap.add(phrase)
            phrase += key
            self._senses.setdefault(phrase, ())
        if written is None:
            self._senses[phrase] += (sense,)
        else:
            forms = self._exact.setdefault(phrase, {})
            forms[written] = (*forms.get(written, ()), sense)

    def find(self, tokens: Tokens) -> list[tuple[Found, tuple[T, ...]]]:
        """Every occurrence, overlapping ones too."""
        found: list[tuple[Found, tuple[T, ...]]] = []
        known = self._senses
        for start, key in enumerate(tokens.keys):
            if key in known:
                self._follow(tokens, key, start, start + 1, None, found)
        return found

    def _follow(
        self,
        tokens: Tokens,
        phrase: str,
        start: int,
        end: int,
        resume: int | None,
        found: list[tuple[Found, tuple[T, ...]]],
    ) -> None:
        keys = tokens.keys
        while (senses := self._senses.get(phrase)) is not None:
            if phrase in self._exact:
                senses = self._exact[phrase].get(" ".join(tokens.written[start:end]), senses)
            if senses:
                found.append((Found(start, end, resume or end), senses))
            if phrase in self._before_gap:
                for after, key in enumerate(keys[end : end + _LONGEST_GAP + 1], end + 1):
                    if key in STOPS:
                        break
                    if phrase + GAP + key in self._senses:
                        self._follow(tokens, phrase + GAP + key, start, after, end, found)
            if end == len(keys) or keys[end] == GAP:
                return
            phrase += keys[end]
            end += 1
