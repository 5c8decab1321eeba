"""Finds the words that stand for someone in Chinese narration."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from providers.language.characters.chinese_clauses import COUNTERS, letters, patterns
from providers.language.characters.chinese_spelling import gender_of
from providers.language.characters.lexicon import Gender, lexicon
from providers.language.characters.mentions import SPOKEN, Mention

_PRONOUNS: dict[str, Gender | None] = {
    "他": "male",
    "她": "female",
    "它": None,
    "牠": None,
    "佢": None,
    "伊": "female",
}
_POLITE = ("叔叔", "阿姨", "伯伯", "爷爷", "奶奶", "先生", "太太", "小姐")
_PLURAL = ("们", "哋", "俩")
_NEW = re.compile(rf"一[{COUNTERS}]\w{{0,10}}$")
_POINTED_AT = re.compile("[那这嗰呢][个位]?[小老]?$")
_WHICH_PEOPLE = re.compile("(?:[那这嗰一两三几每有]个|[那这一有]些|[很许好]多|所有|[那这]|的)$")
_SOMEONE_SAYS = re.compile(rf"(?<![没所只冇])有人\w{{0,6}}[说问喊叫道话](?:[:,]\s*{SPOKEN}|。)")
_ONE_PERSON = ("那", "这", "那个", "这个", "嗰个", "一个", "有个")
_SEVERAL = re.compile(
    r"(?:(?<!第)[两三四五六七八九十几][个只位头条名匹]|一[群些]|[很许好]多|其他)(?:\w{0,6}的)?\w?$"
)
_COUNTING = frozenset(f"{COUNTERS}些多其")
_IN_ORDER = re.compile(rf"第[一二三四五六七][{COUNTERS}]$")
_DESCRIPTION = re.compile(r"[^\W对和跟向问请让叫给见着了的他她它我]{2,7}的$")
# Someone's voice, before the story says whose.
_VOICE = re.compile(r"声音(?:(?<=[个阵种的到了]声音)(?=[:,]|[说喊叫唱问]))")
_HEARD = re.compile(r"(?:听[到见]|传来|响起|有|一个)\w{0,8}$")


class NounFinder:
    """Takes the longest word at each place, so that 马上 holds no horse."""

    def __init__(self, text: str, listed: Mapping[int, str], names: Mapping[int, str]) -> None:
        """The lexicon's words and the story's names are given by where they stand."""
        self._text, self._listed, self._names = text, listed, names
        self._beings, self._lists = lexicon("zh")
        self._marks = letters("marks")

    def mentions(self) -> list[Mention]:
        text, names, beings = self._text, self._names, self._beings
        words = {**self._listed, **{one.start(): one[0] for one in _VOICE.finditer(text)}}
        found, reached = list[Mention](), 0
        for start in sorted(words.keys() | names.keys()):
            if start < reached:
                continue
            word, name, mention = words.get(start, ""), names.get(start, ""), None
            if name and len(name) >= len(word):
                mention = self._name(start, name)
            elif word in beings:
                mention = self._noun(start, word, reached)
            elif word == "声音":
                if start > reached + 1 and _HEARD.search(text, max(start - 10, reached), start):
                    mention = Mention(start, start + 2, "pronoun", part="inner", is_other=True)
            elif len(word) == 1:
                mention = self._pronoun(start, reached)
            else:
                reached = start + len(word)
            if mention:
                reached = mention.end
                found.append(mention)
        self._mark_by_habit(found)
        return found

    def _word_at(self, at: int) -> str:
        return self._listed.get(at, "")

    def _pronoun(self, start: int, reached: int) -> Mention | None:
        word, is_plural = self._text[start], self._text.startswith(_PLURAL, start + 1)
        end = start + 1 + is_plural
        if word == "我":
            return Mention(start, end, "self", "我")
        if word != "人":
            gender = None if is_plural else _PRONOUNS[word]
            return Mention(
                start, end, "pronoun", gender=gender, is_plural=is_plural, is_animal=word in "它牠"
            )
        if start > reached and _SOMEONE_SAYS.match(self._text, start - 1):
            return Mention(start - 1, end, "noun", "有人")
        if not (which := _WHICH_PEOPLE.search(self._text, max(start - 3, reached), start)):
            return None
        is_one, is_known = which[0] in _ONE_PERSON, which[0][0] in "那这嗰"
        if which[0] == "的":  # 卖药的人说, but not 博学的人
            is_all = self._text.startswith("都", end)
            is_one = not is_all and self._text[start - 2 : start - 1] != "多"
            if is_one and not patterns().act.match(self._text, end):
                return None
        first = start if which[0] == "的" else which.start() + (which[0][0] == "有" and is_one)
        mention = Mention(first, end, "noun", "人" if is_one else "人们")
        mention.is_plural, mention.is_general = not is_one, is_one and is_known
        return mention

    def _name(self, start: int, name: str) -> Mention:
        """With its title, as in 娜布内老师."""
        mention = Mention(start, start + len(name), "name", name, likely_gender=gender_of(name))
        if (title := self._word_at(mention.end)) in self._lists["titles"]:
            being = self._beings[title]
            mention.end, mention.key = mention.end + len(title), name + being.word
            mention.gender, mention.title = being.gender, being.word
        elif name[-2:] in self._lists["kin"] or name[-2:] in self._lists["titles"]:  # 风婆婆
            being = self._beings[name[-2:]]
            mention.gender, mention.title = being.gender, being.word
        if self._text.startswith(_PLURAL, mention.end):
            mention.end, mention.key, mention.is_plural = mention.end + 1, mention.key + "们", True
        return mention

    def _noun(self, start: int, word: str, reached: int) -> Mention:
        """A being, or two in a row, as in 兔妈妈."""
        text, end = self._text, start + len(word)
        first = last = self._beings[word]
        key = first.word
        if first.is_animal:
            second = self._beings.get(word := self._word_at(end))
            if second and not second.is_animal:
                last, key, end = second, key + second.word, end + len(word)
            elif text.startswith(("王", "精", "神"), end) and patterns().predicate.match(
                text, end + 1
            ):
                key, end = key + text[end], end + 1
        elif not (first.gender or first.is_plural) and self._word_at(end) in _POLITE:  # 警察叔叔
            last, end = self._beings[self._word_at(end)], end + 2
        mention = Mention(start, end, "noun", key, gender=last.gender)
        mention.is_animal, mention.is_plural = first.is_animal, last.is_plural
        mention.is_general = last.is_general
        is_several = False
        if start and text[start - 1].isalpha():
            is_several = self._describe(mention, reached)
        if text.startswith(_PLURAL, end):
            mention.end, is_several = end + 1, True
        if is_several:
            mention.is_plural, mention.is_general = True, False
            mention.key += "" if last.is_plural else "们"
        return mention

    def _describe(self, mention: Mention, reached: int) -> bool:
        """Reads the words before a noun, and tells whether they count several."""
        text, start = self._text, mention.start
        if mention.is_general:
            mention.is_general = bool(_POINTED_AT.search(text, max(start - 3, 0), start))
        while mention.start > max(reached, start - 2) and text[mention.start - 1] in self._marks:
            mention.start -= 1
        if mention.key in self._lists["titles"] and text[reached:start][-1:] in letters("surnames"):
            mention.start = start - 1
        mention.mark = text[mention.start : start]
        near = max(start - 12, reached)
        if _COUNTING.isdisjoint(text[near:start]):
            return False
        if order := _IN_ORDER.search(text, near, mention.start):
            mention.start, mention.mark = order.start(), order[0][:2]
            return False
        mention.is_new = bool(_NEW.search(text, near, start))
        return bool(_SEVERAL.search(text, max(start - 10, reached), start))

    def _mark_by_habit(self, mentions: Sequence[Mention]) -> None:
        """Any words tell two apart if the story keeps to them: 城里的老鼠, 乡下的老鼠."""
        described: dict[str, list[tuple[Mention, str]]] = defaultdict(list)
        reached = 0
        for one in mentions:
            if one.kind == "noun" and self._text[one.start - 1] == "的":
                found = _DESCRIPTION.search(self._text, max(one.start - 8, reached), one.start)
                if found:
                    described[one.key].append((one, found[0]))
            reached = one.end
        for alike in described.values():
            # 房子里的 and 房子中的 are the same.
            counts = Counter(_gist(words) for _, words in alike)
            if sum(times > 1 for times in counts.values()) > 1:
                for one, words in alike:
                    if counts[_gist(words)] > 1:
                        one.start, one.mark = one.start - len(words), _gist(words)


def _gist(description: str) -> str:
    return description.rpartition("在")[2].rstrip("的里中上")[:2]
