"""Finds the Chinese constructions that lexicons/zh/patterns.toml describes."""

from __future__ import annotations

import re
from functools import cache
from importlib import resources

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
        for pattern, sense in _patterns(layer)
        for match in pattern.finditer(text)
    ]


@cache
def _patterns(layer: Layer) -> list[tuple[re.Pattern[str], Sense]]:
    file = resources.files("providers.language") / "lexicons" / "zh" / "patterns.toml"
    tables = tomli.loads(file.read_text("utf-8"))
    parts = tables["parts"]
    return [
        (re.compile(_PART.sub(lambda part: parts[part[1]], line)), Sense(layer, topic, role))
        for topic, lists in tables[layer].items()
        for role, lines in lists.items()
        for line in lines.split()
    ]
