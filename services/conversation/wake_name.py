"""Takes the name that a robot is called by off a message."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from services.conversation.sounds_like import sound
from services.orders.tokens import PAUSE, Tokens, literal

# Every robot answers to these.
COMMON_NAMES = ("robot", "机器人")
_GREETINGS = ("hey", "hi", "hello", "ok", "okay", "你 好", "嘿", "嗨", "喂", "哎")
_FOR_SOMEBODY = re.compile(
    r"(?i) (?:for|to|at) (?:(?:my|the|our) )?(?:grand(?:ma|pa|ad|mother|father)|granny"
    r"|m[ou]m(?:my)?"
    r"|dad(?:dy)?|mother|father|baby|kids|children|brother|sister|friends?|guests?|teacher"
    r"|camera)\b"
    r"|(?:^|(?<=[请你来，,]))[给跟向为](?:宝宝|孩子|小朋友|爷爷|奶奶|外公|外婆|姥姥|姥爷|爸爸|妈妈"
    r"|弟弟|妹妹"
    r"|哥哥|姐姐|老师|客人|同学)们?"
)
_AFTER_A_NAME = re.compile(r"^[\s,.!?:;~，。！？：；、～…—-]+")


def without_name(text: str, names: Iterable[str], *, heard: bool = False) -> str | None:
    """None unless a name opens the text, or follows its last comma. Empty for the name alone.

    If the text was `heard`, whatever sounds the same as a name counts too.
    """
    tokens, key = Tokens(text), sound if heard else str
    if text.isascii():  # Pinyin's tables are then never loaded.
        names = [one for one in names if one.isascii()]
    places = [at for at, word in enumerate(tokens.words) if word != PAUSE]
    words = [key(tokens.words[at]) for at in places]
    called, greetings = (
        [[key(word) for word in literal(one).split() if word != PAUSE] for one in some]
        for some in (names, [one for one in _GREETINGS if one.isascii() or not text.isascii()])
    )
    start = 0 if _length(words, called) else _length(words, greetings)
    end = start
    while length := _length(words[end:], called):  # 小多小多
        end += length
    if end > start:
        return _AFTER_A_NAME.sub("", text[tokens.span(places[end - 1], places[end - 1] + 1)[1] :])
    length = _length(words[::-1], [name[::-1] for name in called])
    if 0 < length < len(words) and tokens.words[(first := places[-length]) - 1] == PAUSE:
        return text[: tokens.span(first - 1, first)[0]] + "?" * text.rstrip().endswith(("?", "？"))
    return None


def without_asides(text: str, names: Iterable[str]) -> str | None:
    """Less a name at its end and a "for grandma". None if it has neither."""
    called = "|".join(map(re.escape, names))
    shorter = re.sub(rf"(?i)(?:\blittle |小|(?<![a-z]))(?:{called})(?=\W*$)", "", text)
    shorter = _FOR_SOMEBODY.sub("", shorter).strip()
    return shorter if shorter != text else None


def _length(words: Sequence[str], phrases: Iterable[Sequence[str]]) -> int:
    """Of the longest phrase that the words begin with."""
    return max((len(one) for one in phrases if words[: len(one)] == one), default=0)
