"""Chinese narration as clauses, and the patterns that show where a subject ends."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from functools import cache
from itertools import groupby
from typing import NamedTuple

from providers.language.characters.lexicon import lexicon
from providers.language.characters.mentions import SPOKEN

COUNTERS = "个只位头条群名匹棵朵把颗块片座辆根张粒株盏台支口"
_MARKS = rf"{SPOKEN},.!?;:。…—()\s"
_SENTENCE_ENDS = frozenset(f"。.!?\n{SPOKEN}")
# A short clause that ends so only says when or where.
SETTINGS = "时候后前天里上中下年日晨晚儿间午久末"


class Clause(NamedTuple):
    """The words between two marks."""

    start: int
    opening: int  # where it goes on after words such as 于是 and 有一天
    end: int
    starts_sentence: bool
    is_first: bool  # its sentence has had no room for a subject yet


class Patterns(NamedTuple):
    """Built from the word lists, once."""

    clause: re.Pattern[str]
    word: re.Pattern[str]  # a being, a word that looks like one, or a pronoun
    speech: re.Pattern[str]
    reply: re.Pattern[str]
    act: re.Pattern[str]  # adverbs and a verb; its group is set if only someone does that
    predicate: re.Pattern[str]  # how the words after a subject start
    no_name: re.Pattern[str]
    actor: re.Pattern[str]  # a few characters, and then what only someone does


@cache
def letters(name: str) -> frozenset[str]:
    """The characters of one of the lexicon's lists."""
    return frozenset("".join(lexicon("zh").words[name]))


def _branches(words: Iterable[str]) -> str:
    """Takes the longest. Words that start alike share a branch, which is much quicker."""
    branches = []
    for first, alike in groupby(sorted(words), key=lambda word: word[0]):
        rests = sorted((word[1:] for word in alike), key=len, reverse=True)
        branches.append(first + (f"(?:{'|'.join(rests)})" if rests != [""] else ""))
    return f"(?:{'|'.join(branches)})"


def _any_of(words: Collection[str]) -> str:
    """Fails at once where none can start. A search is quicker without that."""
    return f"(?:(?=[{''.join(sorted({word[0] for word in words}))}]){_branches(words)})"


@cache
def patterns() -> Patterns:
    beings, lists = lexicon("zh")
    edges = "".join(sorted(letters("no_edges")))
    counted = rf"有?(?:[那这嗰呢每]?[一两三四五六七八九十几]|[那这嗰呢每有])[{COUNTERS}些]"
    openers = rf"(?:{counted}|{_any_of(lists['openers'])}|(?!(.)\3)[可当等连其])*"
    # A space ends a clause, unless it only sets Latin letters apart.
    body = rf"(?:[^{_MARKS}]{{1,80}}(?:(?:(?<=[!-z]) | (?=[0-z]))[^{_MARKS}]{{1,40}}){{0,4}})?"
    manner = r"\w\w(?:\w\w)?地|[笑哭红低抬含流叹]着\w??"
    adverbs = rf"(?:{_any_of(lists['adverbs'])}|{manner}){{0,3}}"
    toward = r"(?:[对跟向朝冲同谓]\w{1,5}?)??"
    doings = _any_of(lists["doings"]) + "(?![题法案台声容脸])"  # 问题 and 笑声 are no verbs
    motions = _any_of(lists["motions"])
    return Patterns(
        clause=re.compile(rf"([{_MARKS}]*)({openers}){body}"),
        word=re.compile(_branches({*beings, *lists["look_alikes"], *"他她它牠佢伊我人"})),
        speech=re.compile(_branches(lists["speech"]) + "(?<![知味街难]道)"),
        reply=re.compile(_any_of(lists["replies"])),
        act=re.compile(rf"{adverbs}{toward}(?:({doings})|{motions})"),
        predicate=re.compile(
            rf"[{edges}{_MARKS}、]|\Z|{_any_of(lists['adverbs'])}|{doings}|{motions}|\w\w地"
        ),
        no_name=re.compile(_any_of(lists["no_names"] | lists["adverbs"] | lists["doings"])),
        actor=re.compile(
            rf"((?:[^{edges}{_MARKS}]|.(?=[子头儿])|{_any_of(lists['odd_nouns'])})[^{edges}{_MARKS}]{{0,4}}?)"
            rf"(?={adverbs}{toward}{doings})"
        ),
    )


def find_clauses(text: str) -> list[Clause]:
    clauses, is_first = list[Clause](), True
    word = patterns().word
    for found in patterns().clause.finditer(text):
        (start, opening), end = found.span(2), found.end()
        if start == end:  # the marks that end the text
            break
        starts_sentence = not clauses or not _SENTENCE_ENDS.isdisjoint(found[1])
        is_first = is_first or starts_sentence
        clauses.append(Clause(start, opening, end, starts_sentence, is_first))
        is_first = is_first and (
            opening == end
            or (end - opening < 8 and text[end - 1] in SETTINGS and not word.match(text, opening))
        )
    return clauses
