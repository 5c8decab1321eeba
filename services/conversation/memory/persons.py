"""Turns a person's words about themselves into words to them, or about them."""

from __future__ import annotations

import re

from services.conversation.memory.wording import is_chinese, pattern

_TO_THEM = {
    "i am": "you are",
    "i was": "you were",
    "i": "you",
    "me": "you",
    "my": "your",
    "mine": "yours",
    "myself": "yourself",
    "we": "you",
    "our": "your",
    "us": "you",
    "can not": "cannot",
    "you are": "I am",
    "your": "my",
    "you": "me",
}
_ABOUT_THEM = {
    "i": "the user",
    "me": "the user",
    "my": "the user's",
    "mine": "the user's",
    "our": "the user's",
}
_ADVERBS = (
    "(?:(?:really|just|also|still|absolutely|totally|actually|always|usually|never|often|normally|"
    "now|no longer|simply|truly|quite|definitely) )*"
)
_IRREGULAR = {"am": "is", "have": "has", "do": "does", "go": "goes", "study": "studies"}
_REGULAR = (
    "like|love|enjoy|adore|prefer|hate|dislike|detest|live|come|work|play|speak|eat|drink|wear|set|"
    "keep|own|get|wake|take|walk|read|want|need|collect|sleep|ride|drive|attend|park|leave|swim|run|"
    "use|build|make|volunteer|cycle|grow|know|code|program|bake|paint|draw"
)


def to_them(text: str) -> str:
    """So "I like your voice" becomes "you like my voice"."""
    if is_chinese(text):
        return text.translate(str.maketrans("我你您", "你我我"))

    def swap(found: re.Match[str]) -> str:
        is_subject = pattern(r"\b(?:when|if|that) $").search(text[: found.start()])
        return "I" if found[0].lower() == "you" and is_subject else _TO_THEM[found[0].lower()]

    return _any_of(_TO_THEM).sub(swap, text)


def about_them(text: str) -> str:
    """A small model takes "my name is Ann" for its own name, so a prompt says "the user's"."""
    if is_chinese(text):
        return text.replace("我", "用户") + "。"
    verb = pattern(rf"\b(I {_ADVERBS})({'|'.join(_IRREGULAR)}|{_REGULAR})\b")
    text = verb.sub(lambda found: found[1] + _IRREGULAR.get(found[2], f"{found[2]}s"), text)
    text = _any_of(_ABOUT_THEM).sub(lambda found: _ABOUT_THEM[found[0].lower()], text)
    return f"{text[:1].upper()}{text[1:]}."


def _any_of(swaps: dict[str, str]) -> re.Pattern[str]:
    longest_first = sorted(swaps, key=len, reverse=True)
    return pattern(rf"\b(?!(?-i:US)\b)(?:{'|'.join(longest_first)})\b")
