"""Tells who does what in Chinese narration. A clause with no subject keeps the one before."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import pairwise

from providers.language.characters.chinese_clauses import Clause, find_clauses, patterns
from providers.language.characters.chinese_names import find_names
from providers.language.characters.chinese_nouns import NounFinder
from providers.language.characters.lexicon import lexicon
from providers.language.characters.mentions import SPOKEN, Mention, Narration

_AND = ("和", "跟", "同", "与", "、", "同埋", "及")
_OF = ("的", "嘅", "个")
_COPULA = re.compile(
    r"(?<![但可于还就不])(?:[是系]|[变成]成了?|成为了?|成了|当上?了?)[^的嘅]{0,8}[的嘅]?$"
)
_APPEARS = re.compile(
    r"(?:有了?|来了|嚟咗|住着|坐着|站着|出现了?|[走跑飞游跳爬钻][来出进过]+了?)"
    r"(?:[一两三几]?[个只位头条群名匹些棵朵把颗块座]\w{0,10}|[许很好]多)?$"
)
# What ends so describes the noun after it, or says when: 贪心的狐狸, 吃饭的时候妈妈.
_DESCRIBES = re.compile(r"(?:[的嘅]\w?|[时后天]|时候|[一两几那这每][个只位头条群名匹些]\w{0,2})$")
# Before a noun, these show that it is not the clause's subject.
_GOVERNS = re.compile(
    r"[了咗着把将被给俾对向朝跟和同与像象是系让叫请问找帮替为比]|[看遇碰见听想找来走跑回得抓][到见起]|没有|喜欢|告诉"
)
_PREPOSITION = re.compile("[在喺从往到]")
_NAMING = re.compile(r",?(?:[他她它]的?)?(?:名叫|叫做|叫作|名字叫|名字是|叫)")
_CALLED = re.compile(r"(?:名字?)?叫[做作]?$")
# What follows is the subject, though it comes last: 走在最前面的是一头大象.
_CLEFT = re.compile(r"[的嘅][就正却]?[是系](?:一?[个只位头条群名匹]\w{0,12})?$")
# After 看见 and its object, these go on about whoever sees: 他一见老虎就跑.
_SEES = tuple("见到着住现")
_THEN = ("就", "便", "后", "之后", "以后", "时", "才", "却")
_PLACES = (
    "屋企",
    "身",
    "旁",
    "面前",
    "家里",
    "那儿",
    "那里",
    "背上",
    "头上",
    "上面",
    "下面",
    "后面",
)
_OWN_MIND = ("觉得", "知道", "以为", "发现")
_AFTER_SUBJECT = tuple("都也却又还正")
_LEADS = tuple("把将被给俾对向朝跟和同与像象是系让叫请问找帮替为比了着到见在喺从往")
_LIKE = re.compile(r"(?:[像如]|仿佛|好比|(?<![大小对想])象)[^\W的]{0,3}$")
_TO = ("对", "问", "向", "跟", "同", "朝", "冲", "谓", "告诉", "求", "劝", "回答")
_SOUNDS = re.compile(r"[的嘅]\w{0,2}?(?:声音?|回答)[:,]")
_TO_A_LINE = re.compile(rf"[^。!?\n]{{0,12}}{SPOKEN}")
_COUNTED = re.compile(r"了?[一两几那这][个只位头条群名匹些]\w{0,6}$")
_NEW_PARAGRAPH = re.compile(r"[。!?]\s*\n\s*$")
_STIRRED = ("吓坏了", "吓到了", "吓了", "激怒了", "惹恼了", "感动了", "逗乐了")
_AFTER_TIME = re.compile(r"(?:[天日晚夜年次会]|[早晚路]上|[上中下]午|那阵|地)$")


def read_chinese(text: str, whole: str, known: Collection[str] = ()) -> Narration:
    """Both texts are in simplified characters. `whole` has the lines too; `known` are names."""
    clauses = find_clauses(text)
    listed = {one.start(): one[0] for one in patterns().word.finditer(text)}
    mentions = NounFinder(text, listed, find_names(text, whole, clauses, listed, known)).mentions()
    return _Reader(text, mentions).read(clauses)


def _phrase_starts(mentions: list[Mention]) -> dict[Mention, int]:
    """Where each one's words start, with those of its owners."""
    firsts, first, reached = {}, 0, -2
    for one in mentions:
        first = one.start if one.start - reached > 1 else first
        firsts[one], reached = first, one.end if one.part == "owner" else -2
    return firsts


class _Reader:
    def __init__(self, text: str, mentions: list[Mention]) -> None:
        self._text, self._found = text, Narration(mentions)
        self._predicates, self._causing, self._stirring, self._hearing = (
            tuple(lexicon("zh").words[name])
            for name in ("predicates", "causing", "stirring", "hearing")
        )
        self._main: Mention | None = None
        self._teller: Mention | None = None  # the latest "I" who acted

    def read(self, clauses: list[Clause]) -> Narration:
        text, found, number = self._text, self._found, 0
        mentions = found.mentions
        if SPOKEN in text:
            found.speech_verbs = [one.start() for one in patterns().speech.finditer(text)]
        for earlier, later in pairwise(mentions):
            if later.start - earlier.end < 7 and "。" not in text[earlier.end : later.start]:
                self._link(earlier, later)
        starts = [*(one.start for one in mentions), len(text)]
        unclaimed: int | None = None  # where a sentence that has no subject yet starts
        for clause in clauses:
            if clause.starts_sentence:
                unclaimed = clause.start
                if self._teller and self._starts_paragraph(unclaimed):
                    self._main = self._teller  # unless it has a subject of its own
                    found.doers.append((unclaimed, self._teller))
            first = number
            while starts[number] < clause.end:
                number += 1
            if first < number and self._clause(clause, mentions[first:number], unclaimed):
                unclaimed = None
        # 一个人 is also "alone", so it counts only where it acts.
        found.mentions = [one for one in mentions if one.key != "人" or one.part != "object"]
        return found

    def _starts_paragraph(self, at: int) -> bool:
        text = self._text
        return text[at - 1].isspace() and bool(_NEW_PARAGRAPH.search(text, max(at - 6, 0), at))

    def _link(self, earlier: Mention, later: Mention) -> None:
        between = self._text[earlier.end : later.start]
        if later.kind == "name" and earlier.kind != "name" and _NAMING.fullmatch(between):
            later.same_as = earlier
        elif (
            (earlier.kind, later.kind) == ("name", "noun")
            and between[:1] in _OF[:2]
            and _CALLED.search(self._text, max(earlier.start - 4, 0), earlier.start)
        ):  # 一只名叫波波的小象
            later.same_as, earlier.part = earlier, "owner"
        elif later.kind == "name" and earlier.kind == "noun" and not between:  # 哥哥拉希姆
            later.same_as, earlier.part = earlier, "owner"
        elif between in _OF or (not between and self._text[later.start] == "个"):
            earlier.part, later.owner = "owner", earlier
        elif not (between or later.is_animal) and later.kind == "noun" != earlier.kind:
            earlier.part, later.owner = "owner", earlier  # 我妈妈, but not 爸爸妈妈

    def _clause(self, clause: Clause, mentions: list[Mention], unclaimed: int | None) -> bool:
        """Whether it has a subject of its own."""
        text, doers, start, end = self._text, self._found.doers, clause.start, clause.end
        only = mentions[0] if len(mentions) == 1 else None  # as in most clauses
        if only and only.part == "object" and self._is_subject(clause, only.start, only):
            self._lead(only, start if unclaimed is None else unclaimed)
            return True
        firsts = _phrase_starts(mentions)
        for voice in (one for one in mentions if one.part == "inner"):
            doers.append((voice.start, voice))
            if self._main and not _TO_A_LINE.match(text, voice.end):
                doers.append((end, self._main))
        mentions = [one for one in mentions if one.part == "object"]
        subject = None
        if mentions and not only:
            if self._is_subject(clause, firsts[mentions[0]], mentions[0]):
                subject = mentions.pop(0)
            elif len(mentions) > 1 and self._is_described(mentions[0], mentions[1]):
                subject, mentions = mentions[1], mentions[2:]
        if subject:
            self._lead(subject, start if unclaimed is None else unclaimed)
            subject.partners = self._partners([subject, *mentions], end)
        for mention in mentions:
            if not (subject and mention in subject.partners):
                self._object(clause, firsts[mention], mention, subject)
            is_stirred = not subject and unclaimed is not None
            word = text[firsts[mention] - 1]
            if mention.part == "inner" and (word == "有" or (is_stirred and word in "使令让")):
                self._lead(subject := mention, end)  # it stays the subject: 这使我惭愧, 宋人有耕者
        return subject is not None

    def _object(
        self, clause: Clause, first: int, mention: Mention, subject: Mention | None
    ) -> None:
        text, start, end = self._text, clause.start, clause.end
        if mention.kind == "noun" and _LIKE.search(text, clause.opening, first):
            mention.part = "predicate"
        elif (position := self._takes_over(start, first, mention, end)) is not None:
            mention.part = "inner"
            mention.is_other = not text.endswith(_OWN_MIND, start, mention.start)
            self._found.doers.append((position, mention))
            if self._main and text[end : end + 1] != ":":
                self._found.doers.append((end, self._main))
        elif text.endswith(_TO, start, first):
            mention.is_addressed = True
        elif subject and mention.kind == "noun" and mention.end == end:
            is_predicate = _COPULA.search(text, subject.end, mention.start)
            mention.part = "predicate" if is_predicate else "object"

    def _lead(self, subject: Mention, position: int) -> None:
        subject.part, self._main = "subject", subject
        if subject.kind == "self":
            self._teller = subject
        elif subject.kind == "pronoun":
            subject.is_reply = bool(
                patterns().reply.search(self._text, subject.end, subject.end + 5)
            )
        subject.is_listener = self._text.startswith(self._hearing, subject.end)
        self._found.doers.append((position, subject))

    def _is_subject(self, clause: Clause, first: int, mention: Mention) -> bool:
        """`first` is where its phrase starts."""
        text, end = self._text, clause.end
        before = text[clause.opening : first]
        before = _CALLED.sub("", before) if mention.same_as else before
        if text.startswith(_PLACES, mention.end + (text[mention.end : mention.end + 1] in _OF)):
            return not before and mention.kind == "pronoun"
        if before in ("", "一"):
            if mention.end == end:  # 从前有一只猫
                is_brought_in = "有" in text[clause.start : first] and clause.is_first
                return is_brought_in and mention.kind != "pronoun"
            return mention.kind != "noun" or text[mention.end] != "、"
        if mention.kind != "pronoun" and _APPEARS.search(before) and "没有" not in before:
            return not (self._main and before.startswith("有") and mention.end == end)
        if before[1:] == "着" and first < mention.start and text[mention.start - 1] in _OF:
            return text.startswith(_AFTER_SUBJECT, mention.end)  # 带着孩子的妈妈也来了
        if mention.end >= end or before.endswith(_LEADS):
            is_cleft = mention.end == end and clause.is_first and _CLEFT.search(before)
            return bool(is_cleft) and not patterns().word.search(before)
        if before.endswith(("时", "时候", "后", "前")):
            return True
        has_predicate = text.startswith(self._predicates, mention.end)
        if _DESCRIBES.search(before):
            is_free = not _GOVERNS.search(before) and not _PREPOSITION.match(before)
            has_predicate = has_predicate or bool(patterns().act.match(text, mention.end))
            return (is_free and (clause.is_first or has_predicate)) or (
                has_predicate and before.endswith(_OF[:2]) and not self._is_led(before)
            )
        if mention.kind != "noun" and _AFTER_TIME.search(before):
            return True
        if clause.is_first and not has_predicate and not before.endswith(self._causing):
            act = patterns().act.match(text, mention.end)
            has_predicate = bool(act and act[1])
        if not clause.is_first and text.startswith(("说", "问"), mention.end):  # 威胁他说
            return False
        return has_predicate and (mention.kind == "pronoun" or not _GOVERNS.search(before))

    def _is_led(self, before: str) -> bool:
        """Whether it is the object of a verb or a preposition that comes first."""
        is_led = before.startswith(_LEADS) and before[0] != "被"  # 被惹怒的蜜蜂 is a subject
        return is_led or before[1:2] == "了" or before.startswith(self._causing)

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

    def _takes_over(self, start: int, first: int, mention: Mention, end: int) -> int | None:
        """Where an object starts to be the one who acts or feels, if it does."""
        text = self._text
        before, after = _COUNTED.sub("", text[start:first]), text[mention.end : end]
        if before.endswith(_STIRRED):
            return max(first - 3, start)
        if before.endswith("有") and mention.key.endswith("者"):
            return mention.start
        if not after:
            return None
        if after[0] in _OF:
            return mention.start if _SOUNDS.match(text, mention.end) else None
        if before.endswith(("把", "将")):
            return mention.start if after.startswith(self._stirring) else None
        if before.endswith("被"):
            return None if any(one in after for one in self._stirring) else mention.start
        if not before.endswith(self._causing):
            return None
        is_seers = after.startswith(_THEN) or (
            before[-1] in "着住" and after.startswith(("说", "问", "笑", "话"))
        )
        return None if is_seers and before.endswith(_SEES) else mention.start
