"""Loads the word lists under lexicons/, whose notation concepts.toml explains."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import product

import tomli

from providers.language.phrases import Layer, Phrases, Sense
from providers.language.words import WORD_OR_NUMBER, key_of, lexicon_tokens

_LAYERS: tuple[Layer, ...] = ("actions", "feelings", "grammar", "speech")
_HINTS = "hints"
_PAUSE, _PAUSE_MARKS = "§", ",.!?;"
_SEPARATORS = {"zh": re.compile(r"\s+"), "en": re.compile(r"\s*[,\n]\s*")}
_CHOICE = re.compile(r"\(([^()]*)\)")


@dataclass(frozen=True)
class Concept:
    """Something that an action can express, such as greeting."""

    meaning: str  # in plain English
    movement: bool = False  # a movement of the body, not a situation
    travel: bool = False  # takes the actor somewhere
    social: bool = False  # is directed at someone
    showpiece: bool = False  # kept for a climax, like a dance
    emotion: str = ""  # for a robot that has no action for it: the feeling to show instead


@cache
def concepts() -> Mapping[str, Concept]:
    return {name: Concept(**one) for name, one in tomli.loads(_read("concepts.toml")).items()}


@cache
def lexicon() -> Phrases:
    return _phrases_of(entries())


@cache
def hint_words() -> Phrases:
    """Apart from the rest, because they are many and few texts need them."""
    return _phrases_of(entries((_HINTS,)))


def _phrases_of(listed: Iterator[tuple[str, str, Sense]]) -> Phrases:
    phrases = Phrases()
    for language, entry, sense in listed:
        if language == "zh" and WORD_OR_NUMBER.search(entry):
            # Slang such as yyds, which has no inflections.
            written, keys, *_ = lexicon_tokens(entry)
            phrases.add(keys, sense, written=" ".join(written))
        elif language == "zh":
            phrases.add(entry, sense)
        else:
            words = entry.removeprefix("=").split()
            keys = [key_of(word) if word.isalpha() else word for word in words]
            phrases.add(keys, sense, written=" ".join(words) if entry[0] == "=" else None)
    return phrases


def entries(files: tuple[str, ...] = _LAYERS) -> Iterator[tuple[str, str, Sense]]:
    """Each entry with its language, once for each way to make its choices."""
    for (language, separator), file in product(_SEPARATORS.items(), files):
        layer = next((one for one in _LAYERS if one == file), "actions")
        for topic, lists in tomli.loads(_read(f"{language}/{file}.toml")).items():
            for role, text in lists.items():
                sense = Sense(layer, topic, role)
                for entry in separator.split(text.strip()):
                    for spelling in _spellings(entry):
                        yield language, spelling, sense


def _spellings(entry: str) -> list[str]:
    spellings = [entry]
    if "(" in entry:
        choices = (part.split("|") for part in _CHOICE.split(entry))
        spellings = list(map("".join, product(*choices)))
    if _PAUSE in entry or "，" in entry:
        return [
            one.replace("，", ",").removesuffix(_PAUSE) + mark
            for one in spellings
            for mark in (_PAUSE_MARKS if one.endswith(_PAUSE) else ("",))
        ]
    return spellings


@cache
def lexicon_digest() -> str:
    names = [f"{language}/{file}.toml" for language in _SEPARATORS for file in (*_LAYERS, _HINTS)]
    text = "".join(map(_read, ["concepts.toml", "en/forms.toml", *names]))
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _read(name: str) -> str:
    return (resources.files("providers.language") / "lexicons" / name).read_text("utf-8")
