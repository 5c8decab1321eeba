"""How words sound, as far as a recogniser confuses them."""

from __future__ import annotations

import re
from functools import lru_cache

# Spellings of one English sound, in the order in which they are made the same.
_SPELLINGS = (
    (r"^kn", "n"),
    (r"^wr", "r"),
    (r"^wh", "w"),
    (r"ph", "f"),
    (r"t?ch", "C"),
    (r"c(?=[eiy])", "s"),
    (r"ck|c|q", "k"),
    (r"eigh|a[iy]|a(?=[^aeiou]es?$)", "A"),
    (r"igh|(?<=^[^aeiou][^aeiou])(?:y|ie)$|[iy](?=[^aeiou]es?$)", "I"),
    (r"e[ea]", "E"),
    (r"ough$|ow|ou|ao", "W"),
    (r"[eiu]r", "R"),
    (r"(?<=..)e(?=s?$)", ""),
    (r"z", "s"),
    (r"(.)\1", r"\1"),
)
_ALIKE_CONSONANTS = str.maketrans("dvbgrm", "tfpkln")
_VOWELS = re.compile("[aeiouyAEIW]+")
# Accents and microphones lose these differences.
_BLURRED = ((r"^([zcs])h", r"\1"), (r"^n(?=.)", "l"), (r"ng$", "n"))
_SYLLABLE = re.compile("([^aeiouv]*)(.*)")
_ALIKE_INITIALS = str.maketrans("tpkqcxfr", "dbgjzjhl")


@lru_cache(maxsize=8192)
def sound(word: str) -> str:
    """The same for words that sound the same. `word` is English, or one Chinese character."""
    if word.isascii():
        spellings: tuple[tuple[str, str], ...] = _SPELLINGS
    else:
        from pypinyin import lazy_pinyin  # Its tables are large, and typed text never needs them.

        word, spellings = lazy_pinyin(word)[0], _BLURRED
    for spelling, same in spellings:
        word = re.sub(spelling, same, word)
    return word


def is_near(heard: str, meant: str) -> bool:
    """Whether they differ only in a vowel or in consonants that are much alike."""
    one, other = sound(heard), sound(meant)
    if heard.isascii() != meant.isascii():
        return False
    if heard.isascii():
        return len(meant) > 2 and _outline(one) == _outline(other)
    (start, end), (its_start, its_end) = (_SYLLABLE.findall(each)[0] for each in (one, other))
    if end == its_end:
        return bool(start.translate(_ALIKE_INITIALS) == its_start.translate(_ALIKE_INITIALS))
    return start == its_start and bool(end[-1:] == its_end[-1:] or {end, its_end} == {"ou", "uo"})


def _outline(sounded: str) -> str:
    return _VOWELS.sub("a", sounded).translate(_ALIKE_CONSONANTS)
