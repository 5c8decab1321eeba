"""A message as the rules match it: folded, without its punctuation and its courtesies."""

from __future__ import annotations

import re
from functools import lru_cache

from providers.language.normalize import HAN, fold
from providers.voices.base import Language

# What turns an order into a polite question. It may open any request.
POLITELY = (
    r"(?:(?:(?:can|could|would|will) you|i (?:want|need|would like) you to|id like you to|lets"
    r"|please|just|now|kindly|maybe) |你|您|能不能|可不可以|能否|可以|能|请|帮我|帮忙|麻烦|快)*"
)
_LONGEST = 200  # characters. No rule matches more, and each would take time to find that out.
_OPENING = re.compile(
    r"^(?:(?:please|hey|ok|okay|um+|uh+|er|oh|well|so|and|now|hi|hello|sorry|excuse me) "
    r"|请问|请|麻烦|你好|嗯|呃|哎|嘿|喂|那么|那(?![个盏台里])|对了)+(?=.)"
)
_CLOSING = re.compile(
    r"(?<=.)(?: (?:please|thanks|thank you|for me|for us|ok|okay|will you|then)"
    r"|好不好|可以吗|行不行|(?<![你还])好吗|行吗|好么|谢谢|[吧啊呀呢啦哦嘛呗哈])+$"
)
_EMPTY = re.compile(r"['’‘]|\b(?:actually|exactly)\b|到底")
_MARK = re.compile(r"(?:[^\w%.]|_|\.(?!\d))+")
_SPACE_IN_CHINESE = re.compile(f" (?=[{HAN}])|(?<=[{HAN}]) ")
_SHORTHAND = {"u": "you", "ur": "your", "r": "are", "pls": "please", "plz": "please"}
_CHINESE = re.compile(f"[{HAN}]")
_ENGLISH_ABOUT_CHINESE = re.compile(r"\W*[A-Za-z']+ [A-Za-z]+[^的了吗把请是]*")
_YES_OR_NO_QUESTION = re.compile(
    r"(?:do|does|did|have|has|are|were|was|should|shall) (?:you|i|it|they)\b"
    r"(?! (?:mind|think you|again|once|twice|on|off|\w+ (?:more )?times?)\b).*"
    r"|(?!.*(?:能|可以|可否|请|帮|麻烦|给我|好吗|行吗)).*(?:吗|[^什怎]么|没|没有)"
    r"|.*(?:是不是|有没有|会不会).*"
)
_BACK_SOON = re.compile(r"(?:be )?(?:right )?back (?:in|at|by|after|on|around|tomorrow|tonight)\b")


@lru_cache(maxsize=1)  # Each rule asks for it.
def bare(text: str) -> str:
    """Empty for a text that is too long for any rule."""
    if len(text) > _LONGEST:
        return ""
    words = _MARK.sub(" ", _EMPTY.sub("", fold(text))).split()
    plain = _SPACE_IN_CHINESE.sub("", " ".join(_SHORTHAND.get(one, one) for one in words))
    return _CLOSING.sub("", _OPENING.sub("", plain.replace("著", "着"))).strip()


def either(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{one})" for one in patterns))


def captured(found: re.Match[str] | None) -> str:
    """What the alternative that matched has in its groups."""
    return " ".join(filter(None, found.groups())).strip() if found else ""


def language_of(text: str) -> Language:
    """An English sentence may name something in Chinese, and a Chinese one in English."""
    is_chinese = _CHINESE.search(text[:_LONGEST])
    return "zh" if is_chinese and not _ENGLISH_ABOUT_CHINESE.fullmatch(text[:_LONGEST]) else "en"


def takes_leave(text: str) -> bool:
    """Whether it is the speaker who will be "back in a minute"."""
    return bool(_BACK_SOON.match(bare(text)))


def only_asks(text: str) -> bool:
    """Whether a text with an order's words asks about it: "did you wave", 你跳舞吗."""
    is_polite = re.search("请(?!问)|麻烦|好[吗么]|行吗|可以吗", fold(text[:_LONGEST]))
    return not is_polite and bool(_YES_OR_NO_QUESTION.fullmatch(bare(text)))
