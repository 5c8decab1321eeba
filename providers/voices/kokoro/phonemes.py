"""Text to Kokoro's phonemes: each run of Chinese or of English by its own rules."""

from __future__ import annotations

import re

from providers.voices.base import Language
from providers.voices.kokoro import chinese, english
from providers.voices.pace import HAN

# A point or comma inside a number or an abbreviation is no pause.
_PARTS = re.compile(rf"([{HAN}]+)|((?:[!?;—]|[.,:](?![A-Za-z0-9]))+)")


def phonemes(text: str, language: Language) -> str:
    text = chinese.spell_numbers(text) if language == "zh" else english.expand(text)
    parts = _PARTS.split(text)
    said = ""
    for other, han, pause in zip(parts[::3], [*parts[1::3], ""], [*parts[2::3], ""], strict=True):
        if re.search(r"[\w&+=×÷%]", other):
            said += " " + english.phonemes(other)
        said += " " + chinese.phonemes(han) if han else pause or ""
    return said.replace("...", "…").strip()
