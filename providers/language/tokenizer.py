"""The one tokeniser, which can tell where each token stands in the text as typed.

Clauses, orders and lexicon keys each respell a `TrackedText`, then cut it with a `Tokenizer`.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from providers.language.normalize import HAN, fold

Span = tuple[int, int]  # a range of code points: its start, and the index after its end

_LETTER = rf"(?:[^\W\d_{HAN}]|[\u0300-\u036f])"  # accents may be saved apart from their letters
_KINDS = {"han": f"[{HAN}]", "word": rf"(?!')(?:'?{_LETTER})+", "number": r"\d+"}
_WIDE_MARKS = "，！？：；（）"  # each folds to one character, but slows NFKC for the whole text


class TrackedText:
    """A text that is respelled step by step, and can trace any part back to what was typed."""

    def __init__(self, typed: str) -> None:
        self.text = typed
        # For each step, what leads from a character to the span that it came from.
        self._steps: list[Callable[[int], Span]] = []

    def fold(self) -> None:
        """Folds the text as a whole, since a character's simplified form may depend on its word."""
        before, self.text = self.text, fold(self.text)
        folded = self.text
        if len(before) != len(folded) or not _stay_single(before):
            self._steps.append(_on_demand(_trace_folding(before, folded)))

    def swap(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Each pair is a character and the one to put in its place, so nothing moves."""
        for old, new in pairs:
            self.text = self.text.replace(old, new)

    def replace_characters(self, spell: Callable[[str], str]) -> None:
        """`spell` gives each character's new spelling, which may be empty or longer."""
        pieces = list(map(spell, self.text))
        self.text = "".join(pieces)
        if len(self.text) != len(pieces) or not all(pieces):
            ends = list(accumulate(map(len, pieces)))
            self._steps.append(lambda index: (at := bisect_right(ends, index), at + 1))

    def replace(self, pattern: re.Pattern[str], spell: Callable[[re.Match[str]], str]) -> None:
        """All of a replacement is traced to all of its match. `spell` may be asked twice."""
        before, (self.text, count) = self.text, pattern.subn(spell, self.text)
        if count:
            self._steps.append(_trace_matches(before, pattern, spell))

    def typed_span(self, start: int, end: int) -> Span:
        """Where `text[start:end]`, which is not empty, was typed."""
        for trace in reversed(self._steps):
            start, end = trace(start)[0], trace(end - 1)[1]
        return start, end


@dataclass(slots=True)
class Token:
    """A word, a Chinese character, a number or a mark."""

    kind: str  # "han", "word", "number", "mark", or a kind of the tokenizer's own
    text: str  # its characters
    start: int  # where it begins in the text that was cut; `typed_span` leads back from there
    gap: str  # what was skipped before it, such as white space


class Tokenizer:
    """Cuts a text into tokens, and skips whatever no kind of token matches."""

    def __init__(self, *, mark: str = r"\S", **own_kinds: str) -> None:
        """Each pattern, which has no capturing group, adds a kind or replaces the usual one."""
        kinds = own_kinds | {kind: one for kind, one in _KINDS.items() if kind not in own_kinds}
        kinds["mark"] = mark
        self._kinds = kinds

    # Compiled on first use: each range of Chinese characters takes milliseconds.
    @cached_property
    def _named(self) -> re.Pattern[str]:
        return re.compile("|".join(f"(?P<{kind}>{one})" for kind, one in self._kinds.items()))

    @cached_property
    def _unnamed(self) -> re.Pattern[str]:
        return re.compile("|".join(self._kinds.values()))

    def tokens(self, text: str) -> Iterator[Token]:
        end = 0
        for match in self._named.finditer(text):
            start = match.start()
            yield Token(match.lastgroup or "mark", match[0], start, text[end:start])
            end = match.end()

    def texts(self, text: str) -> list[str]:
        """The same tokens' characters alone, which is several times faster."""
        return self._unnamed.findall(text)


def _on_demand(spans: Iterator[Span]) -> Callable[[int], Span]:
    """Most texts are never traced, so the work waits for the first question."""
    known: list[Span] = []

    def trace(index: int) -> Span:
        known.extend(spans)
        return known[index]

    return trace


def _trace_matches(
    text: str, pattern: re.Pattern[str], spell: Callable[[re.Match[str]], str]
) -> Callable[[int], Span]:
    starts: list[int] = []  # of the replacements, in the new text
    replaced: list[tuple[int, Span]] = []  # each one's end there, and its match

    def trace(index: int) -> Span:
        if not starts:
            shift = 0
            for match in pattern.finditer(text):
                starts.append(match.start() + shift)
                shift += len(spell(match)) - len(match[0])
                replaced.append((match.end() + shift, match.span()))
        end, span = replaced[at - 1] if (at := bisect_right(starts, index)) else (0, (0, 0))
        origin = span[1] + index - end
        return span if index < end else (origin, origin + 1)

    return trace


def _stay_single(text: str) -> bool:
    """Whether folding splits no character. If it keeps the length too, it moves nothing."""
    if text.isascii():
        return True
    characters = "\n".join(set(text).difference(_WIDE_MARKS))
    return len(unicodedata.normalize("NFKC", characters).lower()) == len(characters)


def _trace_folding(text: str, folded: str) -> Iterator[Span]:
    """Folding joins some characters and splits others, but decomposed, both texts line up."""
    origins = [at for at, one in enumerate(text) for _ in range(_decomposed_length(one))]
    for start, end in pairwise([0, *accumulate(map(_decomposed_length, folded))]):
        yield origins[start], origins[end - 1] + 1


def _decomposed_length(character: str) -> int:
    return len(unicodedata.normalize("NFKD", character))
