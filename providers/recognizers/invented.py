"""Knows the words that Whisper writes for silence and noise, which it learnt from subtitles."""

from __future__ import annotations

import re

from providers.language.normalize import fold
from providers.recognizers.base import Hints

_DESCRIPTION = re.compile(r"\[[^\]]*\]|\([^)]*\)|（[^）]*）|【[^】]*】|\*[^*]*\*|[♪♫]")
_CREDITS = re.compile(
    r"^you$|thanks?(you)?(somuch)?forwatching|subtitles?by|(please|likeand)subscribe|amaraorg"
    r"|字幕(由|by|组|制作|志愿者|提供)|(谢谢|感谢)(大家|您)?的?(观看|收看)|点赞订阅|请订阅"
)
# Nobody says this much of the hints in their own order.
_RECITED_LETTERS = 24


def without_inventions(text: str, hints: Hints) -> str:
    text = " ".join(_DESCRIPTION.sub(" ", text).split())
    letters = _letters(text)
    is_recited = len(letters.encode()) >= _RECITED_LETTERS and any(
        letters in _letters(one) for one in hints
    )
    return "" if not letters or is_recited or _CREDITS.search(letters) else text


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
