"""Gives codes to the English of the parts that know nothing of the service.

Agents that are already on boards, providers and pydantic say only English. Their sentences stand
in areas of their own, and a text is matched against those. What matches none is quoted.
"""

from __future__ import annotations

import re
from functools import cache
from typing import Literal

from services.model.messages import Message, outside, templates

Speaker = Literal["agent", "providers", "pydantic"]

_LONGEST = 1_000  # characters
_DEEPEST = 6
_PARAM = re.compile(r"\{(\w+)\}")
_NUMBER = r"-?\d[\d.,e+-]*"
_NUMBERS = ("count", "limit", "number", "seconds", "status", "step")
_WORDS = ("name", "other", "provider", "setting")


def heard(text: str, speaker: Speaker, depth: int = 0) -> Message:
    """A param named `cause` or `rest` is a sentence of the same speaker, and `said` a quotation."""
    if isinstance(text, Message):
        return text
    for code, pattern in _patterns(speaker) if len(text) <= _LONGEST and depth < _DEEPEST else ():
        if match := pattern.fullmatch(text):
            params: dict[str, object] = {}
            for name, words in match.groupdict().items():
                if name in ("cause", "rest"):
                    params[name] = heard(words, speaker, depth + 1)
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
        fits = _NUMBER if name in _NUMBERS else r"[^\s:;]+" if name in _WORDS else ".+?"
        pieces.append(f"(?P={name})" if name in parts[1:at:2] else f"(?P<{name}>{fits})")
        pieces.append(re.escape(parts[at + 1]))
    return re.compile("".join(pieces), re.DOTALL)
