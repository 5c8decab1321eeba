"""An order's tokens as its patterns match them."""

from __future__ import annotations

import re
from functools import lru_cache

from providers.language.normalize import fold, plain_character
from providers.language.numerals import DIGITS
from providers.language.tokenizer import Span, Tokenizer, TrackedText

PAUSE = ","  # stands for any run of punctuation

_TOKENIZER = Tokenizer(
    decimal=rf"(?:(?<![0-9a-z.])|(?=[0-9]))(?:{DIGITS.pattern})",
    mark=r"(?!(?<=[0-9a-z])-[a-z])[^\s_]",  # the hyphen in "2-second" is as good as a space
)
_ORDINALS = "一二三四五六七八九十"
_LIST_NUMBER = re.compile(
    r"(?:^|(?<=[\s,;:.。]))(?:(?:step ?|步骤|第)([0-9]{1,3})步?"
    rf"|\(?([0-9]{{1,3}}|[{_ORDINALS}])(?:[)、:]|\.(?![0-9])))"
)
_SAME = {"’": "'", "‘": "'", "−": "-", "×": " x ", "\r": "\n", "\u2028": "\n"}
_SAME |= {"著": "着"}  # as in 接著; simplified text has both, so folding leaves it
_SAME |= {"½": " 1/2 ", "¼": " 1/4 ", "¾": " 3/4 "}
_SAME |= dict.fromkeys("①②③④⑤⑥⑦⑧⑨⑩", PAUSE)
_MEANINGFUL = {"(": "⟨", ")": "⟩", "+": PAUSE, "→": PAUSE} | {mark: mark for mark in "<>=≥≤≠%°/"}


class Tokens:
    """English words, single Chinese characters, numbers in digits, symbols and pauses."""

    def __init__(self, text: str) -> None:
        self.words: list[str] = []  # folded
        self.line_starts: set[int] = set()  # indexes of the words that follow a line break
        self._text = text
        self._marks: dict[int, str] = {}  # the punctuation that each pause stands for
        self._spans: list[Span] = []
        source = TrackedText(text)
        source.replace_characters(_fold_character)
        # These replacements keep the text's length, so they need no tracking.
        folded = _without_list_numbers(source.text)
        folded = folded.replace("->", ",,").replace("=>", ",,").replace("!=", "≠ ")
        end = 0
        for token in _TOKENIZER.tokens(folded):
            if "\n" in token.gap:
                self.line_starts.add(len(self.words))
            is_mark, end = token.kind == "mark", token.start + len(token.text)
            word = _MEANINGFUL.get(token.text, PAUSE) if is_mark else token.text.replace("'", "")
            if word != PAUSE or self.words[-1:] != [PAUSE]:
                self.words.append(word)
                self._spans.append(source.typed_span(token.start, end))
            if word == PAUSE:
                last = len(self.words) - 1
                self._marks[last] = self._marks.get(last, "")[:3] + token.text
        if "\n" in folded[end:]:
            self.line_starts.add(len(self.words))

    def span(self, start: int, end: int) -> Span:
        """Where `words[start:end]` stand in the text as typed."""
        return self._spans[start][0], self._spans[end - 1][1]

    def ends_sentence(self, index: int) -> bool:
        marks = self._marks.get(index, "")
        return ".." not in marks and any(mark in marks for mark in ".。!?")

    def is_question_mark(self, index: int) -> bool:
        return "?" in self._marks.get(index, "")

    def is_colon(self, index: int) -> bool:
        return ":" in self._marks.get(index, "")

    def written(self, start: int, end: int) -> str:
        """The text of these tokens as it was typed, on one line."""
        written = self._text[slice(*self.span(start, end))]
        return " ".join(written.encode(errors="replace").decode().split())


def literal(phrase: str) -> str:
    """A pattern that matches this phrase and nothing else."""
    return " ".join(Tokens(phrase).words).strip(f"{PAUSE} ")


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    return _SAME.get(character) or fold(plain_character(character))


def _without_list_numbers(text: str) -> str:
    """Blanks "1." and "2)" where they count up from one; "set it to 5." keeps its number."""
    expected = 1
    one_a_line = re.search(r"\n[ \t]*2[.)、]", text)

    def blank(match: re.Match[str]) -> str:
        nonlocal expected
        written = match[1] or match[2]
        number = int(written) if written.isascii() else _ORDINALS.index(written) + 1
        if number != expected:
            return match[0]
        before = text[: match.start()].rstrip(" \t")[-1:]
        if (one_a_line or number == 1) and before not in ("", "\n", ":"):
            return match[0]
        expected += 1
        return PAUSE * len(match[0])

    return _LIST_NUMBER.sub(blank, text)
