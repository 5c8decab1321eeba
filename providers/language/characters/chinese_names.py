"""Finds who is in a Chinese story besides those in the lexicon.

Chinese has no capitals and no spaces. So any characters that open a clause are tried: the word is
as many as stay together elsewhere, and it is someone if it speaks, acts or is spoken to.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from functools import cache

from providers.language.characters.chinese_clauses import (
    COUNTERS,
    Clause,
    letters,
    patterns,
)
from providers.language.characters.chinese_signs import Signs, is_free
from providers.language.characters.chinese_spelling import (
    is_spelled_out,
    name_by_spelling,
    starts_as_grammar,
)
from providers.language.characters.chinese_words import (
    LONGEST_NAME,
    NEVER_INSIDE,
    PARTICLES,
    is_noun,
    is_outweighed,
    places,
    runs_on,
    whole_word,
)
from providers.language.characters.lexicon import lexicon
from providers.language.characters.mentions import SPOKEN

_NAMED = re.compile(
    r"叫(?:(?<=[名字孩人子娘他她它狗猫]叫)[做作]?|[做作])([\u4e00-\u9fff]{2,5}?)(?:的|\b)"
    r"|名字是([\u4e00-\u9fff]{2,5})\b"
)
_LATIN_NAME = re.compile(r"[A-Z][a-z]+")
# As in 宋人有耕者, and in 一叟过而问曰.
_OF_OLD = re.compile(r"有([^\W的]{1,4}者)\b|一(\w)(?=\w{0,6}曰)")
_TITLED = re.compile(r"[^\W之其而有与于]{1,2}[王公子君侯生翁叟]")
_BROUGHT_IN = re.compile(
    rf"(?:有|住着|来了)一?[{COUNTERS}](?:\w{{1,10}}的)?([^\W的叫]{{1,5}})[,。]\s*([他她它佢])?"
)
# Only people are counted with 位.
_A_PERSON = re.compile(r"位(?<=[一那这]位)(?:\w{1,10}的)?([^\W的]{2,3})[,。]")
# A subject also starts after the 和 of 茶壶和杯子, and after the 的 of 八岁的珠玛说.
_SECOND = re.compile(rf"和|与|、|的(?=[\w,]{{1,24}}[:{SPOKEN}])")
_AFTER_A_VERB = (*"过了着起进出得下",)
_CLASSICAL_GRAMMAR = frozenset("其之而以")
_PRONOUNS = frozenset("我他她它佢人")
_NOBODY = frozenset("人小老大")
_MOST_TRIED = 400
_MOST_WEIGHED = 40  # of the places where one word stands
_OPENING = 30  # characters, in which whatever is brought in and called he or she is someone


def find_names(
    narration: str,
    whole: str,
    clauses: Sequence[Clause],
    listed: Mapping[int, str],
    known: Collection[str],
) -> dict[int, str]:
    """By where they stand. `whole` has the lines too, and `listed` the lexicon's words."""
    names = {*known, *_Search(narration, whole, clauses, listed).names()}
    names.update(_LATIN_NAME.findall(narration))
    return {
        at: name
        for name in sorted(names, key=len)
        for at in places(name, narration)
        if len(name) > 1 or is_free(narration, at)
    }


@cache
def _name_starts() -> frozenset[str]:
    return letters("given") | letters("surnames") | letters("sounds") | set("小老")


@cache
def _later_name() -> re.Pattern[str]:
    """Ends where a name may start inside a clause."""
    starts = "".join(sorted(_name_starts()))
    return re.compile(f"[的嘅和跟同与对向给朝问、](?=[{starts}])")


@cache
def _famous() -> re.Pattern[str]:
    lists = lexicon("zh").words
    return re.compile("|".join(sorted(lists["male_names"] | lists["female_names"])))


class _Search:
    def __init__(
        self, narration: str, whole: str, clauses: Sequence[Clause], listed: Mapping[int, str]
    ) -> None:
        self._text, self._whole, self._listed, self._patterns = narration, whole, listed, patterns()
        self._beings, self._lists = lexicon("zh")
        self._edges, self._marks = letters("no_edges"), letters("marks")
        self._openings = {one.opening: one for one in clauses if one.end - one.opening > 1}
        self._is_classical = "曰" in narration
        self._signs = Signs(narration, whole, self._openings)
        self._pairs: dict[str, list[int]] = {}  # where each two characters stand
        self._tried: dict[str, None] = {}
        for link in _SECOND.finditer(narration):
            clause = clauses[bisect_right(clauses, (link.start(), len(narration))) - 1]
            if clause.is_first and 1 < link.end() - clause.opening < 8 and link.end() < clause.end:
                is_owned = any(at in listed for at in range(clause.opening, link.start()))
                if link[0] != "的" or (not is_owned and self._signs.speaks(clause)):
                    self._openings[link.end()] = clause

    def names(self) -> set[str]:
        text, starts, seen = self._text, list[int](), set[tuple[str, bool]]()
        for start, clause in self._openings.items():
            if self._listed.get(start) in _PRONOUNS:
                continue
            words = text[start : clause.end + 1], clause.is_first
            if words not in seen and len(self._tried) < _MOST_TRIED and not self._is_listed(start):
                seen.add(words)
                starts.append(start)
                self._try(start, clause)
        whole, guesses, new = self._whole, self._guesses(starts), set[str]()
        for brought in _BROUGHT_IN.finditer(text):
            new.add(brought[1])
            if brought[2] and brought.start() < _OPENING and self._is_plain(brought[1]):
                guesses.add(brought[1])
        guesses.update(one for one in _A_PERSON.findall(text) if self._is_plain(one))
        found = {one for one in {*self._tried, *new} if self._is_someone(one, is_new=one in new)}
        names = found | {one for one in guesses - found if not is_outweighed(whole, one, found)}
        names.update(  # only people are counted with 们
            text[at : at + 2]
            for at in starts
            if text[at + 2 : at + 3] == "们" and self._is_plain(text[at : at + 2])
        )
        if self._is_classical or "者" in text:
            names.update(one or other for one, other in _OF_OLD.findall(text))
            # One who is called 刿 was brought in as 曹刿.
            for at in [text.find(one) for one in found if len(one) == 1]:
                if not is_free(text, at) and (at - 1 in self._openings or is_free(text, at - 1)):
                    names.add(text[at - 1 : at + 1])
        names = {one for one in names if not is_noun(whole, one) and not runs_on(whole, one, names)}
        return names | set(_famous().findall(text))

    def _is_listed(self, start: int) -> bool:
        """Whether a pronoun or one of the lexicon's words stands here, and is no name's start."""
        start += self._text[start] in self._marks and start not in self._listed
        if not (word := self._listed.get(start)):
            return False
        if word in self._lists["look_alikes"]:  # 马铃薯 may be someone after all
            return False
        if len(word) > 1:
            return True
        return bool(self._patterns.predicate.match(self._text, start + 1))

    def _guesses(self, openings: Sequence[int]) -> set[str]:
        """Names that need no signs: those that are spelled like one, or given as one."""
        text, firsts = self._text, _name_starts()
        starts = [at for at in openings if text[at] in firsts]
        later = [one.end() for one in _later_name().finditer(text)]
        ends = (at + len(word) for at, word in self._listed.items() if word in self._beings)
        later += [at for at in ends if text[at : at + 1] in firsts]  # 哥哥拉希姆
        starts += [at for at in later if len(self._listed.get(at, "")) < 2]
        words = {text[at : at + 8] for at in starts[:_MOST_TRIED]}
        names = {*map(name_by_spelling, words), *map("".join, _NAMED.findall(self._whole))}
        return {
            one
            for one in names
            if one
            and (one[0] == "老" or is_spelled_out(one) or self._is_plain(one))
            and not self._is_no_name(one)
        }

    def _try(self, start: int, clause: Clause) -> None:
        """Notes what may be the subject of the words from here on."""
        text, found, tried = self._text, self._patterns, self._tried
        pair = text[start : start + 2]
        is_edged = pair[0] in self._edges
        if is_edged and not clause.is_first and not is_spelled_out(pair):
            return
        if pair in self._lists["no_names"] or pair in self._lists["adverbs"]:
            return
        alike = self._places(pair)
        if len(alike) > 1 and pair.isalpha() and pair[-1] not in PARTICLES:
            word = whole_word(self._whole, start, alike)
            tried[word] = None
            if found.predicate.match(text, start + len(word)):
                return
        if not is_edged and found.predicate.match(text, start + 1):
            tried[pair[0]] = None
        if not clause.is_first:
            return
        if actor := found.actor.match(text, start, clause.end):
            tried[actor[1]] = None
        elif self._is_classical and (titled := _TITLED.match(text, start)):
            tried[titled[0]] = None
        elif stop := found.predicate.search(text, start + 2, start + LONGEST_NAME):
            end = stop.start()
            end -= end - start > 2 and text.startswith(_AFTER_A_VERB, end)  # 春风吹过来
            is_counted = clause.start < start and text[start - 1] in COUNTERS
            is_likely = is_counted or text[end - 1] in letters("person_endings")
            if (is_likely or self._signs.speaks(clause)) and self._is_plain(text[start:end]):
                tried[text[start:end]] = None

    def _places(self, start: str) -> list[int]:
        if start not in self._pairs:
            self._pairs[start] = places(start, self._whole, _MOST_WEIGHED)
        return self._pairs[start]

    def _is_someone(self, word: str, *, is_new: bool) -> bool:
        if self._is_no_name(word):
            return False
        if len(word) == 1:
            found = [at for at in self._places(word) if is_free(self._whole, at)]
        else:
            found = [at for at in self._places(word[:2]) if self._whole.startswith(word, at)]
        return self._signs.is_someone(word, found, is_new=is_new)

    def _is_plain(self, word: str) -> bool:
        """Whether it holds no word of grammar."""
        ends_so = word[-1] in self._edges and word[-1] not in letters("sounds")
        is_grammar = ends_so or starts_as_grammar(word) or not NEVER_INSIDE.isdisjoint(word)
        return word.isalpha() and not is_grammar and _CLASSICAL_GRAMMAR.isdisjoint(word)

    def _is_no_name(self, word: str) -> bool:
        """It is an adverb, a verb, a place or a word such as 马上, or starts with one."""
        if word in _NOBODY or (word in self._lists["look_alikes"] and word not in self._tried):
            return True
        found = word[:2] not in self._lists["odd_nouns"] and self._patterns.no_name.match(word)
        if found and found.end() < len(word):  # 开心果 may be someone, if it is there throughout
            return word.endswith(("地", "着")) or self._whole.count(word) < 3
        is_place = len(word) > 1 and (word[-1] in "外内边旁面" or "里" in word[1:])
        return bool(found) or (is_place and not is_spelled_out(word))
