"""What both languages' readers find in narration: who is mentioned, and as what."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from providers.language.characters.lexicon import Gender

# Stands in for each character of a line, so that positions stay as they are.
SPOKEN = "\x01"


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
