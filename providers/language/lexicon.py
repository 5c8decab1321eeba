"""Loads the word lists under lexicons/, whose notation concepts.toml explains."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from itertools import product
from pathlib import Path

import tomli

from providers.language.phrases import Findings, Layer, Phrases, Sense
from providers.language.prepared import prepared
from providers.language.words import WORD_OR_NUMBER, LexiconTokens, key_of, lexicon_tokens

CHANCES_FILE = "chances-1.tsv"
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
    return {name: Concept(**one) for name, one in tomli.loads(read_file("concepts.toml")).items()}


@cache
def lexicon() -> Phrases:
    return _Lexicon("lexicon", _LAYERS)


@cache
def hint_words() -> Phrases:
    """Apart from the rest, because they are many and few texts need them."""
    return _Lexicon("hints", (_HINTS,))


class _Lexicon(Phrases):
    """Adds the entries that start with a word when a text first holds it. Most never are."""

    def __init__(self, name: str, files: tuple[str, ...]) -> None:
        super().__init__()
        self._lists, self._waiting = prepared(name, Path(__file__).parent, lambda: _index(files))

    def find(self, tokens: LexiconTokens) -> Findings:
        for first in self._waiting.keys() & tokens.keys:
            # Built apart and put in whole, since another thread may be reading.
            phrases = Phrases()
            for line in self._waiting.get(first, "").splitlines():
                number, _, entry = line.partition(" ")
                language, sense = self._lists[int(number)]
                keys, written = _keys(language, entry)
                phrases.add(keys, sense, written=written)
            self._root.next.update(phrases._root.next)
            self._waiting.pop(first, None)
        return super().find(tokens)


def _index(files: tuple[str, ...]) -> tuple[list[tuple[str, Sense]], dict[str, str]]:
    """Each list's language and sense; and for each first token, lines of "list-number entry".

    One text for each token loads faster, and takes far less memory, than an object for each entry.
    """
    numbers: dict[tuple[str, Sense], int] = {}
    lines: defaultdict[str, list[str]] = defaultdict(list)
    for language, entry, sense in entries(files):
        if language == "en":
            first = _key(entry.removeprefix("=").split(maxsplit=1)[0])
        else:
            first = _keys(language, entry)[0][0] if entry[0].isascii() else entry[0]
        lines[first].append(f"{numbers.setdefault((language, sense), len(numbers))} {entry}")
    return list(numbers), {first: "\n".join(some) for first, some in lines.items()}


def _keys(language: str, entry: str) -> tuple[Sequence[str], str | None]:
    """An entry's tokens, and its spelling if only that form counts."""
    if language == "en":
        words = entry.removeprefix("=").split()
        return list(map(_key, words)), " ".join(words) if entry[0] == "=" else None
    if WORD_OR_NUMBER.search(entry):  # slang such as yyds, which has no inflections
        written, keys, *_ = lexicon_tokens(entry)
        return keys, " ".join(written)
    return entry, None


def _key(word: str) -> str:
    return key_of(word) if word.isalpha() else word


def entries(files: tuple[str, ...] = _LAYERS) -> Iterator[tuple[str, str, Sense]]:
    """Each entry with its language, once for each way to make its choices."""
    for (language, separator), file in product(_SEPARATORS.items(), files):
        layer: Layer = file if file in _LAYERS else "actions"
        for topic, lists in tomli.loads(read_file(f"{language}/{file}.toml")).items():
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
    names += ["concepts.toml", "en/forms.toml", "zh/patterns.toml", CHANCES_FILE]
    text = "".join(map(read_file, names))
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_file(name: str) -> str:
    return (resources.files("providers.language") / "lexicons" / name).read_text("utf-8")
