"""Numbers as people write them: digits, Chinese numerals and English words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

DIGITS = re.compile(r"-?(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|-?\.[0-9]+")

_LONGEST = 30
_SIGNS = {"minus", "negative", "负"}
_CHINESE_DIGITS = "零〇一二两三四五六七八九"
_CHINESE = frozenset(_CHINESE_DIGITS + "十百千万亿点")
# 三四次 is "three or four times", not thirty-four.
_ROUGH = re.compile(f"^[^点]*[{_CHINESE_DIGITS[2:]}][{_CHINESE_DIGITS}]")
_BELOW_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: value for value, word in enumerate(_BELOW_TWENTY.split())} | {
    word: value * 10 for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}


def read_number(tokens: Sequence[str], start: int = 0) -> tuple[float, int] | None:
    """The number that begins at `start`, and the index after it.

    A token is a folded English word, one Chinese character, or a match of DIGITS.
    """
    ahead = list(tokens[start : start + _LONGEST])
    signed = bool(ahead) and ahead[0] in _SIGNS
    ahead = ahead[signed:]
    found = ahead and (_digits(ahead) or _chinese(ahead) or _english(ahead))
    if not found:
        return None
    value, length = found
    if ahead[length : length + 3] == ["and", "a", "half"]:
        value, length = value + 0.5, length + 3
    return -value if signed else value, start + signed + length


def _digits(tokens: list[str]) -> tuple[float, int] | None:
    if not DIGITS.fullmatch(tokens[0]):
        return None
    value = float(tokens[0].replace(",", ""))
    scale = {**_SCALES, "百": 100, "千": 10**3, "万": 10**4, "亿": 10**8}.get("".join(tokens[1:2]))
    # 千 also opens units, such as 千克.
    return (value * scale, 2) if scale and tokens[1] != "千" else (value, 1)


def _chinese(tokens: list[str]) -> tuple[float, int] | None:
    written = "".join(takewhile(_CHINESE.__contains__, tokens)).rstrip("点")
    if not written or _ROUGH.match(written):
        return None
    import cn2an  # a third of a second to import, which most texts never need

    try:
        return float(cn2an.cn2an(written, "normal")), len(written)
    except (ValueError, KeyError, IndexError):
        return None


def _english(words: list[str]) -> tuple[float, int] | None:
    if words[0] == "a" and "".join(words[1:2]) in _SCALES:
        words = ["one", *words[1:]]
    value, length = _whole(words)
    if words[length : length + 1] == ["point"]:
        decimals = list(takewhile(lambda word: _SMALL.get(word, 10) < 10, words[length + 1 :]))
        if decimals:
            written = "".join(str(_SMALL[word]) for word in decimals)
            return float(f"{value}.{written}"), length + 1 + len(decimals)
    return (float(value), length) if length else None


def _whole(words: list[str]) -> tuple[int, int]:
    total = group = length = 0
    room = 100  # the next small number must be below this: "twenty one", never "one twenty"
    for index, word in enumerate(words):
        if word in _SMALL and _SMALL[word] < room:
            group += _SMALL[word]
            room = 10 if _SMALL[word] >= 20 else 0
        elif word == "hundred" and 0 < group < 100:
            group, room = group * 100, 100
        elif word in _SCALES and word != "hundred" and group:
            total, group, room = total + group * _SCALES[word], 0, 100
        elif word == "and" and index and words[index - 1] in _SCALES:
            continue
        else:
            break
        length = index + 1
    return total + group, length
