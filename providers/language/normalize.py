"""One spelling for text that people write in several ways."""

from __future__ import annotations

import unicodedata
from functools import cache

from opencc import OpenCC


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")


def fold(text: str) -> str:
    """NFKC, lower case and simplified characters."""
    folded = unicodedata.normalize("NFKC", text).lower()
    if folded.isascii():
        return folded
    # OpenCC refuses a lone surrogate and stops at a NUL.
    folded = folded.encode(errors="replace").decode().replace("\0", " ")
    return str(_simplifier().convert(folded))
