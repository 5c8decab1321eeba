"""Finds which English words are someone: by the lexicon, by capitals, or by what they do."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from itertools import compress

from providers.language.characters.english_tokens import STOPS, Tokens
from providers.language.characters.lexicon import Being, Gender, lexicon
from providers.language.characters.mentions import SPOKEN

ARTICLES = frozenset(("a", "an", "the"))
_HE_OR_SHE = frozenset(("he", "she", "his", "her", "himself", "herself"))
_MOST_ADJECTIVES = 3
_OPENING = 40  # tokens
_COMPOUND = re.compile(
    r"(?!otto|talis)[a-z]{4,}?(woman|man|boy|girl|maid|wife|master|mother|smith|keeper|maker|bird)"
)


@lru_cache(20_000)
def listed_being(word: str) -> Being | None:
    beings, lists = lexicon("en")
    head = word.rpartition("-")[2]
    if word in lists["no_beings"]:
        return None
    if being := beings.get(head):
        return being
    if compound := _COMPOUND.fullmatch(head):
        return beings[compound[1]]._replace(word=head, is_general=False)
    if head.endswith("s"):
        for stem in (head[:-1], head[:-2] if head[-2:] == "es" else "", head[:-3] + "y"):
            if being := beings.get(stem):
                return Being(f"{being.word}s", None, being.is_animal, True)
    return None


def unlisted_being(word: str) -> Being:
    is_plural = word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return Being(word, is_animal=True, is_plural=is_plural)


def find_talkers(tokens: Tokens) -> set[str]:
    """Any noun is someone if it speaks, thinks or laughs, or is called "who", "he" or "she"."""
    words, lists, signs = tokens.words, tokens.lists, Counter[str]()
    grammar, adverbs = tokens.grammar, lists["adverbs"] - {"very"}
    for article in tokens.places(ARTICLES):
        after = article + 1
        while after - article <= _MOST_ADJECTIVES and words[after][0].isalpha():
            word = words[after]
            if (
                word in grammar
                or word in adverbs
                or (after > article + 1 and _ends_noun(word, tokens))
            ):
                break
            after += 1
        if after > article + 1 and not listed_being(noun := words[after - 1]):
            signs[noun] += _signs(tokens, article, after)
    return (
        {word for word, count in signs.items() if count > 1} - lists["marks"] - lists["no_beings"]
    )


def _ends_noun(word: str, tokens: Tokens) -> bool:
    if word in tokens.verbs or word in tokens.lists["doings"]:
        return True
    return word.endswith(("ly", "ing")) and not listed_being(word)


def _signs(tokens: Tokens, article: int, after: int) -> int:
    """2 if these words show that a noun is someone, and 1 if they only suggest it."""
    words, before = tokens.words, tokens.words[article - 1]
    if words[article - 2] == SPOKEN and tokens.is_speech(article - 1):
        return 2
    if before in tokens.lists["prepositions"]:
        return 2 * (before == "to" and words[article - 2] in ("said", "says"))
    if words[after + (words[after] == ",")] == "who":
        return 2
    if words[after] in STOPS:  # "There was a thimble. He ..."
        is_brought_in = "there" in words[max(article - 3, 0) : article]
        return 2 * (is_brought_in and not _HE_OR_SHE.isdisjoint(words[after : after + 3]))
    verb = tokens.past_adverbs(after)
    if words[verb] in tokens.lists["doings"]:
        return 2
    opens = not before.isalpha() or before in tokens.grammar
    if opens and tokens.is_verb(verb) and _is_first_one(tokens, article, verb):
        return 2
    if not (opens and tokens.is_verb(verb)) or words[verb] in tokens.lists["auxiliaries"]:
        return 0
    if words[verb + 1] in ("himself", "herself", "itself") or SPOKEN in words[verb + 1 : verb + 3]:
        return 2
    return words[verb + 1] in ("his", "her") or words[verb] in tokens.lists["motions"]


def _is_first_one(tokens: Tokens, article: int, verb: int) -> bool:
    """In "a cooper was on his way", nobody has appeared whom "his" could mean instead."""
    if article > _OPENING:
        return False
    for at in range(verb + 6):
        word = tokens.words[at]
        if word in _HE_OR_SHE:
            return at > verb and STOPS.isdisjoint(tokens.words[verb:at])
        if listed_being(word) or at >= len(tokens.typed) or gender_of(word, tokens):
            return False
        if tokens.typed[at] in tokens.capitals and word not in tokens.grammar:
            return False
    return False


def find_names(tokens: Tokens) -> set[str]:
    words, typed = tokens.words, tokens.typed
    if tokens.is_careless:
        return {word for word in tokens.counts if gender_of(word, tokens)}
    names, written = set[str](), tokens.written
    for at in compress(range(len(typed)), map(tokens.capitals.__contains__, typed)):
        word = words[at]
        if word in names or word in tokens.grammar or word in tokens.lists["adverbs"]:
            continue
        if words[at - 1] not in STOPS and words[at - 1] not in (SPOKEN, ":"):
            if not (typed[at].isupper() and word in written):
                names.add(word)
        elif word not in written and _opens_as_name(tokens, at):
            names.add(word)
    return names


def _opens_as_name(tokens: Tokens, at: int) -> bool:
    """A sentence's first word has a capital anyway, so what follows it must tell."""
    words = tokens.words
    word, following = words[at], words[at + 1]
    if gender_of(word, tokens):
        return True
    if word.endswith(("ing", "ed", "ly")):
        if len(word) > 4:  # but Ned and Ming are names
            return False
    elif tokens.is_verb(at) and not tokens.is_verb(at + 1):
        return False
    verb = tokens.past_adverbs(at + 1)
    is_once = tokens.counts[word] == 1
    if is_once and (
        words[verb] in ("are", "were") or (words[verb] == "is" and "was" in tokens.counts)
    ):
        return False  # as in a moral
    is_described = following == "," and words[at + 2] in ("the", "who", "a")
    return tokens.is_verb(verb) or following in ("'s", "and") or (is_described and not is_once)


def gender_of(name: str, tokens: Tokens) -> Gender | None:
    if name in tokens.lists["male_names"]:
        return "male"
    return "female" if name in tokens.lists["female_names"] else None
