"""Finds the names in a Chinese story, which has no capitals and no spaces to show them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from providers.language.characters.lexicon import lexicon
from providers.language.characters.mentions import SPOKEN

CLAUSE = re.compile(rf"[^\s{SPOKEN},.!?;:。…—()]+(?: +[^\s{SPOKEN},.!?;:。…—()]+)*")
_NAMED = re.compile(
    r"(?:名叫|叫做|叫作|名字叫|名字是|[孩人子娘她他它狗猫]叫)([\u4e00-\u9fff]{2,5}?)(?:的|\b)"
)
_LATIN_NAME = re.compile(r"[A-Z][a-z]+")
_AFTER_A_WORD = re.compile("[和跟同与对向给朝问]")
_LONGEST_NAME = 5
_LONGEST_OPENER = 4
# A longer string is the name if it stands in this share of the places where the shorter does.
_NEARLY_ALWAYS = 0.75


@cache
def letters(name: str) -> frozenset[str]:
    """The characters of one of the lexicon's lists."""
    return frozenset("".join(lexicon("zh").words[name]))


def past_openers(clause: str) -> int:
    """Where a clause goes on after words such as 于是 and 有一天."""
    openers, at = lexicon("zh").words["openers"], 0
    while size := next(
        (n for n in range(_LONGEST_OPENER, 0, -1) if clause[at : at + n] in openers), 0
    ):
        at += size
    return min(at, len(clause))


def find_names(narration: str, whole: str) -> set[str]:
    """`whole` is the text with its lines, in which a name may stand too."""
    clauses = CLAUSE.findall(narration)
    openings = [clause[past_openers(clause) :] for clause in clauses]
    names = {one for one in _NAMED.findall(whole) if _may_be_name(one)}
    names |= set(_LATIN_NAME.findall(narration))
    names |= _recurring(openings, whole)
    later = (clause[at.end() :] for clause in clauses for at in _AFTER_A_WORD.finditer(clause))
    for words in {*(one[:8] for one in openings), *(one[:8] for one in later)}:
        if not words.startswith(tuple(names)) and (name := _by_spelling(words)):
            names.add(name)
    for found in re.finditer(
        rf"(?:^|[\s{SPOKEN}。!?,])(\w{{2,6}}?)(?:说道?|问道?|回答说?|曰):", narration
    ):
        speaker = found[1][past_openers(found[1]) :]
        if _may_be_name(speaker) and not any(name in speaker for name in names):
            names.add(speaker)
    return {one for one in names if not _holds_a_being(one) or _is_spelled_out(one)}


def _recurring(openings: Iterable[str], whole: str) -> set[str]:
    """Strings that start clauses, stand together again and again, and do what only people do."""
    names, doings = set(), tuple(lexicon("zh").words["doings"])
    starts = [one[:_LONGEST_NAME] for one in openings if len(one) > 2 and _may_start(one)]
    counts = Counter[str]()
    for start in dict.fromkeys(starts):
        name = start[:2]
        counts[name] = counts[name] or whole.count(name)
        if counts[name] < 2:
            continue
        for size in range(3, len(start) + 1):
            count = whole.count(start[:size])
            is_sound = start[size - 1] in letters("sounds") and _is_spelled_out(name)
            if count < (2 if is_sound else max(2, counts[start[:2]] * _NEARLY_ALWAYS)):
                break
            if start[size - 1] in letters("no_edges") and not is_sound:
                break
            name = start[:size]
        if name in names or not _may_be_name(name):
            continue
        places = [found.end() for found in re.finditer(re.escape(name), whole)]
        acts = sum(whole.startswith(doings, at) for at in places)
        if (
            _is_spelled_out(name)
            or name[0] == name[1] in letters("given")
            or acts > len(places) / 12
        ):
            names.add(name)
    return names


def _by_spelling(words: str) -> str | None:
    """A name that stands only once is known by its characters: 小明, 王芳, 汤姆."""
    given, surnames = letters("given"), letters("surnames")
    if len(words) < 2:
        return None
    if words[0] in "小阿老" and (words[1] in given or words[1] in surnames):
        if not _holds_a_being(words[1:4]) and words[:2] not in ("小石", "小叶", "老高"):
            return words[:2]
    if words[0] in surnames and words[1] in given and not _holds_a_being(words[:3]):
        return words[:3] if words[2:3] in given else words[:2]
    if words[0] == words[1] in given:
        return words[:2]
    size = next((at for at, one in enumerate(words) if one not in letters("sounds")), len(words))
    rest = words[size:]
    acts = rest.startswith((*lexicon("zh").words["doings"], "向", "对", "和", "跟"))
    return words[:size] if size > 1 and (acts or size > 2) and _may_be_name(words[:size]) else None


def _is_spelled_out(name: str) -> bool:
    return letters("sounds").issuperset(name)


def _may_start(words: str) -> bool:
    return words[0] not in letters("no_edges") and "\u4e00" <= words[0] <= "\u9fff"


def _may_be_name(words: str) -> bool:
    if not 2 <= len(words) <= _LONGEST_NAME or not _may_start(words):
        return False
    lists = lexicon("zh").words
    if words in lists["look_alikes"] or words in lists["doings"] or words in _MANNERS:
        return False
    return _is_spelled_out(words) or letters("no_edges").isdisjoint(words[1:])


def _holds_a_being(words: str) -> bool:
    beings = lexicon("zh").beings
    return any(words[at : at + n] in beings for at in range(len(words)) for n in (1, 2, 3))


# They stand before a verb as a name does.
_MANNERS = frozenset(
    [
        "大声",
        "小声",
        "低声",
        "轻声",
        "高声",
        "齐声",
        "心里",
        "心中",
        "心想",
        "哈哈",
        "呵呵",
        "嘻嘻",
        "轻轻",
        "悄悄",
        "偷偷",
        "默默",
        "渐渐",
        "连忙",
        "急忙",
        "马上",
        "顿时",
        "微微",
        "仔细",
        "认真",
        "继续",
        "似乎",
        "仿佛",
        "十分",
        "特别",
        "抬头",
        "低头",
        "转身",
        "声音",
        "大家",
        "时候",
        "实在",
        "简直",
        "根本",
        "永远",
        "必须",
        "从来",
        "平时",
        "路上",
        "里面",
        "故事",
        "那里",
        "解释",
        "警告",
        "安慰",
        "补充",
        "叹息",
    ]
)
