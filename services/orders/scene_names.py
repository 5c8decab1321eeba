"""Finds what a text may be calling for by name: "start movie night", 讲《独木桥》."""

from __future__ import annotations

import re
from typing import NamedTuple

_LONGEST_TEXT = 160
_MARKS = " .!,。！，\"'“”‘’《》「」"
_POLITE = (
    r"(?i)^(?:(?:please|can you|could you|now)\b[ ,]*|[请請]你?|[帮幫]我|[给給](?:我们|我|大家))+"
)
_VERB = (
    r"(?i)(?:(?P<tell>tell(?: me| us)?|perform|recite|act out)|play|start|run|activate|do|set"
    r"|turn on|switch to)\s+|(?P<tell_zh>[讲講]|表演)(?:一?[下个個遍])?"
    r"|播放|[启啟][动動]|[运運]行|[执執]行|[开開][始启啟]|打[开開]|[进進]入|切[换換]到"
)
_NOUN = (
    r"(?i)^(?:the )?(?:story|scene|routine)(?: of| called| about)?:?\s+|^(?:故事|[场場]景)"
    r"|\s+(?:story|scene|routine|mode)$|(?:的|[这這][个個])?(?:故事|[场場]景|模式)$"
)


class Called(NamedTuple):
    """The titles that a text may mean."""

    whole: str  # the text itself
    names: tuple[str, ...]  # what follows a verb, the most literal first
    is_told: bool  # the verb is one for stories alone, so the name can only be a title


def called_for(text: str) -> Called | None:
    if len(text) > _LONGEST_TEXT or "\n" in text.strip():
        return None
    whole = " ".join(text.split()).strip(_MARKS)
    rest = re.sub(r"(?i),? please$|吧$", "", re.sub(_POLITE, "", whole))
    if not (verb := re.match(_VERB, rest)):
        return Called(whole, (), False)
    name = rest[verb.end() :].strip(_MARKS)
    bare = re.sub(_NOUN, "", name).strip(_MARKS)
    names = (name, bare, re.sub(r"(?i)^(?:the|my|our) ", "", bare))
    is_told = bool(verb["tell"] or verb["tell_zh"])
    return Called(whole, tuple(dict.fromkeys(filter(None, names))), is_told)
