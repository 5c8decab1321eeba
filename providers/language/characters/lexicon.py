"""The word lists that tell who acts."""

from __future__ import annotations

from functools import cache
from importlib import resources
from typing import Literal, NamedTuple

import tomli

Gender = Literal["male", "female"]


class Being(NamedTuple):
    """A word for a person or an animal."""

    word: str  # the first of its synonyms
    gender: Gender | None = None
    is_animal: bool = False
    is_plural: bool = False
    is_general: bool = False  # as "the boy", which may be someone who has a name


class Lexicon(NamedTuple):
    """One language's lists."""

    beings: dict[str, Being]
    words: dict[str, frozenset[str]]  # by the name of their list


@cache
def lexicon(language: Literal["en", "zh"]) -> Lexicon:
    file = resources.files("providers.language.characters") / f"{language}.toml"
    lists = tomli.loads(file.read_text("utf-8"))
    general = lists["beings"].pop("general").split()
    beings: dict[str, Being] = {}
    for kind, entries in lists["beings"].items():
        gender = kind if kind in ("male", "female") else None
        for synonyms in (entry.split("=") for entry in entries.split()):
            word = synonyms[0]
            being = Being(word, gender, kind == "animals", kind == "plural", word in general)
            beings |= dict.fromkeys(synonyms, being)
    return Lexicon(beings, {name: frozenset(one.split()) for name, one in lists["words"].items()})
