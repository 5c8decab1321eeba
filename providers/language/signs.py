"""What in a cue and around it tells whether it is its sentence's event, a detail or a misreading.

A sign is a short text. `chances.py` holds what each one is worth, so a change here needs
`python -m benchmarks.train_chances`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from providers.base import ActionCard
from providers.language.lexicon import concepts
from providers.language.nouns import is_aside, is_background
from providers.language.reading import Cue, Reading

_STEP = 8  # tokens: lengths and places are told in steps of this many
_MOST_STEPS = 5
_MOST_OTHERS = 3
_REACH = 10  # characters
# A Chinese clause of cause or habit is marked before its verb, and one of time after it.
_CAUSE_OR_HABIT = re.compile(
    r"(?:因为|由于|自从|虽然|既然|每[天日年次晚]|[常经时]常|总是|有时)\w*$"
)
_TIME = re.compile(r"\w*?(?:时|时候|[了以之]后|[嗰𠮶]阵),")


def signs_of(cue: Cue, card: ActionCard, sentence: Sequence[Cue], reading: Reading) -> list[str]:
    """For showing the cue by this action. `sentence` is all the cues of its sentence."""
    written, keys = reading.scanned.tokens.written, reading.scanned.tokens.keys
    (start, end), concept = cue.tokens, cue.concept
    first, last = reading.sentences.bounds(start)
    language = "en" if written[start].isascii() else "zh"
    kind = "travel" if concepts()[concept].travel else "other"
    kind = "speech" if reading.sentences.is_spoken(start) else kind
    # A sentence is seldom full of cues, but a text without stops is one sentence.
    others = [one for one in sentence[:_STEP] if one.tokens != cue.tokens]
    agreeing = sum(one.actions[0] == card.id for one in others)
    return [
        "any",
        f"concept {concept}",
        f"shown {concept} {card.concepts[0] if card.concepts else '-'}",
        f"list {language} {concept} {cue.role}",
        f"role {kind} {cue.role}",
        f"first {concept} {keys[start].rstrip()}",
        f"last {concept} {keys[end - 1].rstrip()}",
        f"after {kind} {written[start - 1] if start else '.'}",
        f"before {kind} {written[end] if end < len(written) else '.'}",
        f"tokens {language} {min(end - start, _MOST_STEPS)}",
        f"length {language} {kind} {min((last - first) // _STEP, _MOST_STEPS)}",
        f"place {language} {min((start - first) // _STEP, _MOST_STEPS)}",
        f"stop {kind} {written[last] if last < len(written) else '.'}",
        f"clause {language} {kind} {clause_kind(cue, reading)}",
        f"others {min(len(others), _MOST_OTHERS)}",
        f"agreeing {min(agreeing, _MOST_OTHERS)}",
        *{f"beside {one.concept}" for one in others},
        *{f"pair {concept} {one.concept}" for one in others},
    ]


def clause_kind(cue: Cue, reading: Reading) -> Literal["main", "setting", "aside", "cause"]:
    """What the cue's clause does in its sentence. A habit counts as a cause."""
    written, start = reading.scanned.tokens.written, cue.tokens[0]
    first, _ = reading.sentences.bounds(start)
    if written[start].isascii():
        if is_aside(written, start):
            return "aside"
        return "setting" if is_background(written, start) else "main"
    if _CAUSE_OR_HABIT.search("".join(written[max(start - _REACH, first) : start])):
        return "cause"
    return "setting" if _TIME.match("".join(written[start : start + _REACH])) else "main"
