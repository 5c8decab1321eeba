"""What a text mentions, and whether it says that it happens."""

from __future__ import annotations

from collections.abc import Container

from providers.language.grammar import Grammar, Mention
from providers.language.lexicon import lexicon
from providers.language.patterns import find_patterns
from providers.language.phrases import Found, Phrases
from providers.language.words import lexicon_tokens

_GUESSES = ("implies", "suggests", "hints")


class Scan:
    """What the lexicons find in a text. Positions are indexes of tokens.

    Each kind of phrase is weighed only if it is asked for.
    """

    def __init__(self, text: str, *more_actions: Phrases, patterns: bool = True) -> None:
        self.tokens = lexicon_tokens(text)
        found = lexicon().find(self.tokens)
        for phrases in more_actions:
            found["actions"] += phrases.find(self.tokens)["actions"]
        if patterns:
            found["actions"] += find_patterns(self.tokens.written, "actions")
        self._actions, self._feelings = _longest(found["actions"]), _longest(found["feelings"])
        self._speech = found["speech"]
        markers = _longest(found["grammar"])
        self._grammar = Grammar(self.tokens, markers, self._actions + self._feelings)
        self.scene = self._grammar.scene  # where a word of time, contrast or continuation stands

    def actions(self, topics: Container[str]) -> list[Mention]:
        """Phrases about these concepts."""
        wanted = [one for one in self._actions if any(sense.topic in topics for sense in one[3])]
        return self._grammar.actions(wanted)

    def feelings(self) -> list[Mention]:
        return self._grammar.feelings(self._feelings)

    def speech(self) -> list[Mention]:
        """Phrases that do something by being said."""
        found = self._speech + find_patterns(self.tokens.written, "speech")
        return self._grammar.speech(_longest(found))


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
