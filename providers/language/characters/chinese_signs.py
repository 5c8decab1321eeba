"""Weighs whether a Chinese word stands for someone, by what the story has it do."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache

from providers.language.characters.chinese_clauses import COUNTERS, Clause, letters, patterns
from providers.language.characters.chinese_spelling import is_spelled_out, starts_as_grammar
from providers.language.characters.lexicon import lexicon
from providers.language.characters.mentions import SPOKEN

_TO_A_LINE = re.compile(rf"[:,]?[\s—]*{SPOKEN}|:")
_GOES_ON = re.compile(rf"(?:,(\w{{1,20}})){{1,3}}[:,]\s*{SPOKEN}")
# An opening counts 1, a verb 1, a verb that only someone does 2, and a line 2.
_ENOUGH = 3


@cache
def _before_a_word() -> frozenset[str]:
    ends = {word[-1] for word in lexicon("zh").words["openers"]}
    return letters("no_edges") | letters("marks") | {*ends, *COUNTERS, *"谓诉帮求教"}


def is_free(text: str, at: int) -> bool:
    """Whether a single character is not just the end of a longer word."""
    before = text[at - 1] if at else ""
    return not before.isalpha() or before in _before_a_word()


class Signs:
    """`openings` has the clause for each place where a subject may start."""

    def __init__(self, narration: str, whole: str, openings: Mapping[int, Clause]) -> None:
        self._text, self._whole, self._openings = narration, whole, openings
        self._beings, self._lists = lexicon("zh")
        self._patterns, self._causing = patterns(), tuple(self._lists["causing"])

    def is_someone(self, word: str, places: Sequence[int], *, is_new: bool) -> bool:
        """`is_new` says that the story brings it in, as with 从前有一把."""
        text, whole, size = self._text, self._whole, len(word)
        signs, leads, is_first, is_called = 0.0, 0.0, False, False
        for at in places:
            end = at + size
            before, after = whole[at - 1] if at else "\n", whole[end : end + 1] or "\n"
            if text[at] == SPOKEN:
                is_called |= before in '“"「,' and after in ",!?啊呀。"
                continue
            is_new |= before in COUNTERS
            act, clause = self._patterns.act.match(text, end), self._openings.get(at)
            weight = (2 if act[1] else 1) if act else 0
            if after in "里上中下" and not act:
                signs -= 1.5
            elif clause and after in "的嘅":
                is_first, leads = is_first or clause.is_first, leads + 0.7  # it only owns something
            elif clause and (size > 1 or self._patterns.predicate.match(text, end)):
                share = 1 if clause.is_first else 0.4
                is_first, leads = is_first or clause.is_first, leads + share
                has_verb = act or self._patterns.act.search(text, end, clause.end)
                signs += share * (weight + self.speaks(clause) + bool(has_verb) / 2)
            else:
                signs += self._elsewhere(at, before, weight)
            if after in "的嘅" and whole[end + 1 : end + 3] in self._lists["kin"]:
                signs += 1.5
        if starts_as_grammar(word):
            if size == 1 or leads < 1.4:
                return False
            signs -= 2 * (word[0] != word[1])  # 跳跳 may well be a name
        if size == 1 and (signs < 2 or self._is_half(places)):
            return False
        looks = _looks(word)
        if not (is_first or is_new or is_called or looks > 1):
            return False
        return signs + min(leads, 2) + looks + is_new + is_called >= _ENOUGH

    def speaks(self, clause: Clause) -> int:
        """2 if its subject says a line, and 1 if it only stands beside one."""
        text, start, end = self._text, clause.start, clause.end
        mark = text[end : end + 1]
        is_after = SPOKEN in text[max(start - 2, 0) : start]
        if mark == ":" or text[end - 1] == "曰":
            return 2
        is_beside = is_after or (mark != "。" and _TO_A_LINE.match(text, end))
        if is_beside and self._patterns.speech.search(text, max(end - 4, clause.opening), end):
            return 2
        if mark == "," and (rest := _GOES_ON.match(text, end)):
            return 2 if self._patterns.act.match(text, rest.start(1)) else 1
        return is_after

    def _is_half(self, places: Sequence[int]) -> bool:
        """Whether a character always has the same one after it and says nothing: the 理 of 理想."""
        if len({self._text[at + 1 : at + 2] for at in places} - {SPOKEN}) > 1:
            return False
        return not any(
            at in self._openings and self.speaks(self._openings[at]) > 1 for at in places
        )

    def _elsewhere(self, at: int, before: str, weight: int) -> float:
        """What a place inside a clause shows. `weight` is that of the verb after it."""
        if before in "我你他她它佢" or self._text[at - 2 : at] in self._beings:
            return -1 - weight  # an adverb, as in 他大声说
        if before in "对问向朝跟和同谓诉":
            return 1 + (weight > 1)
        if before in "在进从往":
            return -1
        return weight / 2 + (weight > 0 and self._text.endswith(self._causing, 0, at))


def _looks(word: str) -> int:
    """How much its own characters make it look like a name, or a word for a person."""
    is_foreign = 2 * sum(map(letters("sounds").__contains__, word)) > max(len(word), 2)
    is_person = len(word) > 1 and word[-1] in letters("person_endings")
    return 2 * (is_foreign or is_person) + (is_spelled_out(word) or word[0] in "小老阿")
