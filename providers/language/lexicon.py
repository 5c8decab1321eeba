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

_LAYERS: tuple[Layer, ...] = ("actions", "feelings", "grammar")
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


@cache
def concepts() -> Mapping[str, Concept]:
    return {name: Concept(**one) for name, one in tomli.loads(_read("concepts.toml")).items()}


@cache
def lexicon() -> Phrases:
    phrases = Phrases()
    for language, entry, sense in entries():
        if language == "zh" and WORD_OR_NUMBER.search(entry):
            # Slang such as yyds, which has no inflections.
            written, keys, _ = lexicon_tokens(entry)
            phrases.add(keys, sense, written=" ".join(written))
        elif language == "zh":
            phrases.add(entry, sense)
        else:
            words = entry.removeprefix("=").split()
            keys = [key_of(word) if word.isalpha() else word for word in words]
            phrases.add(keys, sense, written=" ".join(words) if entry[0] == "=" else None)
    return phrases


def entries() -> Iterator[tuple[str, str, Sense]]:
    """Each entry with its language, once for each way to make its choices."""
    for (language, separator), layer in product(_SEPARATORS.items(), _LAYERS):
        for topic, lists in tomli.loads(_read(f"{language}/{layer}.toml")).items():
            for role, text in lists.items():
                sense = Sense(layer, topic, role)
                for entry in separator.split(text.strip()):
                    if "(" in entry:
                        for parts in product(*(part.split("|") for part in _CHOICE.split(entry))):
                            yield language, "".join(parts), sense
                    elif entry:
                        yield language, entry, sense


@cache
def lexicon_digest() -> str:
    names = [f"{language}/{layer}.toml" for language, layer in product(_SEPARATORS, _LAYERS)]
    text = "".join(map(_read, ["concepts.toml", "en/forms.toml", *names]))
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _read(name: str) -> str:
    return (resources.files("providers.language") / "lexicons" / name).read_text("utf-8")
