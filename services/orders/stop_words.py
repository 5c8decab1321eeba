"""Turns a text into its shape: one letter for the part that each word can play in a cry to stop."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

import tomli

from providers.language.normalize import fold
from providers.language.prepared import prepared

# The letter for each list of stop_words.toml.
_LETTERS = {
    "cry": "S",
    "peril": "DS",
    "cease": "C",
    "weak_cry": "W",
    "alarm": "A",
    "warning": "AD",
    "correction": "R",
    "filler": "f",
    "you": "Y",
    "danger": "D",
    "order": "O",
    "later": "L",
    "place": "P",
    "amount": "9",
    "then": "T",
    "and": "&",
    "negation": "N",
    "lead_in": "I",
    "modal": "M",
    "character": "H",
    "speech": "V",
    "narration": "E",
    "other": "X",
}
# Words in no list: x is an English word, g one in -ing, e one in -ed, and z a Chinese character.
# Right before a stop word, s is an English word that may be a plural.
# Punctuation is a comma, except for these.
_MARKS = {"!": "!"} | dict.fromkeys("\"'“”‘’「」『』«»《》", '"')

# Of more words than twice this, the middle ones are left out, since each costs time.
_END_WORDS = 70

_HAN = "\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_HAN}]|[0-9]+|[,.;:]+|[^\W0-9_{_HAN}]+|[^\w \t]")
_UNSEEN = re.compile(r"(?<=[a-z])['’`](?=[a-z])|[\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]")
_HYPHEN = re.compile(r"(?<=[a-z])-(?=[a-z])")
_HELD_KEY = re.compile(rf"([^0-9{_HAN}])\1+")
_RUN_TOGETHER = re.compile(r"(stop|wait|no)\1+")
_GLUED = re.compile(r"(?<=[a-z]{2})(?<!non)stop\b|\bstop(?!p|watch|light|over|gap)(?=[a-z]{2})")
_NO_TONES = str.maketrans("īíǐìāáǎàēéěèōóǒòūúǔù", "iiiiaaaaeeeeoooouuuu")
_LIST_NUMBER = re.compile(r"^\W*(?:step ?|第)?1[步.、):]")
# 别转了 asks for an end to whatever the verb is, unless it comforts or says to go on.
_NO_MORE = re.compile(
    rf"(?<![特告分区性离类个级识辨差道送比])(?:别|(?<!要)不要|不许|不准|不用|甭|莫|唔好)再?"
    rf"(?!再|[停忘人的哭怕]|难过|担心|伤心|害怕|客气)(?:[{_HAN}0-9]{{1,9}}?|[a-z ]{{1,30}})[了啦喇]"
)
# With nothing to forbid, as in "No, don't!" and 不要啊, these forbid what the robot is doing.
_PROTESTS = {
    "no",
    "dont",
    "do not",
    "不",
    "别",
    "别 介",
    "不 要",
    "不 行",
    "不 对",
    "不 可 以",
    "不 许",
    "唔 好",
}
_ONLY_PROTESTS = re.compile(r"(?:x|zz)?[NRAf,!]+")
_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")


def shape(text: str) -> str:
    """For one, "Um, Maya, stop!" is "f,x,S!"."""
    words = _words(_NO_MORE.sub(",停住,", _LIST_NUMBER.sub("", fold(text))))
    del words[_END_WORDS:-_END_WORDS]
    letters: list[str] = []
    start, protests = 0, False
    while start < len(words):
        phrase = words[start]
        letter, end = _PHRASES.get(phrase), start + 1
        reach = end
        while phrase in _OPENINGS and reach < len(words):
            phrase, reach = f"{phrase} {words[reach]}", reach + 1
            if phrase in _PHRASES:
                letter, end = _PHRASES[phrase], reach
        if letter in ("S", "C", "W") and letters[-1:] == ["x"] and words[start - 1].endswith("s"):
            letters[-1] = "s"
        letters.append(letter or _unlisted(words[start]))
        protests |= letter in ("N", "R") and " ".join(words[start:end]) in _PROTESTS
        start = end
    found = "".join(letters)
    return "S" if protests and _ONLY_PROTESTS.fullmatch(found) else found


def _words(folded: str) -> list[str]:
    folded = _GLUED.sub(" stop ", folded.translate(_NO_TONES))
    plain = _HELD_KEY.sub(r"\1", _HYPHEN.sub(" ", _UNSEEN.sub("", folded)))
    return _TOKEN.findall(_RUN_TOGETHER.sub(r"\1 \1", plain))


def _unlisted(word: str) -> str:
    if "\u3400" <= word <= "\u9fff":
        return "z"
    if word.isdigit():
        return "9"
    if not word.isalpha():
        return _MARKS.get(word, ",")
    if len(word) > 4 and word.endswith(("ing", "ed")):
        return "g" if word.endswith("ing") else "e"
    return "x"


def _spelled_out(pattern: str) -> Iterator[str]:
    choice = _CHOICE.search(pattern)
    if not choice:
        yield pattern
        return
    for option in (choice[1] or f"{choice[2]}|").split("|"):
        yield from _spelled_out(f"{pattern[: choice.start()]} {option} {pattern[choice.end() :]}")


def _alternatives(line: str) -> list[str]:
    """Cuts at each bar that is outside brackets."""
    found, depth = [""], 0
    for character in line:
        depth += (character in "([") - (character in ")]")
        if character == "|" and not depth:
            found.append("")
        else:
            found[-1] += character
    return found


def _load() -> dict[str, str]:
    lists = tomli.loads((resources.files(__package__) / "stop_words.toml").read_text("utf-8"))
    phrases: dict[str, str] = {}
    for name, lines in lists.items():
        for pattern in _alternatives("|".join(lines)):
            for phrase in _spelled_out(pattern):
                phrases.setdefault(" ".join(_words(phrase)), _LETTERS[name])
    return phrases


# Loaded on import, so that the first stop waits for nothing.
_PHRASES = prepared("stop_words", Path(__file__).parent, _load)
_OPENINGS = {one[:at] for one in _PHRASES for at, space in enumerate(one) if space == " "}
