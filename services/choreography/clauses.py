"""Cuts a text into the clauses that a model groups by number."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from providers.language.normalize import HAN
from services.choreography.canonical import Canonical, canonical

_CHARACTERS_A_SECOND = 4  # Chinese, read aloud
_LETTERS_A_SECOND = 11  # about 150 English words a minute

# Lengths in seconds of speech, so that one figure serves both languages.
_SHORTEST_PHRASE = 1.0
_LONG_CLAUSE = 10.0

_MARKS = re.compile(r"[.,;:!?。，；：！？…—]+[”’)\]>.,;!?。，；！？]* ?")
_TITLE_OR_INITIAL = re.compile(
    r"(?<![\w'])(?:(?i:mrs?|ms|dr|prof|st|mt|jr|sr|capt|gen|lt|col|sgt|rev|vs|[ap]\. m)|[^\W\dI])$",
    re.ASCII,
)
_HAN_RUN = re.compile(f"[{HAN}]+")
_SPOKEN = re.compile(r"[^\W_]")
_NOT_SPOKEN = re.compile(r"[\W_]+")
_NEW_PHRASE = re.compile(
    r"(?<= )(?:(?:and )?(?:then|suddenly|finally|later|he|she|they|we|i)|but|so|when|until)\b"
    r"|然[后後]|接[着著]|[后後][来來]|[于於]是|[但可]是|[突忽]然|最[后後]|[这這][时時]|所以|[终終][于於]"
    r"|(?<=[他她它我你们們])[他她它我]"
    r"|[他她它我][们們]?(?=[就又很也都便却卻]|[^他她它我]{2}地)",
    re.IGNORECASE,
)
_WORD_END = re.compile(r"[ 了着著]")
# This stays text until it is used, since it takes milliseconds to compile.
_LONGEST_PIECE = rf"(?:[{HAN}]|[^{HAN}]{{1,3}}){{1,40}}"


@dataclass(frozen=True)
class Clause:
    """The smallest piece of a story: a segment is one or more of them."""

    text: str  # in canonical form
    end: int  # the index after it in the text as typed
    index: int  # where it starts in the canonical text


def find_clauses(text: str) -> list[Clause]:
    return clauses_of(canonical(text), text)


def clauses_of(form: Canonical, text: str) -> list[Clause]:
    """Cuts at punctuation, and between phrases where there is too little of it."""
    if not form.text:
        return []
    marked = [0, *_cuts_at_marks(form.text), len(form.text)]
    cuts = [0]
    for start, end in pairwise(marked):
        piece = form.text[start:end]
        if len(marked) == 2 or _is_long(piece):
            cuts += (start + cut for cut in _cuts_between_phrases(piece))
        cuts.append(end)
    clauses: list[Clause] = []
    start, earliest_end = 0, form.origin(0)
    for cut in cuts[1:-1]:
        origin = form.origin(cut)
        end = _beside_quote(text, origin)
        # One typed character, such as ⒈, may have become several. It is never divided.
        if end > earliest_end:
            clauses.append(Clause(form.text[start:cut].strip(), end, start))
            start, earliest_end = cut, max(origin, end)
    return [*clauses, Clause(form.text[start:].strip(), len(text), start)]


def reading_seconds(text: str) -> float:
    """About how long the text takes to read aloud."""
    spoken = _NOT_SPOKEN.sub("", text)
    letters = len(_HAN_RUN.sub("", spoken))
    return (len(spoken) - letters) / _CHARACTERS_A_SECOND + letters / _LETTERS_A_SECOND


def _is_long(piece: str) -> bool:
    could_be = len(piece) > _LONG_CLAUSE * _CHARACTERS_A_SECOND  # spares most clauses the count
    return could_be and reading_seconds(piece) > _LONG_CLAUSE


def _cuts_at_marks(text: str) -> Iterator[int]:
    """Only where there is a word on either side."""
    word = _SPOKEN.search(text)
    for match in _MARKS.finditer(text):
        if word and word.start() < match.start() and _ends_clause(text, match):
            word = _SPOKEN.search(text, match.end())
            if word:
                yield match.end()


def _ends_clause(text: str, match: re.Match[str]) -> bool:
    marks = match[0].rstrip()
    before = text[max(0, match.start() - 6) : match.start()]
    after = text[match.end() : match.end() + 1]
    if before[-1:].isdigit() and after.isdigit():
        return False
    if marks == ".":
        return not _TITLE_OR_INITIAL.search(before) or bool(_HAN_RUN.match(after))
    # Speech stays with its speaker: he said, “Run!” and “Run!” he said.
    if marks in (",", ":", "，", "："):
        return after not in ("“", "‘")
    return not (marks[-1] in "”’" and marks[0] in ",!?" and (after.islower() or marks[0] == ","))


def _cuts_between_phrases(text: str) -> Iterator[int]:
    """For words without punctuation: before a new subject or a turn, else wherever a word ends."""
    start = 0
    for end in (*(match.start() for match in _NEW_PHRASE.finditer(text)), len(text)):
        while (
            piece := re.compile(_LONGEST_PIECE).match(text, start, end)
        ) and piece.end() < end - 8:
            word_ends = _WORD_END.finditer(text, (start + piece.end()) // 2, piece.end())
            start = max((match.end() for match in word_ends), default=piece.end())
            yield start
        if end < len(text) and reading_seconds(text[start:end]) >= _SHORTEST_PHRASE:
            start = end
            yield end


def _beside_quote(text: str, cut: int) -> int:
    """After an unclosed quote the pairing is off, but the typed text shows the right side."""
    before, here, after = text[cut - 1 : cut], text[cut], text[cut + 1 : cut + 2]
    if before in ("“", "「") or (before == '"' and text[cut - 2 : cut - 1] == " "):
        return cut - 1
    if after and (here in "”」" or (here == '"' and after == " ")):
        return cut + 1
    return cut
