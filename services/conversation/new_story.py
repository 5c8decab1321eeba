"""Recognises a request that the robot make a story up."""

from __future__ import annotations

import re

from services.conversation.phrases import POLITELY, bare, either

_STORY = r"(?:(?:story|stories|(?:fairy ?)?tale|fable)\b)"
_SOME = r"(?:(?:me|us) )?(?:an?|another|one more|some) (?:\w+ ){0,4}"
_STORY_ZH = "(?:故事|童话|寓言)"
_ASKING = re.compile(rf"{POLITELY}(?:[给为帮]我们?|我们?[想要]+[让请听]?你?|再|来|现在|随便|自己)*")
_MAKE_UP = either(
    r"(?:make ?up|make|invent|create|write|compose|imagine|improvise|(?:think|dream) (?:up|of)"
    rf"|come up with) (?:{_SOME}|your own )?{_STORY}",
    rf"(?:tell |i want )?{_SOME}(?:new|made up|original) (?:\w+ )?{_STORY}",
    rf"tell {_SOME}{_STORY} (?:of your own|(?:that )?you (?:made|make) up)",
    rf"(?:现?编|创作|写|想(?=一?个))(?![的得完了过]).{{0,60}}{_STORY_ZH}(?!.*(?:难|怎么|为什么))",
    rf"[讲说]?一?个?(?:新的?{_STORY_ZH}|(?:你?自己编|你编|原创).{{0,30}}{_STORY_ZH})",
)


def asks_to_make_up_a_story(text: str) -> bool:
    said = bare(text[:200])
    asking = _ASKING.match(said)
    return bool(_MAKE_UP.match(said, asking.end() if asking else 0))
