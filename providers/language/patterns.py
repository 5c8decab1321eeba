"""Finds the Chinese constructions that lexicons/zh/patterns.toml describes."""

from __future__ import annotations

import re
from functools import cache
from importlib import resources
from typing import Any

import tomli

from providers.language.phrases import Found, Layer, Sense

_PART = re.compile(r"<([a-z]+)>")
_CHINESE = re.compile("[^\0-\u33ff]")


def find_patterns(written: list[str], layer: Layer) -> list[Found]:
    """Among these tokens. A text without Chinese compiles no pattern."""
    text = "".join(written)
    if not _CHINESE.search(text):
        return []
    if len(text) != len(written):  # one character for each token, so that positions agree
        text = "".join(token[0] for token in written)
    return [
        (match.start(1), match.end(1), match.end(1), (sense,))
        for register in ("", *(name for name, signs in _signs() if signs.search(text)))
        for pattern, sense in _patterns(register, layer)
        for match in pattern.finditer(text)
    ]


@cache
def _tables() -> dict[str, Any]:
    file = resources.files("providers.language") / "lexicons" / "zh" / "patterns.toml"
    return tomli.loads(file.read_text("utf-8"))


@cache
def _signs() -> list[tuple[str, re.Pattern[str]]]:
    """Each register, such as Cantonese, and what tells a text that is written in it."""
    return [(name, re.compile(one["signs"])) for name, one in _tables().items() if "signs" in one]


@cache
def _patterns(register: str, layer: Layer) -> list[tuple[re.Pattern[str], Sense]]:
    """Without a register, those that hold for any text."""
    tables, parts = _tables()[register] if register else _tables(), _tables()["parts"]
    return [
        (re.compile(_PART.sub(lambda part: parts[part[1]], line)), Sense(layer, topic, role))
        for topic, lists in tables.get(layer, {}).items()
        for role, lines in lists.items()
        for line in lines.split()
    ]
