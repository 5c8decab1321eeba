"""Makes a user's text safe to quote, and small enough for a board's model."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

# Every chat template's control tokens are written in angle or square brackets.
_BRACKETS = str.maketrans("<>[]", "‹›()")
_CONSONANT = "[b-df-hj-np-tv-xz]"
# About one token each: a syllable, or any other character.
_PIECE = re.compile(
    rf" ?(?:[A-Z]?{_CONSONANT}{{0,2}}[aeiouy]{{1,2}}{_CONSONANT}{{0,2}}|[A-Za-z])|.", re.DOTALL
)
_GAP = " … "


def safe_to_quote(text: str) -> str:
    """One line, so that it cannot pose as a field, without control or invisible characters."""
    words = (
        word if word.isprintable() else "".join(filter(_is_visible, word)) for word in text.split()
    )
    return " ".join(filter(None, words)).translate(_BRACKETS)


def _is_visible(character: str) -> bool:
    return not unicodedata.category(character).startswith("C")


@lru_cache(maxsize=16_384)
def _piece_tokens(piece: str) -> int:
    if piece.isascii():
        # Rare letters mark names, pinyin and noise, which split into more tokens.
        return 1 + sum(map(piece.count, "jqxz"))
    # Qwen has one token for each everyday Chinese character; at worst, a byte is a token.
    if piece in "，。、！？：；“”‘’…—（）《》「」":
        return 1
    if "一" <= piece <= "鿿":
        return 1 if piece.encode("gb2312", "ignore") else 2
    return len(piece.encode())


def estimate_tokens(text: str) -> int:
    """On the high side for Qwen's tokenizer. A server that disagrees gets a shorter prompt."""
    return sum(map(_piece_tokens, _PIECE.findall(text)))


def shorten(text: str, tokens: int) -> str:
    """Keeps the start and the end: who and where, and how it turns out."""
    pieces = _PIECE.findall(text)
    costs = list(map(_piece_tokens, pieces))
    if sum(costs) <= tokens:
        return text
    half = (tokens - estimate_tokens(_GAP)) // 2
    if half <= 0:
        return ""
    head = "".join(pieces[: bisect_right(list(accumulate(costs)), half)])
    tail = "".join(pieces[len(pieces) - bisect_right(list(accumulate(costs[::-1])), half) :])
    # Half a word misleads more than a missing one.
    head = re.sub(r" [A-Za-z]*$", "", head)
    tail = re.sub(r"^[A-Za-z]* ", "", tail)
    return head + _GAP + tail


def shorten_together(texts: Sequence[str], tokens: int) -> list[str]:
    """Cuts the longest first, so that short texts stay whole."""
    for done, cost in enumerate(sorted(map(estimate_tokens, texts))):
        share = tokens // (len(texts) - done)
        if cost > share:
            return [shorten(text, share) for text in texts]
        tokens -= cost
    return list(texts)
