"""Finds the words that a model quotes, since it cannot be trusted to count characters."""

from __future__ import annotations

from providers.language.tokenizer import Span
from providers.language.words import lexicon_tokens


class QuotationFinder:
    """Finds one reply's quotations in turn, whatever their case, marks, script or inflection."""

    def __init__(self, text: str) -> None:
        tokens = lexicon_tokens(text)
        words = [
            pair for pair in zip(tokens.keys, tokens.spans(), strict=True) if _is_word(pair[0])
        ]
        self._keys = [key for key, _ in words]
        self._spans = [span for _, span in words]
        self._taken: list[int] = []  # the first word of each quotation found so far

    def find(self, quotation: str) -> Span | None:
        """Words that stand several times mean their first place after the last quotation."""
        wanted = list(filter(_is_word, lexicon_tokens(quotation).keys))
        if not wanted:
            return None
        places = [
            at
            for at, key in enumerate(self._keys)
            if key == wanted[0] and self._keys[at : at + len(wanted)] == wanted
        ]
        if not places:
            return None
        last = self._taken[-1] if self._taken else 0
        first = min(places, key=lambda at: (at in self._taken, at < last))
        self._taken.append(first)
        return self._spans[first][0], self._spans[first + len(wanted) - 1][1]


def _is_word(key: str) -> bool:
    return key[:1].isalnum()
