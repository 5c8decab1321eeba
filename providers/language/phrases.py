"""Finds known phrases among tokens, in time that does not grow with their number."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from providers.language.words import Tokens

GAP = "~"
_LONGEST_GAP = 4

Layer = Literal["actions", "feelings", "grammar"]


class Sense(NamedTuple):
    """Where a lexicon's entry stands: its file, its table and its list."""

    layer: Layer
    topic: str
    role: str


# Its start, where reading resumes (at its gap if it has one, else its end), its end, its senses.
Found = tuple[int, int, int, tuple[Sense, ...]]


class Phrases:
    def __init__(self) -> None:
        # Every prefix of a phrase is a key too, so that a search knows when to give up.
        self._senses: dict[str, tuple[Sense, ...]] = {}
        self._exact: dict[str, dict[str, tuple[Sense, ...]]] = {}
        self._after_gap: dict[str, Phrases] = {}

    def add(self, keys: Sequence[str], sense: Sense, *, written: str | None = None) -> None:
        """With `written`, only that inflection has the sense, and no other in its layer."""
        phrase = ""
        for index, key in enumerate(keys):
            if key == GAP and 0 < index < len(keys) - 1:
                self._after_gap.setdefault(phrase, Phrases()).add(keys[index + 1 :], sense)
                return
            phrase += key
            self._senses.setdefault(phrase, ())
        if written is None:
            self._senses[phrase] += (sense,)
        else:
            forms = self._exact.setdefault(phrase, {})
            forms[written] = (*forms.get(written, ()), sense)

    def find(self, tokens: Tokens, starts: range | None = None) -> list[Found]:
        """Every occurrence, overlapping ones too. Most of a plan's time is spent here."""
        found: list[Found] = []
        keys, known, exact, after_gap = tokens.keys, self._senses, self._exact, self._after_gap
        count = len(keys)
        for start in [n for n in (range(count) if starts is None else starts) if keys[n] in known]:
            phrase, end = keys[start], start + 1
            while phrase in known:
                senses = known[phrase]
                if phrase in exact and (
                    own := exact[phrase].get(" ".join(tokens.written[start:end]))
                ):
                    layers = {sense.layer for sense in own}
                    senses = (*own, *(sense for sense in senses if sense.layer not in layers))
                if senses:
                    found.append((start, end, end, senses))
                if phrase in after_gap:
                    for _, _, last, senses in after_gap[phrase].find(tokens, _gap(keys, end)):
                        found.append((start, end, last, senses))
                if end == count:
                    break
                phrase += keys[end]
                end += 1
        return found


def _gap(keys: list[str], start: int) -> range:
    end = start
    for key in keys[start : start + _LONGEST_GAP + 1]:
        if not key[0].isalnum():
            break
        end += 1
    return range(start, end)
