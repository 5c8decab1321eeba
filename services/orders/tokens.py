"""Cuts text into the tokens that patterns match, and remembers where each came from."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from providers.language.normalize import fold
from providers.language.numerals import DIGITS

PAUSE = ","  # stands for any run of punctuation

_HAN = "\u3007\u3400-\u9fff\U00020000-\U0003ffff"
_LETTERS = rf"[^\W0-9_{_HAN}]+"
_TOKEN = re.compile(
    rf"(?P<number>(?:(?<![0-9a-z.])|(?=[0-9]))(?:{DIGITS.pattern}))"
    rf"|(?P<word>{_LETTERS}(?:'{_LETTERS})?|[{_HAN}])"
    r"|(?P<space>[\s_]+|(?<=[a-z])-(?=[a-z])|(?<=[0-9])-(?=[a-z]))"
    r"|(?P<mark>.)",
    re.DOTALL,
)
_ORDINALS = "一二三四五六七八九十"
_LIST_NUMBER = re.compile(
    r"(?:^|(?<=[\s,;:.。]))(?:(?:step ?|步骤|第)([0-9]{1,3})步?"
    rf"|\(?([0-9]{{1,3}}|[{_ORDINALS}])(?:[)、:]|\.(?![0-9])))"
)
_SAME = {"’": "'", "‘": "'", "−": "-", "×": " x ", "\r": "\n", "\u2028": "\n"}
_SAME |= {"著": "着"}  # as in 接著; simplified text has both, so folding leaves it
_SAME |= dict.fromkeys("①②③④⑤⑥⑦⑧⑨⑩", PAUSE)
_MEANINGFUL = {"(": "⟨", ")": "⟩", "+": PAUSE, "→": PAUSE} | {mark: mark for mark in "<>=≥≤≠%°/"}


class Tokens:
    """English words, single Chinese characters, numbers in digits, symbols and pauses."""

    def __init__(self, text: str) -> None:
        self.words: list[str] = []
        self.line_starts: set[int] = set()
        self._text = text
        self._spans: list[tuple[int, int]] = []
        # Character by character, so that a refusal can quote the operator's own spelling.
        pieces = [_fold_character(character) for character in text]
        origins = [index for index, piece in enumerate(pieces) for _ in piece]
        folded = _without_list_numbers("".join(pieces))
        folded = folded.replace("->", ",,").replace("=>", ",,").replace("!=", "≠ ")
        for match in _TOKEN.finditer(folded):
            if match.lastgroup == "space":
                if "\n" in match[0]:
                    self.line_starts.add(len(self.words))
                continue
            is_mark = match.lastgroup == "mark"
            word = _MEANINGFUL.get(match[0], PAUSE) if is_mark else match[0].replace("'", "")
            if word != PAUSE or self.words[-1:] != [PAUSE]:
                self.words.append(word)
                self._spans.append((origins[match.start()], origins[match.end() - 1] + 1))

    def written(self, start: int, end: int) -> str:
        """The text of these tokens as it was typed, on one line."""
        written = self._text[self._spans[start][0] : self._spans[end - 1][1]]
        return " ".join(written.encode(errors="replace").decode().split())


def literal(phrase: str) -> str:
    """A pattern that matches this phrase and nothing else."""
    return " ".join(Tokens(phrase).words).strip(f"{PAUSE} ")


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    if unicodedata.category(character) == "Cf":
        return ""
    return _SAME.get(character) or fold(character)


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
