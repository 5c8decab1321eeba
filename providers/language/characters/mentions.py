"""What both languages' readers find in narration: who is mentioned, and as what."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from providers.language.characters.lexicon import Gender

# Stands in for each character of a line, so that positions stay as they are.
SPOKEN = "\x01"
_PAUSE = re.compile(r"[^\w ]+")
_ENDS = re.compile('[.!?;:。！？；："“”「」]')


@dataclass(eq=False, slots=True)
class Mention:
    """A name, a noun or a pronoun that stands for someone."""

    start: int
    end: int
    kind: Literal["name", "noun", "pronoun", "self"]  # `self` is the "I" who tells the story
    key: str = ""  # the same wherever the words mean the same: a name, or a noun's head
    mark: str = ""  # tells two of a kind apart, as "old" does
    gender: Gender | None = None
    likely_gender: Gender | None = None  # as most who have this name
    is_plural: bool = False
    is_animal: bool = False  # for a pronoun: it is "it"
    is_general: bool = False  # a noun that may stand for someone known by another word
    is_new: bool = False  # it comes with "a"
    # A `subject` leads its sentence, and an `inner` one a part: the crow in "he saw a crow fly".
    # A `predicate` is nobody: "she was a doctor", "no bird came".
    part: Literal["subject", "inner", "object", "owner", "predicate"] = "object"
    is_other: bool = False  # not whoever acted last: "the other"
    is_reply: bool = False  # not whoever spoke last: "he replied"
    is_addressed: bool = False  # someone speaks to it
    is_listener: bool = False  # it hears the line before it
    is_place: bool = False  # a name that stands where a place's would
    title: str = ""  # a noun that means the same one: the "king" of "King Midas"
    same_as: Mention | None = None  # as in "a girl called Mia"
    owner: Mention | None = None  # the "her" of "her mother"
    partners: Sequence[Mention] = ()  # the rest of "Tom, Ann and the dog"


@dataclass
class Narration:
    """A text outside its lines."""

    mentions: list[Mention] = field(default_factory=list)  # in order
    # From each position on, what is done is done by this one. Of two at one, the later counts.
    doers: list[tuple[int, Mention]] = field(default_factory=list)
    speech_verbs: list[int] = field(default_factory=list)  # their positions, in order


def objects_of_pronouns(text: str, mentions: Sequence[Mention]) -> dict[Mention, str]:
    """The key that each cannot mean: Tom's, in "he bowed to Tom" and "he saw that Tom bowed"."""
    return {
        one: later.key
        for one, later in pairwise(mentions)
        if one.kind == "pronoun"
        and later.key
        and one.part == "subject"
        and later.part in ("object", "inner")
        and not _PAUSE.search(text, one.end, later.start)
    }


def genders_shown(text: str, mentions: Sequence[Mention]) -> dict[str, list[Gender]]:
    """By key, what each sentence such as "the fox licked her paw" says, wherever it stands."""
    shown: dict[str, list[Gender]] = defaultdict(list)
    for one, later in pairwise(mentions):
        if later.gender and later.kind == "pronoun" and one.part in ("subject", "inner"):
            is_own = later.part in ("subject", "owner") and not (one.owner or one.partners)
            if is_own and one.key and not _ENDS.search(text, one.end, later.start):
                shown[one.key].append(later.gender)
    return shown


def keys_beside(text: str, mentions: Sequence[Mention], key: str) -> set[str]:
    """Those that one sentence names next to this one, and which therefore are others."""
    return {
        one.key if later.key == key else later.key
        for one, later in pairwise(one for one in mentions if one.key)
        if key in (one.key, later.key)
        and later.part != "predicate"
        and not (later.same_as or _ENDS.search(text, one.end, later.start))
    }
