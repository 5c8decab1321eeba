"""English to Kokoro's phonemes, with espeak-ng as the dictionary."""

from __future__ import annotations

import re

from providers.voices.espeak import run_espeak
from providers.voices.kokoro import chinese
from providers.voices.kokoro.chinese import table

# espeak-ng's signs that Kokoro writes otherwise. `^` joins the letters of one sound.
_SIGNS = table(
    "e^ɪ=A a^ɪ=I o^ʊ=O a^ʊ=W ɔ^ɪ=Y d^ʒ=ʤ t^ʃ=ʧ ə^l=ᵊl n\u0329=ᵊn ɚ=əɹ ɜːɹ=ɜɹ ɜː=ɜɹ "
    "o=ɔ e=A ɐ=ə ɾ=T ʔ=t r=ɹ x=k ɬ=l ː= ^= ʲ="
)
_SIGN = re.compile("|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True))))
_TITLE = re.compile(r"\b(Mr|Mrs|Ms|Dr|Prof|St|Mt|[A-HJ-Z])\.(?= [A-Z])")
_MONEY = re.compile(r"([$£€¥])(\d+(?:,\d{3})*)(?:\.(\d\d))?(?!\.?\d)( (?:thousand|[mb]illion))?")
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro", "¥": "yuan"}
_YEAR = re.compile(r"\b((?:in|since|until|year) 1[1-9])([1-9]\d)\b", re.IGNORECASE)
# Spellings that only a Chinese name has, and that English rules get quite wrong.
_PINYIN_NAME = re.compile(r"\b(?=[A-Z])((?i:[a-z]*(?:xi[aeou]|xu[ae]|qi|zh)[a-z]*|x[iu][a-z]*))\b")


def expand(text: str) -> str:
    """Writes out what espeak-ng would read in the wrong order, or with a pause."""
    return _YEAR.sub(r"\1 \2", _MONEY.sub(_money, _TITLE.sub(r"\1", text)))


def phonemes(words: str) -> str:
    parts = _PINYIN_NAME.split(words)
    names = [chinese.name_phonemes(name) for name in parts[1::2]]
    if not all(names):
        return _look_up(words)
    said = (
        _look_up(part) + " " + name for part, name in zip(parts[::2], [*names, ""], strict=True)
    )
    return " ".join(" ".join(said).split())


def _look_up(words: str) -> str:
    ipa = run_espeak(words, "en-us", "-q", "--ipa", "--tie=^").decode()
    # A word of another language comes between that language's name and English's.
    ipa = re.sub(r"\([^)]*\)", "", ipa)
    return " ".join(_SIGN.sub(lambda sign: _SIGNS[sign[0]], ipa).split())


def _money(found: re.Match[str]) -> str:
    sign, whole, cents, scale = found.groups("")
    plural = "" if sign == "¥" or (whole == "1" and not scale) else "s"
    return f"{whole}{scale} {_CURRENCIES[sign]}{plural} {cents.lstrip('0')}".rstrip()
