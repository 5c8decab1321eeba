"""What a text mentions, and whether it says that it happens."""

from __future__ import annotations

from typing import NamedTuple

from providers.language.grammar import Grammar, Mention
from providers.language.lexicon import lexicon
from providers.language.phrases import Found, Phrases
from providers.language.words import Tokens, tokenize


class Scan(NamedTuple):
    tokens: Tokens
    actions: list[Mention]
    feelings: list[Mention]
    scene: list[tuple[int, str]]  # where a word of time, contrast or continuation stands


def scan(text: str, own_words: Phrases | None = None) -> Scan:
    tokens = tokenize(text)
    found = lexicon().find(tokens)
    if own_words is not None:
        found["actions"] += own_words.find(tokens)["actions"]
    actions, feelings = _longest(found["actions"]), _longest(found["feelings"])
    grammar = Grammar(tokens.keys, _longest(found["grammar"]), actions + feelings)
    return Scan(tokens, grammar.actions(actions), grammar.feelings(feelings), grammar.scene)


def _longest(found: list[Found]) -> list[Found]:
    """The first and longest phrase takes its words: that is how 飞快 hides 飞."""
    kept: list[Found] = []
    last_start = last_resume = last_end = -1
    found.sort()
    for one in found:
        start, resume, end, senses = one
        if start == last_start:
            same = end == last_end and resume == last_resume
            kept[-1] = (start, resume, end, kept[-1][3] + senses) if same else one
        elif start >= last_resume and end != last_end:
            kept.append(one)
        else:
            continue
        last_start, last_resume, last_end = start, resume, end
    return kept
