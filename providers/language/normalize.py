"""One spelling for text that people write in several ways."""

from __future__ import annotations

import unicodedata
from functools import cache

from opencc import OpenCC

# Chinese characters, and kana, which are also written without spaces. For use inside [].
HAN = "\u3005\u3007\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"

_MARKS = tuple((mark, unicodedata.normalize("NFKC", mark)) for mark in "，！？：；（）…")


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")


def plain_character(character: str) -> str:
    """The first step of folding, which keeps case and script: NFKC, and nothing if invisible."""
    invisible = unicodedata.category(character) == "Cf"
    return "" if invisible else unicodedata.normalize("NFKC", character)


def fold(text: str) -> str:
    """NFKC, lower case and simplified characters."""
    # NFKC is slow over a text that it must change at all, and these are the usual cause.
    for wide, narrow in _MARKS:
        text = text.replace(wide, narrow)
    folded = unicodedata.normalize("NFKC", text).lower()
    if folded.isascii():
        return folded
    # OpenCC refuses a lone surrogate and stops at a NUL.
    folded = folded.encode(errors="replace").decode().replace("\0", " ")
    return str(_simplifier().convert(folded))
