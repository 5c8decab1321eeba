"""How long each character of a text takes to say, at a storyteller's pace."""

from __future__ import annotations

import re
import unicodedata

# In seconds, fitted to Kokoro's speech.
_HAN = 0.2
_WORD = 0.045
_SYLLABLE = 0.08
_LETTER = 0.027
_DIGIT = 0.35
_PAUSE = 0.2

HAN = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# Japanese and Korean are written in syllables too.
_SYLLABIC = f"{HAN}\u3041-\u30fa\uac00-\ud7a3"
_LETTERS = rf"[^\W\d_{_SYLLABIC}]+"
# This stays text until it is used, since it takes milliseconds to compile.
_TOKEN = (
    rf"(?P<syllabic>[{_SYLLABIC}])|(?P<digit>\d)|(?P<word>{_LETTERS}(?:['’]{_LETTERS})?)"
    r"|(?P<pause>(?:[，。！？；：、…—]|[,.!?;:](?![A-Za-z0-9]))+)"
)
_VOWELS = re.compile(r"[aeiouy]+")
_SILENT_E = re.compile(r"(?<=[^aeiouy])(?<![^aeiouy]l)(?:e|(?<![td])ed|(?<![cghsxz])es)$")


def durations(text: str, *, pauses: bool = True) -> list[float]:
    """Seconds for each code point. Punctuation counts only between words."""
    seconds = [0.0] * len(text)
    tokens = list(re.finditer(_TOKEN, text))
    spoken = [token for token in tokens if token.lastgroup != "pause"]
    for token in spoken:
        whole = {"syllabic": _HAN, "digit": _DIGIT}.get(token.lastgroup or "") or _word(token[0])
        seconds[token.start() : token.end()] = [whole / len(token[0])] * len(token[0])
    for token in tokens if pauses and spoken else ():
        if token.lastgroup == "pause" and spoken[0].start() < token.start() < spoken[-1].start():
            seconds[token.start()] = _PAUSE
    return seconds


def _word(word: str) -> float:
    plain = unicodedata.normalize("NFKD", word.lower()).encode("ascii", "ignore").decode()
    # Another alphabet has about three letters to a syllable.
    syllables = len(_VOWELS.findall(_SILENT_E.sub("", plain))) if plain else len(word) / 3
    return _WORD + _SYLLABLE * max(syllables, 1) + _LETTER * len(word)
