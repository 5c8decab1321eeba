"""Finds a character by any of its names, and gives each character a voice."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count, filterfalse

from providers.language.characters.lexicon import Gender, lexicon
from providers.language.normalize import fold, plain_character
from services.model import Message, Refusal
from services.model.characters import Character

_ARTICLE = re.compile(r"^(?:(?:the|an?) |[一那这][个只位头条匹])(?=.)")
_NO_PART_OF_A_NAME = re.compile(r"[\s._'’\"“”·-]+")
_HAN_MARKS = re.compile("^[小老大](?=.)")


@lru_cache(maxsize=1024)
@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """The same for "The Fox" and "fox", and for 烏鴉 and 乌鸦."""
    plain = fold("".join(map(plain_character, name)))
    return _ARTICLE.sub("", _NO_PART_OF_A_NAME.sub(" ", plain).strip()) or plain


def _kind(key: str) -> str:
    """What is left of a name without "little" or 小, as the first of its synonyms."""
    language = lexicon("en" if key.isascii() else "zh")
    word = key.rpartition(" ")[2] if key.isascii() else key
    being = language.beings.get(word) or language.beings.get(_HAN_MARKS.sub("", word))
    return being.word if being else word


class Names:
    """A story's characters, by name."""

    def __init__(self, characters: Sequence[Character]) -> None:
        self.characters = characters
        aliases = {name_key(alias): one for one in reversed(characters) for alias in one.aliases}
        self._exact = aliases | {name_key(one.name): one for one in characters}

    def find(self, name: str) -> Character | None:
        """ "monk" finds the old monk, and 兔子 finds 小兔, if only one is of that kind."""
        key = name_key(name)
        if key in self._exact:
            return self._exact[key]
        words = set(key.split())
        alike = {
            one.name: one
            for known, one in self._exact.items()
            if words < set(known.split())
            or (_kind(known) == _kind(key) and (" " not in known or " " not in key))
        }
        return next(iter(alike.values())) if len(alike) == 1 else None

    def require(self, name: str) -> Character:
        if character := self.find(name):
            return character
        names = [one.name for one in self.characters]
        found = (
            Message("plans.characters", names=names) if names else Message("plans.no_characters")
        )
        shown = name[:100].encode(errors="replace").decode()
        refusal = Refusal(
            "unknown_character", Message("plans.unknown_character", name=repr(shown), found=found)
        )
        refusal.extra["characters"] = names
        raise refusal


def free_voice(taken: Iterable[int | None], gender: Gender | None = None) -> int:
    """Odd voices are higher than the narrator's, and even ones lower."""
    used = set(taken)
    voices = count(1) if gender is None else count(1 if gender == "female" else 2, 2)
    return next(filterfalse(used.__contains__, voices))
