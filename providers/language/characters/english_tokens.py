"""English narration as words and marks."""

from __future__ import annotations

import re
from collections import Counter

from providers.language.characters.lexicon import lexicon
from providers.language.characters.mentions import SPOKEN

_TOKEN = re.compile(
    rf"(?:Mrs?|Ms|Dr|MRS?)\.|[A-Za-zÀ-ɏ]+(?:n['’]t|-[A-Za-z]+)*|['’]s\b|(?<=s)['’]|{SPOKEN}+"
    r"|[.!?;:,()—]|--|\n\s*\n"
)
STOPS = frozenset((".", "!", "?", "\n"))


class Tokens:
    """A narration's words and marks, with what kind of word each is."""

    def __init__(self, text: str) -> None:
        found = list(_TOKEN.finditer(text))
        self.typed = [one[0] for one in found]
        self.starts = [one.start() for one in found]
        # A mark on either side spares every look at a neighbour a check.
        self.words = [_plain(one) for one in self.typed] + ["."] * 4
        self.counts = Counter(self.words)
        self.is_careless = all(
            one == "I" or not one[0].isupper() for one in self.typed
        )  # no capitals
        self.beings, self.lists = lexicon("en")
        names = ("determiners", "prepositions", "conjunctions", "subordinators", "auxiliaries")
        self.grammar = frozenset().union(*(self.lists[one] for one in (*names, "no_names")))

    def is_verb(self, at: int) -> bool:
        """Whether it can be a clause's main verb."""
        word, lists = self.words[at], self.lists
        if word in lists["auxiliaries"] or word in lists["past"] or word in lists["verbs"]:
            return True
        if word.endswith("ed"):
            return len(word) > 3
        stems = (word[:-1], word[:-2], word[:-3] + "y") if word.endswith("s") else ()
        return any(one in lists["verbs"] for one in stems) or self.is_speech(at)

    def is_speech(self, at: int) -> bool:
        word, speech = self.words[at], self.lists["speech"]
        if word in speech:
            return True
        return word.endswith(("s", "ed")) and (word[:-1] in speech or word[:-2] in speech)

    def past_adverbs(self, at: int) -> int:
        words = self.words
        while words[at] in self.lists["adverbs"] or words[at].endswith("ly"):
            if words[at] == "at" and words[at + 1] not in ("last", "once", "first"):
                break
            at += 1
        return at


def _plain(token: str) -> str:
    if token[0] in (SPOKEN, "\n"):
        return token[0]
    return "—" if token == "--" else token.lower().replace("’", "'").rstrip(".") or "."
