"""English narration as words and marks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from itertools import accumulate, compress, filterfalse

from providers.language.characters.lexicon import lexicon
from providers.language.characters.mentions import SPOKEN

_TOKEN = re.compile(
    r"((?:Mrs?|Ms|Dr|MRS?)\.|[A-Za-zÀ-ɏ]+(?:n['’]t|-[A-Za-z]+)*|[.!?;:,()—]|['’]s\b|(?<=s)['’]"
    rf"|{SPOKEN}+|--|\n\s*\n)"
)
_REMEMBERED = 20_000  # words
STOPS = frozenset((".", "!", "?", "\n"))


class Tokens:
    """A narration's words and marks, with what kind of word each is."""

    def __init__(self, text: str) -> None:
        pieces = _TOKEN.split(text)  # what lies between two tokens, a token, and so on
        self.typed: list[str] = pieces[1::2]
        self.starts = list(accumulate(map(len, pieces)))[:-1:2]
        # A mark on either side spares every look at a neighbour a check.
        self.words = [*map(_plain, self.typed), ".", ".", ".", "."]
        self.counts = Counter(self.words)
        self.written = set(self.typed)
        self.capitals = {one for one in filterfalse(str.islower, self.written) if one[0].isupper()}
        self.is_careless = self.capitals <= {"I"}
        self.beings, self.lists = lexicon("en")
        self.grammar = _grammar()
        self.verbs = set(filter(_is_verb, self.counts))  # they can be a clause's main verb

    def places(self, wanted: Container[str]) -> Iterator[int]:
        """The numbers of the tokens that are one of these words."""
        return compress(range(len(self.typed)), map(wanted.__contains__, self.words))

    def is_verb(self, at: int) -> bool:
        return self.words[at] in self.verbs

    def is_speech(self, at: int) -> bool:
        return _is_speech(self.words[at])

    def past_adverbs(self, at: int) -> int:
        words, adverbs = self.words, self.lists["adverbs"]
        while words[at] in adverbs or words[at].endswith("ly"):
            if words[at] == "at" and words[at + 1] not in ("last", "once", "first"):
                break
            at += 1
        return at


@cache
def _grammar() -> frozenset[str]:
    lists = lexicon("en").words
    names = ("determiners", "prepositions", "conjunctions", "subordinators", "auxiliaries")
    return frozenset().union(*(lists[one] for one in (*names, "no_names")))


@lru_cache(_REMEMBERED)
def _is_verb(word: str) -> bool:
    lists = lexicon("en").words
    if word in lists["auxiliaries"] or word in lists["past"] or word in lists["verbs"]:
        return True
    if word.endswith("ed"):
        return len(word) > 3
    stems = (word[:-1], word[:-2], word[:-3] + "y") if word.endswith("s") else ()
    return any(one in lists["verbs"] for one in stems) or _is_speech(word)


@lru_cache(_REMEMBERED)
def _is_speech(word: str) -> bool:
    speech = lexicon("en").words["speech"]
    if word in speech:
        return True
    return word.endswith(("s", "ed")) and (word[:-1] in speech or word[:-2] in speech)


@lru_cache(_REMEMBERED)
def _plain(token: str) -> str:
    if token[0] in (SPOKEN, "\n"):
        return token[0]
    return "—" if token == "--" else token.lower().replace("’", "'").rstrip(".") or "."
