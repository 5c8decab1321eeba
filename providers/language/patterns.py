"""Finds the Chinese constructions that lexicons/zh/patterns.toml describes."""

from __future__ import annotations

import re
from functools import cache, cached_property
from importlib import resources
from typing import Any

import tomli

from providers.language.phrases import Found, Layer, Sense

_PART = re.compile(r"<([a-z]+)>")
_CHINESE = re.compile("[^\0-\u33ff]")
_INNERMOST_GROUP = re.compile(r"\(\?[^()]*\)")
_GROUP_IN_DOUBT = re.compile(r"\(\?|\)[?*{]")
# A class or a character, and the mark that makes it optional.
_ATOM = re.compile(r"(?:\[([^\]]*)\]|(.))([?*]|\{[0,])?")


class Pattern:
    """A line of the file. It is compiled and tried only for a text that has its characters."""

    def __init__(self, source: str, sense: Sense) -> None:
        self.sense = sense
        self._source = source
        self._branches = _needed_characters(source)

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def may_match(self, characters: set[str]) -> bool:
        for needs in self._branches:  # noqa: SIM110, a generator here takes twice the time
            if not any(map(characters.isdisjoint, needs)):
                return True
        return False


def _needed_characters(source: str) -> list[list[frozenset[str]]]:
    """For each alternative, some sets of which a match holds one character each."""
    removed = 1
    while removed:
        source, removed = _INNERMOST_GROUP.subn(".", source)
    if _GROUP_IN_DOUBT.search(source):
        return [[]]
    return [
        [
            frozenset(choices + single)
            for choices, single, optional in _ATOM.findall(branch)
            if not optional and not any(map(str.isascii, choices + single))
        ]
        for branch in source.split("|")
    ]


def find_patterns(written: list[str], layer: Layer) -> list[Found]:
    """Among these tokens. A text without Chinese compiles no pattern."""
    text = "".join(written)
    if not _CHINESE.search(text):
        return []
    if len(text) != len(written):  # one character for each token, so that positions agree
        text = "".join(token[0] for token in written)
    characters = set(text)
    return [
        (match.start(1), match.end(1), match.end(1), (pattern.sense,))
        for register in ("", *(name for name, signs in _signs() if signs.search(text)))
        for pattern in _patterns(register, layer)
        if pattern.may_match(characters)
        for match in pattern.compiled.finditer(text)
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
def _patterns(register: str, layer: Layer) -> list[Pattern]:
    """Without a register, those that hold for any text."""
    tables, parts = _tables()[register] if register else _tables(), _tables()["parts"]
    return [
        Pattern(_PART.sub(lambda part: parts[part[1]], line), Sense(layer, topic, role))
        for topic, lists in tables.get(layer, {}).items()
        for role, lines in lists.items()
        for line in lines.split()
    ]
