"""What a person may have said, where a recogniser wrote words that only sound like an order."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice, pairwise
from typing import Literal, NamedTuple

from providers.language.normalize import HAN, fold
from services.conversation.sounds_like import is_near, sound
from services.orders.targets import common, home_of
from services.orders.tokens import PAUSE, Tokens, literal
from services.orders.vocabulary import action_patterns, known_words
from services.profiles import Profile

_Kind = Literal["device", "action", "risky", "other"]
_Phrase = tuple[str, ...]

_LONGEST_TEXT = 80  # characters
_MOST_CHANGES = 3
_MOST_GUESSES = 24
_ORDER_WORDS = (
    "louder slower quieter faster volume 音量 语速 大声 小声 声音 "
    "turn switch twice times steps then off set 开 关 把 请 打开 关闭 关掉 关上 调到 调成 设为 "
    "设置 几点 几号 星期几 "
    "一下 然后 接着 再 分钟 秒 多少 读取 向左 向右 向前 向后 往前 往后 次 步 遍 度"
)
# The recogniser's spelling is an everyday word, so only these places make it another.
_IN_CONTEXT = (
    (r"\b(?:too?)(?= (?:times|steps|seconds|minutes)\b)", "two"),
    (r"\b(?:fore?)(?= (?:times|steps)\b)", "four"),
    (r"\bwon(?= (?:time|step|second|minute)\b)", "one"),
    (r"\b(?:tree|free)(?= (?:times|steps)\b)", "three"),
    (r"(?:(?<=turn )|(?<=switch ))of\b|(?<=\w )of(?=\W*$)", "off"),
    (r"\b(?:four|for|fore) ?words?\b", "forward"),
    (r"\bback ?(?:words?| wards?)\b", "backward"),
    (r"\b(?:way of|we've)(?= (?:once|twice|\w+ times|your|and|then)\b)", "wave"),
    (r"\b(?:not|naught)(?= (?:\w+ times|your head)\b)|(?<=and )not\W*$|(?<=then )not\W*$", "nod"),
    (r"(?<=your )(?:had|hat)\b", "head"),
    (r"[亮量凉梁良俩辆](?=[次步遍])", "两"),
    (r"(?<=[两三四五六七八九十\d])[不部布](?=\W*$|然后|再)", "步"),
)
# Changing one of these could turn an order into its opposite.
_KEPT = frozenset(["不", "别", "没", "勿", "停", "开", "关", "on", "off", "no", "not", "dont"])
_COUNT = re.compile(r"once|twice|\w+ times|[一两二三四五六七八九十\d]+ [次遍步]")
_AMID = ("个", "一下", "两下", "两次", "三下", "三次")
_CHINESE_RUN = re.compile(f"[{HAN}~]{{2,}}")
# Switched by mistake, such a device does no harm.
_HARMLESS = frozenset(["light", "fan"])


class Guess(NamedTuple):
    """One way to read what was heard."""

    text: str
    is_sure: bool  # if not, ask before carrying it out
    cost: int  # how far it is from what was heard


class _Change(NamedTuple):
    start: int
    end: int
    meant: _Phrase
    is_sure: bool
    cost: int


def simplified(text: str) -> str:
    """Only the Chinese characters change."""
    return re.sub(f"[{HAN}]+", lambda run: fold(run[0]), text)


def guesses(text: str, profile: Profile) -> list[Guess]:
    """The nearest first. Most are no orders, which is for the caller to find out."""
    if len(text) > _LONGEST_TEXT:
        return []
    mended = fold(text).replace("’", "'")
    for heard, meant in _IN_CONTEXT:
        mended = re.sub(heard, meant, mended)
    tokens = Tokens(mended).words
    # A recogniser puts a comma wherever the speaker draws breath.
    words = [word for word in tokens if word != PAUSE]
    changes = sorted(_changes(words, profile), key=lambda one: one.cost)[:12]
    found = [Guess(mended, True, 0), Guess(_written(words), True, 0)]
    for size in range(1, _MOST_CHANGES + 1):
        for some in combinations(sorted(changes), size):
            if all(one.end <= other.start for one, other in pairwise(some)):
                cost = sum(one.cost for one in some)
                is_sure = all(one.is_sure for one in some) and sum(one.cost > 1 for one in some) < 2
                found.append(Guess(_written(_changed(words, some)), is_sure, cost))
    found.sort(key=lambda one: (one.cost, not one.is_sure))
    different = {one.text: one for one in reversed(found) if one.text != fold(text)}
    return list(islice((one for one in found if different.get(one.text) is one), _MOST_GUESSES))


def _changes(words: Sequence[str], profile: Profile) -> Iterator[_Change]:
    vocabulary, kept = _vocabulary(profile), _kept(profile)
    # Words that name something as they stand are taken at their word.
    named = {
        at
        for phrase in (*vocabulary, *_home_words())
        for start in range(len(words))
        if tuple(words[start : start + len(phrase)]) == phrase
        and (len(phrase) > 1 or vocabulary.get(phrase) != "other")
        for at in range(start, start + len(phrase))
    }
    for meant, kind in vocabulary.items():
        for start in range(len(words) - len(meant) + 1):
            end = start + len(meant)
            wrong = [(at, word) for at, word in enumerate(meant, start) if words[at] != word]
            if not wrong or any(
                at in named or words[at] in kept or words[at].isascii() != word.isascii()
                for at, word in wrong
            ):
                continue
            unlike = [(words[at], word) for at, word in wrong if sound(words[at]) != sound(word)]
            if not unlike:
                yield _Change(start, end, meant, True, 1)
            elif (
                len(unlike) == 1
                and is_near(*unlike[0])
                and (kind != "other" or len("".join(meant).encode()) > 5)
            ):
                is_counted = bool(_COUNT.match(" ".join(words[end:])))
                is_sure = kind == "device" or (kind == "action" and is_counted)
                yield _Change(start, end, meant, is_sure, 3)


@lru_cache(maxsize=64)
def _vocabulary(profile: Profile) -> dict[_Phrase, _Kind]:
    """The phrases of this robot's orders. An action that moves it from its place is `risky`."""
    home = home_of(profile)
    phrases: dict[str, _Kind] = dict.fromkeys([*_ORDER_WORDS.split(), *home.room_of], "other")
    for pattern, action in action_patterns(profile.actions):
        runs = [run.replace("~", "") for run in _CHINESE_RUN.findall(pattern)]
        parted = [run for run in runs if len(run) == 2]  # 挥挥手, 挥个手
        runs += [
            f"{verb}{amid}{thing}" for verb, thing in map(tuple, parted) for amid in (verb, *_AMID)
        ]
        english = re.findall(r"[a-z]{3,}", re.sub(r"\{.*?\}", "", pattern))
        own = (action.name.replace("_", " "), action.name_zh)
        for phrase in (*own, *(run for run in runs if len(run) > 1), *english):
            if len(phrase) > 1:
                phrases[phrase] = "risky" if action.moves else "action"
    for target in home.targets:
        is_harmless = target.role == "sensor" or target.kinds & _HARMLESS
        phrases |= dict.fromkeys(target.words, "device" if is_harmless else "risky")
    return {tuple(literal(phrase).split()): kind for phrase, kind in phrases.items()}


@lru_cache(maxsize=64)
def _kept(profile: Profile) -> frozenset[str]:
    return _KEPT.union(word for word in known_words(profile) if word.isascii())


@lru_cache(maxsize=1)
def _home_words() -> list[_Phrase]:
    """A robot with no fan is not to switch something else that sounds like one."""
    tables = (common(name).values() for name in ("kinds", "things", "rooms", "quantities"))
    return [tuple(word.split()) for table in tables for words in table for word in words]


def _changed(words: Sequence[str], changes: Sequence[_Change]) -> list[str]:
    result = list(words)
    for one in changes:
        result[one.start : one.end] = one.meant
    return result


def _written(words: Sequence[str]) -> str:
    return re.sub(f" (?=[{HAN}])|(?<=[{HAN}]) ", "", " ".join(words))
