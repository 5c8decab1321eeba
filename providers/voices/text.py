"""What of a clause a voice is given, in which language and in what pieces."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from itertools import accumulate

from providers.voices.base import Language
from providers.voices.pace import HAN, durations

# A voice cannot be interrupted, so this bounds how long another story's first clause waits.
_PIECE_SECONDS = 7.0
_CHINESE = re.compile(f"[{HAN}]|^[^A-Za-z]*[，。！？；：、][^A-Za-z]*$")
# From the best place to end a piece to the worst.
_CUTS = (
    re.compile(r"(?:[。！？]|[.!?](?=\W))[\"'”’」]*\s*"),
    re.compile(r"(?:[，；：、…—]|[,;:](?!\d))+[\"'”’」]*\s*"),
    re.compile(r"\s+(?=(?:and|but|that|when|while|because|who|which|with)\b)|[的了着](?=\w)"),
    re.compile(r"\s+"),
)
# Without a space after it, a mark before a Latin word is read aloud: "dot", "colon".
_CHINESE_PAUSE = re.compile(rf"[，。！？；、]|(?<!\d)：|(?<=[{HAN}])[,.:]")
_PLAIN = str.maketrans({"’": "'", "‘": "'", "、": ",", "。": "."})
# Voices name emoji aloud, and read brackets as markup or phonemes.
_UNSPOKEN = re.compile(r"[^\w.,!?;:'—%&+=×÷/°$£€¥@-]+|_")


def language_of(clause: str) -> Language:
    """A clause that mixes both is Chinese."""
    return "zh" if _CHINESE.search(clause) else "en"


def spoken(text: str) -> str:
    """One line of words and plain punctuation."""
    visible = "".join(one for one in text if unicodedata.category(one) != "Cf")
    plain = unicodedata.normalize("NFKC", _CHINESE_PAUSE.sub(r"\g<0> ", visible)).translate(_PLAIN)
    return " ".join(_UNSPOKEN.sub(" ", plain).split())


def pieces(clause: str) -> list[str]:
    """The whole clause, in parts that each hold something to say. Most clauses are one part."""
    ends = list(accumulate(durations(clause)))
    if not ends or ends[-1] <= _PIECE_SECONDS:
        return [clause]
    # Neither side is left with only a word or two.
    margin = _PIECE_SECONDS / 5
    first = bisect_right(ends, margin) + 1
    last = bisect_right(ends, min(_PIECE_SECONDS, ends[-1] - margin))
    places = ([found.end() for found in cut.finditer(clause)] for cut in _CUTS)
    fitting = ([at for at in some if first <= at <= last] for some in places)
    at = next((some[-1] for some in fitting if some), last)
    return [clause[:at], *pieces(clause[at:])]
