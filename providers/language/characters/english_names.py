"""Finds which English words are someone: by the lexicon, by capitals, or by what they do."""

from __future__ import annotations

from collections.abc import Collection

from providers.language.characters.english_tokens import STOPS, Tokens
from providers.language.characters.lexicon import Being, Gender
from providers.language.characters.mentions import SPOKEN

ARTICLES = frozenset(("a", "an", "the"))


def being_at(tokens: Tokens, at: int, talkers: Collection[str]) -> Being | None:
    word, beings = tokens.words[at], tokens.beings
    head = word.rpartition("-")[2]
    if word in tokens.lists["no_beings"]:
        return None
    if being := beings.get(head):
        return being
    if head.endswith("s"):
        for stem in (head[:-1], head[:-2] if head[-2:] == "es" else "", head[:-3] + "y"):
            if being := beings.get(stem):
                return Being(f"{being.word}s", None, being.is_animal, True)
    is_plural = word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return Being(word, is_animal=True, is_plural=is_plural) if word in talkers else None


def find_talkers(tokens: Tokens) -> set[str]:
    """Whatever speaks, thinks or laughs is someone: "said the teapot"."""
    words, talkers = tokens.words, set()
    for at, word in enumerate(words):
        if word == SPOKEN and tokens.is_speech(at + 1) and words[at + 2] == "the":
            is_longer = words[at + 3] in tokens.lists["marks"] or being_at(tokens, at + 4, ())
            talkers.add(words[at + 4 if is_longer else at + 3])
        elif word in tokens.lists["doings"] and at > 1:
            noun = at - 1 - (words[at - 1] in tokens.lists["adverbs"])
            article = noun - 1 - (words[noun - 1] in tokens.lists["marks"])
            is_led = words[article - 1] in tokens.lists["prepositions"]
            if (
                words[article] in ARTICLES
                and not is_led
                and not words[noun].endswith(("ing", "ly", "ed"))
            ):
                talkers.add(words[noun])
    unfit = tokens.grammar | tokens.lists["marks"] | tokens.lists["adverbs"]
    return {one for one in talkers if one[0].isalpha()} - unfit


def find_names(tokens: Tokens) -> set[str]:
    words = tokens.words
    small = {word for word, typed in zip(words, tokens.typed, strict=False) if typed.islower()}
    names = {word for word in small if tokens.is_careless and gender_of(word, tokens)}
    for at, typed in enumerate(tokens.typed):
        word = words[at]
        if not typed[0].isupper() or word in tokens.grammar or word in tokens.lists["adverbs"]:
            continue
        if words[at - 1] not in STOPS and words[at - 1] not in (SPOKEN, ":"):
            if not (typed.isupper() and word in small):
                names.add(word)
        elif word not in small and _opens_as_name(tokens, at):
            names.add(word)
    return names


def _opens_as_name(tokens: Tokens, at: int) -> bool:
    """A sentence's first word has a capital anyway, so what follows it must tell."""
    words = tokens.words
    word, following = words[at], words[at + 1]
    if gender_of(word, tokens):
        return True
    if word.endswith(("ing", "ed", "ly")):
        if word not in ("ming", "ling", "jing", "ying", "ping"):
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
