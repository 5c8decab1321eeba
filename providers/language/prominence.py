"""How likely a phrase is to be the event that its sentence tells, and not just its setting."""

from __future__ import annotations

import re

from providers.language.nouns import is_aside, is_background
from providers.language.sentences import Sentences

_ASIDE, _BACKGROUND, _AFTERTHOUGHT = 0.4, 0.65, 0.75  # what is left of a prominence
_LONG_PREAMBLE = 24  # English words and marks
_WALKS = frozenset(("going", "returning", "leaving"))
# Each character past a short sentence's takes a little, down to what is left in any long one.
_SHORT_SENTENCE, _LOSS_FOR_A_CHARACTER, _IN_A_LONG_SENTENCE = 12, 0.006, 0.78
_HASTE, _HURRIED = frozenset("跑冲追奔扑赶闯"), 1.2
_REACH = 10  # characters
# A Chinese clause of cause or habit is marked before its verb, and one of time after it.
_CAUSE_OR_HABIT = re.compile(
    r"(?:因为|由于|自从|虽然|既然|每[天日年次晚]|[常经时]常|总是|有时)\w*$"
)
_TIME = re.compile(r"\w*?(?:时|时候|[了以之]后|[嗰𠮶]阵),")


def prominence(written: list[str], start: int, topic: str, sentences: Sentences) -> float:
    """A long English sentence tells its event early, and goes on with reasons and asides."""
    if not written[start].isascii():
        return _of_a_walk(written, start, sentences) if topic in _WALKS else 1.0
    if is_aside(written, start):
        return _ASIDE
    is_late = start - sentences.bounds(start)[0] > _LONG_PREAMBLE
    return (_BACKGROUND if is_background(written, start) else 1) * (_AFTERTHOUGHT if is_late else 1)


def _of_a_walk(written: list[str], start: int, sentences: Sentences) -> float:
    """In Chinese. A stage has room for few walks, and the plot's own are quick or briefly told."""
    first, last = sentences.bounds(start)
    excess = max(last - first - _SHORT_SENTENCE, 0)
    share = max(1 - excess * _LOSS_FOR_A_CHARACTER, _IN_A_LONG_SENTENCE)
    before = "".join(written[max(start - _REACH, first) : start])
    if _CAUSE_OR_HABIT.search(before) or _TIME.match("".join(written[start : start + _REACH])):
        return share * _BACKGROUND
    return share * _HURRIED if written[start] in _HASTE else share
