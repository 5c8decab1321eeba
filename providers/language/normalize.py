"""One spelling for text that people write in several ways."""

from __future__ import annotations

import unicodedata
from functools import cache

from opencc import OpenCC

_MARKS = tuple((mark, unicodedata.normalize("NFKC", mark)) for mark in "，！？：；（）…")


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")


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
