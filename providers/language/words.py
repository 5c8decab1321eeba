"""A text's tokens as the lexicons hold them: English stems, Chinese characters and marks."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from importlib import resources
from typing import NamedTuple

import tomli

from providers.language.tokenizer import Span, Tokenizer, TrackedText

_SWAPS = tuple(zip("。｡、「『」』【】著牠妳", "..,““””[]着它你", strict=True))
_SPELLINGS = {
    **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\ufe0f\xad", ""),
    "--": "—",
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'ll": " will",
}
_SPELLING = re.compile("|".join(_SPELLINGS))
_ODD_SPACE = re.compile(r"\s(?:\s+|(?<! ))")
# A single quotation mark that could be an apostrophe is one.
_APOSTROPHE = re.compile("`|[‘’](?<=[a-z].)|’(?=[a-z])")
# A bracket that closes again is an aside, not a face.
_FROWN = re.compile(r":\s*['-]?\s*\((?![^()]{1,80}\))")
_SMILE = re.compile(r"[:;]\s*-?\s*\)")
_CLITIC = re.compile(r"'(?<=[a-z]')(?:s|m|d|re|ve)\b")
_HAD_OR_WOULD = re.compile(r"'d(?= (?!(?:just|already|always|never|better|come|run)\b)([a-z]+))")
_BARE_NOT = re.compile(r"\b(do|does|did|is|was|were|are|could|would|should|has|have|had|ca)nt\b")
_CA_NOT = re.compile("ca not")
# The lexicons spell words with a to z alone, and hold no hyphen or apostrophe.
_TOKENIZER = Tokenizer(word="[a-z]+", number="[0-9]+", mark=r"[^\s'-]")
WORD_OR_NUMBER = re.compile("[a-z0-9]")
_DRAWN_OUT = re.compile(r"(.)\1\1+")
_SHORT_SYLLABLE = re.compile(r"(?:qu|[^aeiou])*[aeiouy][^aeiouwxy]")
_VOWEL = re.compile(r"[aeiouy]")
_LONGEST_WORD = 24
# British books set speech in single marks, and the lexicons spell it with double ones.
_DOUBLE_QUOTES = {"‘": "“", "’": "”"}
# An English word takes about as long to say as this many Chinese characters.
_CHARACTERS_IN_A_WORD = 1.6


class LexiconTokens(NamedTuple):
    """A text's tokens, ready to be looked up."""

    written: list[str]  # folded, with contractions spelled out
    keys: list[str]  # a word is its stem and a space, so that keys join without ambiguity
    source: TrackedText  # what they were cut from
    starts: list[int]  # of the first tokens in `source.text`; filled in as spans are asked for

    def spans(self) -> list[Span]:
        """Where each token stands in the text as typed."""
        tokens = _TOKENIZER.tokens(self.source.text)
        return [self.source.typed_span(one.start, one.start + len(one.text)) for one in tokens]

    def span(self, start: int, end: int) -> Span:
        """Where these tokens stand in the text as typed, without marks at either end."""
        written, text = self.written, self.source.text
        while end - start > 1 and not written[end - 1].isalnum():
            end -= 1
        while end - start > 1 and not written[start].isalnum():
            start += 1
        if len(written) == len(text):  # each character is a token
            return self.source.typed_span(start, end)
        starts = self.starts
        while len(starts) < end:
            at = len(starts)
            starts.append(text.index(written[at], starts[-1] + len(written[at - 1]) if at else 0))
        return self.source.typed_span(starts[start], starts[end - 1] + len(written[end - 1]))


def lexicon_tokens(typed: str) -> LexiconTokens:
    source = TrackedText(typed)
    source.fold()
    if "  " in source.text or not source.text.isprintable():  # quicker than the search
        source.replace(_ODD_SPACE, lambda _: " ")
    source.swap(_SWAPS)
    source.replace(_APOSTROPHE, lambda _: "'")
    source.replace(_SPELLING, lambda match: _SPELLINGS[match[0]])
    if "(" in source.text or ")" in source.text:
        source.replace(_FROWN, lambda _: "🙁")
        source.replace(_SMILE, lambda _: "🙂")
    if not WORD_OR_NUMBER.search(source.text):
        # Each character is a token then, and this is the fastest way to list them.
        characters = list(source.text.replace(" ", "").replace("'", "").replace("-", ""))
        return LexiconTokens(characters, characters, source, [])
    source.replace(_HAD_OR_WOULD, _spell_out_would)
    if "nt" in source.text:
        source.replace(_BARE_NOT, lambda match: f"{match[1]} not")
        source.replace(_CA_NOT, lambda _: "can not")
    source.replace(_CLITIC, lambda _: "")
    written = _TOKENIZER.texts(source.text)
    keys = [key_of(one[:_LONGEST_WORD]) if "a" <= one < "{" else one for one in written]
    if "’" in source.text:
        keys = [_DOUBLE_QUOTES.get(key, key) for key in keys]
    return LexiconTokens(written, keys, source, [])


def _spell_out_would(match: re.Match[str]) -> str:
    """Before a bare verb 'd is "would"; before any other form it is "had", which says nothing."""
    word = match[1]
    inflected = word.endswith(("ed", "ly")) and word != "fly"
    return match[0] if inflected or _irregular_forms().get(word, word) != word else " would"


def size_of(written: list[str]) -> float:
    """The length when read aloud, in Chinese characters."""
    words = list(filter(str.isalnum, written))
    return len(words) + (_CHARACTERS_IN_A_WORD - 1) * sum(map(str.isascii, words))


@lru_cache(maxsize=16_384)
def key_of(word: str) -> str:
    """An English word's stem and a space: "danced" and "dancing" both give "danc "."""
    word = _DRAWN_OUT.sub(r"\1", word)
    base = _irregular_forms().get(word) or _strip_ending(word)
    # A final e or y changes with the ending (dance, dancing), unless it tells hope from hop.
    if len(base) > 3 and base[-1] == "e" and not _SHORT_SYLLABLE.fullmatch(base[:-1]):
        base = base[:-1]
    elif len(base) > 2 and base[-1] == "y":
        base = base[:-1] + "i"
    return base + " "


def _strip_ending(word: str) -> str:
    if word.endswith("ness") and len(word) > 6:
        word = word[:-4]
    elif word.endswith("ly") and len(word) > 4 and word[-3] != "p":
        word = word[:-2]
    elif word.endswith("s") and len(word) > 3 and not word.endswith(("ss", "us", "is")):
        word = word[:-2] if word.endswith(("ies", "xes")) else word[:-1]
    for ending in ("ed", "ing"):
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > 1 and _VOWEL.search(stem) and not word.endswith("eed"):
            if stem[-1] == stem[-2] and stem[-1] not in "elsfz":
                return stem[:-1]
            return stem + "e" if _SHORT_SYLLABLE.fullmatch(stem) else stem
    return word


@cache
def _irregular_forms() -> dict[str, str]:
    file = resources.files("providers.language") / "lexicons" / "en" / "forms.toml"
    bases = tomli.loads(file.read_text("utf-8"))
    return {form: base for base, forms in bases.items() for form in (base, *forms.split())}
