"""Gives codes to the English of the parts that know nothing of the service.

Agents that are already on boards, providers and pydantic say only English. Their sentences stand
in areas of their own, and a text is matched against those. What matches none is quoted.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import Literal

from services.model.messages import Message, outside, templates

Speaker = Literal["agent", "providers", "pydantic"]

_LONGEST = 1_000  # characters
_DEEPEST = 12
_PARAM = re.compile(r"\{(\w+)\}")
# What a param of each name may hold. Any other holds any text.
_FITS = {
    **dict.fromkeys(("count", "limit", "seconds", "status", "step"), r"-?\d[\d.,e+-]*"),
    **dict.fromkeys(("name", "provider", "setting", "thing"), r"[^\s:;,]+"),
    "address": r"\S+",
    "reading": "[^,;]+",
}


def heard(text: str, speaker: Speaker) -> Message:
    """A param named `cause` or `rest` is a sentence of the same speaker, and `said` a quotation."""
    if isinstance(text, Message):
        return text
    return _matched(text, speaker, 0) if len(text) <= _LONGEST else outside(text)


@lru_cache(maxsize=1024)  # A history is read again and again.
def _matched(text: str, speaker: Speaker, depth: int) -> Message:
    for code, pattern in _patterns(speaker) if depth < _DEEPEST else ():
        if match := pattern.fullmatch(text):
            params: dict[str, object] = {}
            for name, words in match.groupdict().items():
                if name in ("cause", "rest"):
                    params[name] = _matched(words, speaker, depth + 1)
                else:
                    params[name] = outside(words) if name == "said" else words
            return Message(code, **params)
    return outside(text)


@cache
def _patterns(speaker: Speaker) -> list[tuple[str, re.Pattern[str]]]:
    """In the order of the area's file: the first that fits counts."""
    return [(code, _pattern(entry["en"])) for code, entry in templates(speaker).items()]


def _pattern(template: str) -> re.Pattern[str]:
    parts = _PARAM.split(template)
    pieces = [re.escape(parts[0])]
    for at in range(1, len(parts), 2):
        name = parts[at]
        fits = _FITS.get(name, ".+?")
        pieces.append(f"(?P={name})" if name in parts[1:at:2] else f"(?P<{name}>{fits})")
        pieces.append(re.escape(parts[at + 1]))
    return re.compile("".join(pieces), re.DOTALL)
