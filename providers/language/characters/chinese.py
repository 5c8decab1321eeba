"""Tells who does what in Chinese narration. A clause with no subject keeps the one before."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import pairwise

from providers.language.characters.chinese_names import CLAUSE, find_names, letters, past_openers
from providers.language.characters.lexicon import Gender, lexicon
from providers.language.characters.mentions import SPOKEN, Mention, Narration

_PRONOUNS: dict[str, Gender | None] = {
    "他": "male",
    "她": "female",
    "它": None,
    "牠": None,
    "佢": None,
}
_PLURAL = ("们", "哋", "俩")
_AND = ("和", "跟", "同", "与", "、", "同埋", "及")
_OF = ("的", "嘅", "个")
_SENTENCE_END = re.compile(rf"[。.!?\n{SPOKEN}]")
_NEW = re.compile(r"一[个只位头条群名匹][^,]{0,10}$")
_APPEARS = re.compile(
    r"(?:有|来了|嚟咗|住着|坐着|站着|出现了?|[走跑飞游跳爬钻][来出进过]+了?)"
    r"(?:[一两三几]?[个只位头条群名匹些]\w{0,10})?$"
)
# What ends so describes the noun after it, or says when: 贪心的狐狸, 吃饭的时候妈妈.
_DESCRIBES = re.compile(r"(?:[的嘅时后天]|时候|[一两几那这每][个只位头条群名匹些]\w{0,2})$")
# Before a noun, these show that it is not the clause's subject.
_GOVERNS = re.compile(
    r"[了咗着把将被给俾对向朝跟和同与像象是系让叫请问找帮替为比]|[看遇碰见听想找来走跑回得抓][到见起]|没有|喜欢|告诉"
)
_PREPOSITION = re.compile("[在喺从往到]")
_NAMING = re.compile(r",?(?:[他她它]的?)?(?:名叫|叫做|叫作|名字叫|名字是|叫)")
_PLACES = ("身", "旁", "面前", "家里", "那儿", "那里", "背上", "头上")
_LONGEST_WORD = 4


def read_chinese(text: str, whole: str, known: Collection[str] = ()) -> Narration:
    """Both texts are in simplified characters. `whole` has the lines too; `known` are names."""
    return _Reader(text, {*known, *find_names(text, whole)}).read()


@cache
def _speech() -> re.Pattern[str]:
    return re.compile("|".join(sorted(lexicon("zh").words["speech"])))


@cache
def _first_characters() -> str:
    beings, lists = lexicon("zh")
    return "".join({word[0] for word in (*beings, *lists["look_alikes"], *_PRONOUNS, "我")})


@cache
def _word_start() -> re.Pattern[str]:
    return re.compile(f"[{_first_characters()}]")


class _Reader:
    def __init__(self, text: str, names: Collection[str]) -> None:
        self._text = text
        self._beings, self._lists = lexicon("zh")
        longest_first = sorted(names, key=lambda name: (-len(name), name))
        found = re.finditer("|".join(map(re.escape, longest_first)), text) if names else ()
        self._names = {one.start(): one[0] for one in found}
        self._found = Narration(list(self._mentions()))
        self._main: Mention | None = None

    def read(self) -> Narration:
        text, found, number = self._text, self._found, 0
        found.speech_verbs = [one.start() for one in _speech().finditer(text)]
        for earlier, later in pairwise(found.mentions):
            self._link(earlier, later)
        unclaimed: int | None = None  # where a sentence that has no subject yet starts
        previous_end = 0
        for clause in CLAUSE.finditer(text):
            start, end = clause.span()
            if not previous_end or _SENTENCE_END.search(text, previous_end, start):
                unclaimed = start
            first, previous_end = number, end
            while number < len(found.mentions) and found.mentions[number].start < end:
                number += 1
            if self._clause(start, end, found.mentions[first:number], unclaimed):
                unclaimed = None
        return found

    def _mentions(self) -> Iterator[Mention]:
        text, reached = self._text, 0
        starts = {*self._names, *(one.start() for one in _word_start().finditer(text))}
        for start in sorted(starts):
            if start < reached:
                continue
            word = self._word_at(start)
            if word in self._lists["look_alikes"] and start not in self._names:
                reached = start + len(word)
            elif mention := self._pronoun(start) or self._noun(start, reached):
                reached = mention.end
                yield mention

    def _word_at(self, at: int) -> str:
        for size in range(_LONGEST_WORD, 0, -1):
            word = self._text[at : at + size]
            if word in self._beings or word in self._lists["look_alikes"]:
                return word
        return ""

    def _pronoun(self, start: int) -> Mention | None:
        word, is_plural = self._text[start], self._text.startswith(_PLURAL, start + 1)
        end = start + 1 + is_plural
        if word == "我":
            return Mention(start, end, "self", "我")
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
        end, words = start + len(name), []
        while len(words) < 2 and (word := self._word_at(end)) in self._beings:
            if (words or name) and self._beings[word].is_animal:
                break
            words.append(self._beings[word])
            end += len(word)
        if end == start:
            return None
        mention = Mention(start, end, "name" if name else "noun", name)
        mention.key += "".join(one.word for one in words)
        if words:
            last = words[-1]
            mention.gender, mention.is_animal = last.gender, words[0].is_animal
            mention.is_plural, mention.is_general = last.is_plural, last.is_general and not name
        if not name:
            while mention.start > max(reached, start - 2) and text[mention.start - 1] in letters(
                "marks"
            ):
                mention.start -= 1
            mention.mark = text[mention.start : start]
            surname = text[start - 1] if start > reached else ""
            if surname in letters("surnames") and mention.key in _AFTER_SURNAME:
                mention.start, mention.mark = start - 1, surname
        if text.startswith(_PLURAL, end):
            mention.end, mention.is_plural, mention.is_general = end + 1, True, False
            mention.key += "" if words and words[-1].is_plural else "们"
        mention.is_new = bool(_NEW.search(text, max(start - 12, reached), start))
        return mention

    def _link(self, earlier: Mention, later: Mention) -> None:
        between = self._text[earlier.end : later.start]
        if later.kind == "name" and earlier.kind != "name" and _NAMING.fullmatch(between):
            later.same_as = earlier
        elif later.kind == "name" and earlier.kind == "noun" and not between:  # 哥哥拉希姆
            later.same_as, earlier.part = earlier, "owner"
        elif between in _OF or (not between and later.kind == "noun" and not later.is_animal):
            earlier.part = "owner"

    def _clause(self, start: int, end: int, mentions: list[Mention], unclaimed: int | None) -> bool:
        """Whether it has a subject of its own."""
        doers = self._found.doers
        owners = [one for one in mentions if one.part == "owner"]
        mentions = [one for one in mentions if one.part != "owner"]
        subject = None
        if mentions:
            opening = min(one.start for one in (*owners, mentions[0]))
            subject = mentions[0] if self._is_subject(start, opening, mentions[0], end) else None
        if subject:
            subject.part, self._main = "subject", subject
            subject.partners = self._partners(mentions, end)
            verb = self._text[subject.end : subject.end + 5]
            is_reply = any(one in verb for one in self._lists["replies"])
            subject.is_other = subject.kind == "pronoun" and is_reply
            doers.append((start if unclaimed is None else unclaimed, subject))
        for mention in mentions:
            if mention is subject or (subject and mention in subject.partners):
                continue
            if (position := self._takes_over(start, mention, end, owners)) is not None:
                mention.part = "inner"
                doers.append((position, mention))
                if self._main:
                    doers.append((end, self._main))
        return subject is not None

    def _is_subject(self, start: int, opening: int, mention: Mention, end: int) -> bool:
        text = self._text
        before = text[start:opening]
        before = before[past_openers(before) :]
        if text.startswith(_PLACES, mention.end + (text[mention.end : mention.end + 1] in _OF)):
            return not before and mention.kind == "pronoun"
        if not before:
            is_listed = text[mention.end : mention.end + 1] == "、" and mention.is_animal
            return not is_listed or mention.end + 4 < end
        if _APPEARS.search(before) and "没有" not in before:
            return mention.kind != "pronoun" and (not self._main or not before.startswith("有"))
        if mention.end >= end:
            return False
        if before.endswith(("时", "时候", "后")):
            return True
        if _DESCRIBES.search(before):
            return not _GOVERNS.search(before) and not _PREPOSITION.match(before)
        is_led = _GOVERNS.search(before) or _PREPOSITION.match(before[-1])
        return not is_led and text.startswith(_PREDICATES, mention.end)

    def _partners(self, mentions: list[Mention], end: int) -> list[Mention]:
        """In 他跟妈妈说 only one speaks, though it reads like 他跟妈妈走."""
        partners = []
        for earlier, later in pairwise(mentions):
            between = self._text[earlier.end : later.start]
            if not (between.startswith(_AND) and len(between) < 6) or "着" in between:
                break
            partners.append(later)
        rest = self._text[partners[-1].end : end] if partners else ""
        return [] if rest.startswith(("说", "讲", "打招呼", "道", "挥", "告别")) else partners

    def _takes_over(
        self, start: int, mention: Mention, end: int, owners: list[Mention]
    ) -> int | None:
        """Where an object starts to be the one who acts or feels, if it does."""
        text = self._text
        first = min(
            [mention.start, *(one.start for one in owners if 0 <= mention.start - one.end < 2)]
        )
        before, after = text[start:first], text[mention.end : end]
        before = re.sub(r"了?[一两几那这][个只位头条群名匹些]\w{0,6}$", "", before)
        stirring = tuple(self._lists["stirring"])
        if before.endswith(("吓坏了", "吓到了", "吓了", "激怒了", "惹恼了", "感动了", "逗乐了")):
            return max(first - 3, start)
        if not after or after[0] in _OF:
            return None
        if before.endswith(("把", "将")):
            return mention.start if after.startswith(stirring) else None
        if before.endswith("被"):
            return None if any(one in after for one in stirring) else mention.start
        return mention.start if before.endswith(tuple(self._lists["causing"])) else None


_AFTER_SURNAME = frozenset(
    [
        "老师",
        "先生",
        "小姐",
        "太太",
        "医生",
        "爷爷",
        "奶奶",
        "叔叔",
        "阿姨",
        "伯伯",
        "师傅",
        "校长",
        "教授",
        "老板",
        "将军",
        "大爷",
    ]
)
_PREDICATES = tuple(
    ["就", "便", "也", "都", "却", "又", "才", "还", "很", "正", "已经", "终于", "突然", "说", "问"]
)
