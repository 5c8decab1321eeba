"""Finds the words that stand for someone in Chinese narration."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cache

from providers.language.characters.chinese_names import gender_of, letters
from providers.language.characters.lexicon import Being, Gender, lexicon
from providers.language.characters.mentions import Mention

_PRONOUNS: dict[str, Gender | None] = {
    "他": "male",
    "她": "female",
    "它": None,
    "牠": None,
    "佢": None,
    "伊": "female",
}
_PLURAL = ("们", "哋", "俩")
_NEW = re.compile(r"一[个只位头条群名匹][^,]{0,10}$")
_POINTED_AT = re.compile("[那这嗰呢][个位]?[小老]?$")
_WHICH_PEOPLE = re.compile("(?:[那这嗰一两三几每]个|[那这一有]些|[很许好]多|所有|[那这])$")
_ONE_PERSON = ("那", "这", "那个", "这个", "嗰个", "一个")
_SEVERAL = re.compile(
    r"(?:[两三四五六七八九十几][个只位头条名匹]|一[群些]|[很许好]多|其他)(?:\w{0,6}的)?\w?$"
)


@cache
def _words_by_start() -> dict[str, list[str]]:
    """By their first character, and the longest first."""
    beings, lists = lexicon("zh")
    words: dict[str, list[str]] = {one: [] for one in (*_PRONOUNS, "我", "人")}
    for word in sorted((*beings, *lists["look_alikes"]), key=len, reverse=True):
        words.setdefault(word[0], []).append(word)
    return words


class NounFinder:
    """Takes the longest word at each place, so that 马上 holds no horse."""

    def __init__(self, text: str, names: Collection[str]) -> None:
        self._text = text
        self._beings, self._lists = lexicon("zh")
        longest_first = sorted(names, key=lambda name: (-len(name), name))
        found = re.finditer("|".join(map(re.escape, longest_first)), text) if names else ()
        self._names = {one.start(): one[0] for one in found}

    def mentions(self) -> Iterator[Mention]:
        text, reached = self._text, 0
        firsts = _words_by_start()
        starts = {*self._names, *(at for at, one in enumerate(text) if one in firsts)}
        for start in sorted(starts):
            if start < reached:
                continue
            word = self._word_at(start)
            if word in self._lists["look_alikes"] and start not in self._names:
                reached = start + len(word)
            elif mention := (
                self._noun(start, reached) if word or start in self._names else self._pronoun(start)
            ):
                reached = mention.end
                yield mention

    def _word_at(self, at: int) -> str:
        text = self._text
        for word in _words_by_start().get(text[at : at + 1], ()):
            if text.startswith(word, at):
                return word
        return ""

    def _pronoun(self, start: int) -> Mention | None:
        word, is_plural = self._text[start], self._text.startswith(_PLURAL, start + 1)
        end = start + 1 + is_plural
        if word == "我":
            return Mention(start, end, "self", "我")
        if word == "人" and (which := _WHICH_PEOPLE.search(self._text, max(start - 3, 0), start)):
            is_one, is_known = which[0] in _ONE_PERSON, which[0][0] in "那这嗰"
            mention = Mention(which.start(), end, "noun", "人" if is_one else "人们")
            mention.is_plural, mention.is_general = not is_one, is_one and is_known
            return mention
        if word not in _PRONOUNS:
            return None
        gender = None if is_plural else _PRONOUNS[word]
        return Mention(
            start, end, "pronoun", gender=gender, is_plural=is_plural, is_animal=word in "它牠"
        )

    def _noun(self, start: int, reached: int) -> Mention | None:
        """A name, a being, or several in a row, as in 兔妈妈 and 王老师."""
        text, name = self._text, self._names.get(start, "")
        if len(name) < len(self._word_at(start)):
            name = ""
        end, words = start + len(name), list[Being]()
        while len(words) < 2 and (word := self._word_at(end)) in self._beings:
            goes_on = word in self._lists["titles"] if name else not words or words[0].is_animal
            if not goes_on or (words and self._beings[word].is_animal):
                break
            words.append(self._beings[word])
            end += len(word)
        if end == start:
            return None
        mention = Mention(start, end, "name" if name else "noun", name)
        mention.likely_gender = gender_of(name) if name else None
        mention.key += "".join(one.word for one in words)
        if words:
            last, is_pointed_at = (
                words[-1],
                bool(_POINTED_AT.search(text, max(start - 3, 0), start)),
            )
            mention.gender, mention.is_animal = last.gender, words[0].is_animal
            mention.is_plural, mention.is_general = (
                last.is_plural,
                last.is_general
                and not name
                and (is_pointed_at or start == 0 or not text[start - 1].isalpha()),
            )
        if not name:
            while mention.start > max(reached, start - 2) and text[mention.start - 1] in letters(
                "marks"
            ):
                mention.start -= 1
            mention.mark = text[mention.start : start]
            surname = text[start - 1] if start > reached else ""
            if surname in letters("surnames") and mention.key in self._lists["titles"]:
                mention.start, mention.mark = start - 1, surname
        if text.startswith(_PLURAL, end):
            mention.end, mention.is_plural, mention.is_general = end + 1, True, False
            mention.key += "" if words and words[-1].is_plural else "们"
        elif not name and _SEVERAL.search(text, max(start - 10, reached), start):
            mention.is_plural, mention.is_general = True, False
            mention.key += "" if words[-1].is_plural else "们"
        mention.is_new = bool(_NEW.search(text, max(start - 12, reached), start))
        return mention
