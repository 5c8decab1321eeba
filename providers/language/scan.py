"""What a text mentions, and whether it says that it happens."""

from __future__ import annotations

from typing import NamedTuple

from providers.language.grammar import Grammar, Mention
from providers.language.lexicon import lexicon
from providers.language.phrases import Found, Phrases
from providers.language.words import LexiconTokens, lexicon_tokens

_GUESSES = ("implies", "suggests", "hints")


class Scan(NamedTuple):
    """What the lexicons found in a text. Positions are indexes of tokens."""

    tokens: LexiconTokens  # the whole text
    actions: list[Mention]  # phrases about actions
    feelings: list[Mention]  # phrases about feelings
    speech: list[Mention]  # phrases that do something by being said
    scene: list[tuple[int, str]]  # where a word of time, contrast or continuation stands


def scan(text: str, *more_actions: Phrases) -> Scan:
    tokens = lexicon_tokens(text)
    found = lexicon().find(tokens)
    for phrases in more_actions:
        found["actions"] += phrases.find(tokens)["actions"]
    actions, feelings = _longest(found["actions"]), _longest(found["feelings"])
    grammar = Grammar(tokens, _longest(found["grammar"]), actions + feelings)
    return Scan(
        tokens,
        grammar.actions(actions),
        grammar.feelings(feelings),
        grammar.speech(_longest(found["speech"])),
        grammar.scene,
    )


def _longest(found: list[Found]) -> list[Found]:
    """Of overlapping phrases the first and longest wins, so 飞快 (fast) hides 飞 (fly)."""
    best: dict[int, Found] = {}
    for one in sorted(found):
        start, resume, end, senses = one
        if (rival := best.get(start)) and rival[1] == resume and rival[2] == end:
            one = (start, resume, end, rival[3] + senses)
        best[start] = one
    kept: list[Found] = []
    free = tail = 0
    greedy = False
    for one in best.values():
        start, resume, end, senses = one
        if start >= free and not (end == tail or (greedy and start < tail < end)):
            kept.append(one)
            free = resume
            # The words in a gap stay free, and a guess does not take even those after it.
            if end > resume and senses[0].role not in _GUESSES:
                tail, greedy = end, senses[0].role == "look_alikes"
    return kept
