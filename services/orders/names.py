"""Finds the name that the robot is called by, before or after an order. Any name will do."""

from __future__ import annotations

import re
from difflib import get_close_matches

from providers.language.normalize import HAN
from services.orders.matcher import Matcher
from services.orders.tokens import PAUSE, Tokens

_CHINESE_NAME = re.compile(rf"(?=[{HAN}]+$)(?:([小阿老].)(?:\1|同学)?|(.)\2|.[宝仔财福]|天猫精灵)")
_ENGLISH_NAME = re.compile(r"(?!.*(?:ing|ed|[^lmi]ly|[a-z]{4}ly)$)[a-z]{2,12}")
_GREETINGS = ("hey", "hi", "hello", "ok", "okay", "好", "嘿", "嗨")
_REQUESTS = re.compile(
    r"please|(?:can|could|would|will)you|(?:turn|switch)(?:on|off|the)|请|帮|麻烦"
)
_LONGEST = 4  # tokens


class Names:
    """The places in one text where a name may stand."""

    def __init__(self, tokens: Tokens, matcher: Matcher, known_words: frozenset[str]) -> None:
        self._tokens = tokens
        self._words = tokens.words
        self._matcher = matcher
        self._known_words = known_words

    def before_orders(self, start: int) -> list[int]:
        """Where such a name ends. It must be called out: 小鸟飞 and "birds fly" are stories."""
        return [end for end in self._ends(start) if self._is_called(start, end)]

    def uncalled(self, start: int) -> list[int]:
        """Where a name such as 小多 ends, which needs no comma if only orders follow it."""
        is_pet_name = self._words[start] == "小" and not self._matcher.find("creature", start)
        return self._ends(start) if is_pet_name else []

    def after_orders(self, start: int) -> list[int]:
        if self._words[start - 1] != PAUSE or self._tokens.ends_sentence(start - 1):
            return []
        last = len(self._words) - (self._words[-1] == PAUSE)
        if not 0 < last - start <= _LONGEST or self._tokens.written(start, start + 1).islower():
            return []
        return [end for end in self._ends(start) if end == last]

    def _ends(self, start: int) -> list[int]:
        word = self._words[start]
        if word.isascii():
            if not _ENGLISH_NAME.fullmatch(word) or word in self._known_words:
                return []
            # A slip of the finger, such as "wvae", is no name.
            slips = get_close_matches(word, self._known_words, cutoff=0.75)
            if any(sorted(one) == sorted(word) or len(one) > 4 < len(word) for one in slips):
                return []
            ends = [start + 2] * (self._words[start + 1 : start + 2] == [word]) + [start + 1]
        else:
            ends = [
                end
                for end in range(min(start + _LONGEST, len(self._words)), start, -1)
                if _CHINESE_NAME.fullmatch("".join(self._words[start:end]))
            ]
        return [] if ends and self._matcher.find("not_a_name", start) else ends

    def _is_called(self, start: int, end: int) -> bool:
        if self._words[end : end + 1] == [PAUSE]:
            # A colon follows a speaker, and "then" follows an order.
            return not self._tokens.is_colon(end) and not self._matcher.find("joint", end + 1)
        half = (start + end) // 2
        is_doubled = end - start > 2 and self._words[start:half] == self._words[half:end]
        is_greeted = start > 0 and self._words[start - 1] in _GREETINGS
        is_asked = _REQUESTS.match("".join(self._words[end : end + 3]))
        return is_doubled or is_greeted or bool(is_asked) or self._words[end - 1] == "学"
