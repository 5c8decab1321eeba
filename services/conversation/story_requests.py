"""Reads a wish for a story that the library may have."""

from __future__ import annotations

import re
from typing import NamedTuple

from services.conversation.phrases import POLITELY, bare, captured, either

_TELL = (
    r"(?:(?:tell|read|play|perform|recite|do|act out|start)(?: to)?(?: me| us| the class"
    r"| everyone)?"
    r"|(?:i|we) (?:want|would (?:like|love)|wanna)(?: to)?(?: hear)?|id (?:like|love)(?: to hear)?"
    r"|(?:lets )?(?:hear|have)"
    r"|can (?:i|we) (?:hear|have)|how about|what about)"
)
_KIND = r"(?:(?:little|short|nice|good|bedtime|quick|funny|other) )*"
_TELL_ZH = (
    "(?:(?:再?[给跟为](?:我们|我|大家|孩子们?|小朋友们?))?[再来]?"
    "(?:讲讲|说说|[讲说读念来]|表演|播放)"
    "|我们?[想要]+听)"
    "(?:给我们?)?(?:一?[下遍])?"
)
_ANY = either(
    rf"(?:{_TELL} )?(?:a|another|one more|some|any) {_KIND}(?:story|stories|tale|book)(?: now)?"
    r"|story ?time",
    r"(?:tell|read)(?: me| us)? another(?: one)?|再讲一个|换一?个故事",
    rf"{_TELL_ZH}(?:一?[个段篇])?(?:别的|其他的?|好听的|睡前|小)*故事(?:给我们?)?(?:听听?)?吗?",
)
_ON_A_TOPIC = either(
    rf"{_TELL} (?:a|another) {_KIND}(?:(?:story|tale) (?:about|of|with|on) (.+)|(.+) story)",
    rf"{_TELL_ZH}一?[个段篇](?:关于|有关|有)?(.+?)的?故事(?:给我们?)?(?:听听?)?吗?",
)
_CERTAIN = either(
    rf"{_TELL} (?:the|that) (?:one|story|tale) (?:about|of|with|called|where|named) (.+?)"
    r"(?: again)?",
    rf"{_TELL} (?:the|that|my|our) (.+?) (?:story|one|tale)(?: again)?",
    r"(?:the one|(?:the )?story) (?:about|with|of) (.+)",
    rf"{_TELL_ZH}(?:[那这]个)?(?:关于|有关|有)?(.+?)的?(?:[那这]个)?故事(?:给我们?)?(?:听听?)?吗?",
    rf"{_TELL_ZH}(?:那个)?(?:关于|有)?(.+?)的?那一?个",
)
_DO_YOU_KNOW = either(
    r"do you (?:know|have) (.*(?:story|one about).*)", "你?(?:知道|会讲|有没有|有)(.+故事)吗?"
)
_TITLE = either(
    rf"(?=.*\b(?:tell|read|play|perform|recite|act|hear)\b){_TELL} (?!about |me |us )(.+?)"
    r"(?: again)?",
    rf"{_TELL_ZH}(.+?)吗?",
)
_LIST = either(
    r"(?:what|which) stories (?:do you (?:know|have)|can you (?:tell|read)(?: me| us)?|are there"
    r"|have you got)",
    r"(?:list|show|tell)(?: me)? (?:your|the|all(?: your| the)?) stories|do you (?:know"
    r"|have) any stories",
    "你?都?(?:会讲|能讲|知道|有|会)(?:些?什么|哪些|啥)故事|你会讲故事吗",
)
_EMPTY_WORDS = re.compile(
    r"\b(?:the|a|an|and|of|to|who|that|which|in|on|with|little|some)\b|[的和与跟]|一[只个条头]"
    r"|那[只个]"
)


class StoryRequest(NamedTuple):
    """A wish to be told a story."""

    words: str  # its title or its subject; empty for any story
    is_certain: bool = False  # the person means a story that exists, so none is to be made up
    is_title: bool = False  # nothing says that it is a story, unless one has this title
    only_asks: bool = False  # whether the robot knows it

    def searches(self) -> list[str]:
        """The most literal first."""
        plain = _EMPTY_WORDS.sub(" ", self.words)
        stems = re.sub(r"(?<=\w{3})(?:es|s)\b|(?:^|(?<= ))[小大老](?=\w)|(?<=\w)子\b", "", plain)
        return [one for one in dict.fromkeys((self.words, plain, stems)) if one.strip()]


def asks_for_titles(text: str) -> bool:
    return bool(_LIST.fullmatch(bare(text)))


def story_request(text: str) -> StoryRequest | None:
    said = re.sub(f"^{POLITELY}", "", bare(text))
    if named := captured(_DO_YOU_KNOW.fullmatch(said)):
        wish = story_request(f"tell {named}" if named.isascii() else f"讲{named}")
        return wish and wish._replace(is_certain=True, only_asks=True)
    if _ANY.fullmatch(said):
        return StoryRequest("")
    if words := captured(_ON_A_TOPIC.fullmatch(said)):
        return StoryRequest(words)
    if words := captured(_CERTAIN.fullmatch(said)):
        return StoryRequest(words, is_certain=True)
    words = captured(_TITLE.fullmatch(said))
    return StoryRequest(words, is_title=True) if words else None
