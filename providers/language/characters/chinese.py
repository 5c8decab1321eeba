"""Tells who does what in Chinese narration. A clause with no subject keeps the one before."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache
from itertools import pairwise

from providers.language.characters.chinese_names import CLAUSE, find_names, past_openers
from providers.language.characters.chinese_nouns import NounFinder
from providers.language.characters.lexicon import lexicon
from providers.language.characters.mentions import SPOKEN, Mention, Narration

_AND = ("和", "跟", "同", "与", "、", "同埋", "及")
_OF = ("的", "嘅", "个")
_SENTENCE_END = re.compile(rf"[。.!?\n{SPOKEN}]")
_COPULA = re.compile(
    r"(?<![但可于还就不])(?:[是系]|[变成]成了?|成为了?|成了|当上?了?)[^的嘅]{0,8}[的嘅]?$"
)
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
_OWN_MIND = ("觉得", "知道", "以为", "发现")
_LEADS = tuple("把将被给俾对向朝跟和同与像象是系让叫请问找帮替为比了着到见在喺从往")
_AFTER_TIME = re.compile(r"(?:[天日晚夜年次会]|[早晚路]上|[上中下]午|那阵|地)$")


def read_chinese(text: str, whole: str, known: Collection[str] = ()) -> Narration:
    """Both texts are in simplified characters. `whole` has the lines too; `known` are names."""
    return _Reader(text, {*known, *find_names(text, whole)}).read()


@cache
def _speech() -> re.Pattern[str]:
    return re.compile("|".join(sorted(lexicon("zh").words["speech"])))


class _Reader:
    def __init__(self, text: str, names: Collection[str]) -> None:
        self._text = text
        self._lists = lexicon("zh").words
        self._predicates = tuple(self._lists["predicates"])
        self._found = Narration(list(NounFinder(text, names).mentions()))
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
        # 一个人 is also "alone", so it counts only where it acts.
        found.mentions = [one for one in found.mentions if one.key != "人" or one.part != "object"]
        return found

    def _link(self, earlier: Mention, later: Mention) -> None:
        between = self._text[earlier.end : later.start]
        if later.kind == "name" and earlier.kind != "name" and _NAMING.fullmatch(between):
            later.same_as = earlier
        elif later.kind == "name" and earlier.kind == "noun" and not between:  # 哥哥拉希姆
            later.same_as, earlier.part = earlier, "owner"
        elif between in _OF or (not between and self._text[later.start] == "个"):
            earlier.part = "owner"
        elif not between and later.kind == "noun" and not later.is_animal:  # 我妈妈, not 爸爸妈妈
            earlier.part = "object" if earlier.kind == "noun" else "owner"

    def _clause(self, start: int, end: int, mentions: list[Mention], unclaimed: int | None) -> bool:
        """Whether it has a subject of its own."""
        doers = self._found.doers
        owners = [one for one in mentions if one.part == "owner"]
        mentions = [one for one in mentions if one.part != "owner"]
        subject = None
        if mentions:
            first = mentions[0]
            opening = min(
                [first.start, *(one.start for one in owners if first.start - one.end < 2)]
            )
            if self._is_subject(start, opening, first, end):
                subject = first
            elif len(mentions) > 1 and self._is_described(first, mentions[1]):
                mentions = mentions[1:]
                subject = mentions[0]
        if subject:
            subject.part, self._main = "subject", subject
            subject.partners = self._partners(mentions, end)
            verb = self._text[subject.end : subject.end + 5]
            is_reply = any(one in verb for one in self._lists["replies"])
            subject.is_reply = subject.kind == "pronoun" and is_reply
            doers.append((start if unclaimed is None else unclaimed, subject))
        for mention in mentions:
            if mention is subject or (subject and mention in subject.partners):
                continue
            if (position := self._takes_over(start, mention, end, owners)) is not None:
                mention.part = "inner"
                mention.is_other = not self._text.endswith(_OWN_MIND, start, mention.start)
                doers.append((position, mention))
                if self._main:
                    doers.append((end, self._main))
            elif subject and mention.kind == "noun" and mention.end == end:
                is_predicate = _COPULA.search(self._text, subject.end, mention.start)
                mention.part = "predicate" if is_predicate else "object"
        return subject is not None

    def _is_subject(self, start: int, opening: int, mention: Mention, end: int) -> bool:
        text = self._text
        before = text[start:opening]
        before = before[past_openers(before) :]
        if text.startswith(_PLACES, mention.end + (text[mention.end : mention.end + 1] in _OF)):
            return not before and mention.kind == "pronoun"
        if not before:
            return mention.end < end and (mention.kind != "noun" or text[mention.end] != "、")
        if _APPEARS.search(before) and "没有" not in before and mention.kind != "pronoun":
            return not (self._main and before.startswith("有") and mention.end == end)
        if mention.end >= end or before.endswith(_LEADS):
            return False
        if before.endswith(("时", "时候", "后", "前")):
            return True
        has_predicate = text.startswith(self._predicates, mention.end)
        if _DESCRIBES.search(before):
            is_free = not _GOVERNS.search(before) and not _PREPOSITION.match(before)
            return is_free or (
                has_predicate and before.endswith(_OF[:2]) and not self._is_led(before)
            )
        if mention.kind != "noun" and _AFTER_TIME.search(before):
            return True
        return has_predicate and (mention.kind == "pronoun" or not _GOVERNS.search(before))

    def _is_led(self, before: str) -> bool:
        """Whether it is the object of a verb or a preposition that comes first."""
        return before[1:2] == "了" or before.startswith((*_LEADS, *self._lists["causing"]))

    def _is_described(self, inside: Mention, noun: Mention) -> bool:
        """In 抱着孩子的妈妈也来了 the subject is the second."""
        between = self._text[inside.end : noun.start]
        return between.endswith(_OF[:2]) and self._text.startswith(self._predicates, noun.end)

    def _partners(self, mentions: list[Mention], end: int) -> list[Mention]:
        """In 他跟妈妈说 only one speaks, though it reads like 他跟妈妈走."""
        partners = []
        for earlier, later in pairwise(mentions):
            between = self._text[earlier.end : later.start]
            if (between and not between.startswith(_AND)) or len(between) > 5 or "着" in between:
                break
            if later.key != "人们":  # 兄妹两个人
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
