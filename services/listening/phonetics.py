"""Words by their sound, so that "Maya", "Maia" and 玛雅 compare as equals."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from pypinyin import lazy_pinyin

from providers.language.normalize import HAN, fold

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:['’][a-z]+)?")
_VOWELS = "aeiou"
# Each leads to one rough spelling, in which c stands for every sound like "ch" and "j".
_PINYIN = (("^[zc]h|^[jqz]", "c"), ("^sh|^x", "s"), ("ng$", "n"), ("ao$", "au"), ("v", "u"))
_ENGLISH = (
    ("^x|sh|z(?!h)|c(?=[eiy])", "s"),
    ("ph", "f"),
    ("x", "ks"),
    ("ck|c(?!h)|q(?=u)|ch(?=[lr])", "k"),
    ("t?ch|zh|[jq]", "c"),
    ("(?<=.)gh|(?<=[^aeiou])h|h$", ""),
    ("(?<=[^aeiou])y(?=[aeo])|ey(?=e)", "ai"),
    ("(?<=..)[aeou]r$", "a"),
    ("ee|ea|ie$|ey$", "i"),
    ("oo", "u"),
    ("ao", "au"),
    ("ng$", "n"),
    ("(?<=[aeiou][^aeiou])e$", ""),
)
_BOTH = (("y", "i"), ("w", "u"), (r"(.)\1+", r"\1"))
_NEIGHBOURS = ("bp", "dt", "gk", "ln", "lr", "mn", "cs", "fv", "bv")


class Word(NamedTuple):
    """An English word or a Chinese character."""

    written: str  # in lower case and simplified characters
    sound: str
    start: int  # its place in the text that `plain` gives
    end: int


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def words_of(text: str) -> list[Word]:
    found = ((fold(one[0]), one.span()) for one in _WORD.finditer(plain(text)))
    return [Word(written, _sound(written), *span) for written, span in found]


def sound_of(words: list[Word]) -> str:
    return re.sub(r"(.)\1+", r"\1", "".join(word.sound for word in words))


def distance(one: str, other: str) -> float:
    """The edits between two sounds. A vowel, or a consonant for its neighbour, counts half."""
    row = [0.0]
    for letter in other:
        row.append(row[-1] + _weight(letter))
    for mine in one:
        before, row = row, [row[0] + _weight(mine)]
        for at, theirs in enumerate(other):
            edits = (before[at + 1] + _weight(mine), row[at] + _weight(theirs))
            row.append(min(before[at] + _swap(mine, theirs), *edits))
    return row[-1]


def _weight(letter: str) -> float:
    return 0.5 if letter in _VOWELS else 1


def _swap(one: str, other: str) -> float:
    pair = {one, other}
    if len(pair) == 1:
        return 0
    return 0.5 if pair <= set(_VOWELS) or pair in map(set, _NEIGHBOURS) else 1


def _sound(written: str) -> str:
    is_chinese = re.match(f"[{HAN}]", written)
    sound = lazy_pinyin(written)[0] if is_chinese else unicodedata.normalize("NFKD", written)
    sound = "".join(filter(str.isalnum, sound))
    for pattern, spelling in (*(_PINYIN if is_chinese else _ENGLISH), *_BOTH):
        sound = re.sub(pattern, spelling, sound)
    return sound
