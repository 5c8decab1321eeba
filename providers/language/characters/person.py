"""Someone in a story, and the ways in which a text calls them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from providers.language.characters.lexicon import Gender

# The words between two marks, less any greeting.
_PHRASE = re.compile(
    r"(?:(?:o|oh|my|dear|hello|hi) |亲爱的|我的|你好|谢谢你?|再见)*"
    r"([^\W啊呀吖][\w ]*)(?<![啊呀吖 ])"
)


@dataclass(eq=False, slots=True)
class Person:
    """Someone in a story, or several who act as one."""

    names: list[str]  # as written; the first is the best
    first: int  # where it first appears
    gender: Gender | None = None  # as its noun has it
    is_plural: bool = False
    is_animal: bool = False
    is_named: bool = False
    is_teller: bool = False  # the "I" of the story
    mentions: int = 0  # not counting those that might be a place's
    acts: int = 0  # how often it is a subject or a speaker
    likely_gender: Gender | None = None  # by its noun, else by what it has been called
    share: int = 0  # how often the whole story names it
    lean: int = 0  # how much more often it was "he" than "she"

    def call(self, gender: Gender | None, times: int = 1) -> None:
        if gender:
            self.lean += times if gender == "male" else -times
        by_lean: Gender | None = "male" if self.lean > 0 else "female" if self.lean else None
        self.likely_gender = self.gender or by_lean


Group = tuple[Person, ...]


def is_short_form(one: str, other: str) -> bool:
    """Whether the shorter name is the longer's short form. In Chinese that is its end: 曹刿, 刿."""
    short, long = sorted((one, other), key=len)
    if short.isascii():
        return set(short.split()) < set(long.split())
    return long.endswith(short) or short in long.split("·")


def calls_in(line: str) -> list[str]:
    """The words of a line that may name whom it is said to: "Fox, come here", 你好，小熊！"""
    words = _PHRASE.findall(line.casefold())
    return [*words[:2], *words[-1:]]
