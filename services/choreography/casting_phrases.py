"""Cuts a show's words wherever the speaker changes."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from services.choreography.clauses import find_clauses
from services.choreography.phrases import Phrase
from services.model.characters import Line

_ENOUGH_TO_FIND = 8  # characters of a line


def by_speaker(phrases: Iterable[Phrase], lines: Sequence[Line]) -> list[Phrase]:
    """Their positions are code points of the text as submitted, as the lines' are."""
    pieces = (piece for phrase in phrases for piece in _cut_at_lines(phrase, lines))
    return [piece for piece in map(_trimmed, pieces) if piece.text]


def in_clauses(phrases: Iterable[Phrase]) -> list[Phrase]:
    """For passages that are too long to say in one piece."""
    clauses = []
    for start, end, text in phrases:
        cuts = [0, *(clause.end for clause in find_clauses(text))]
        for first, after in pairwise(cuts):
            last = end if after == len(text) else min(start + after, end)
            clauses.append(_trimmed(Phrase(min(start + first, end), last, text[first:after])))
    return clauses


def _cut_at_lines(phrase: Phrase, lines: Sequence[Line]) -> Iterator[Phrase]:
    start, end, text = phrase
    is_verbatim = end - start == len(text)  # else markup was taken out of it
    offset, at = start, 0
    for line in lines[bisect_right(lines, start, key=lambda one: one.span[1]) :]:
        if line.span[0] >= end:
            break
        opens, closes = max(line.span[0], start), min(line.span[1], end)
        if is_verbatim:
            first, after = opens - start, closes - start
        else:
            first = at if opens == start else text.find(line.text[:_ENOUGH_TO_FIND], at)
            first = max(first, at)
            ending = line.text[-_ENOUGH_TO_FIND:]
            nearest = first + len(line.text) - len(ending) if opens > start else first
            found = text.find(ending, nearest) if closes < end else -1
            after = found + len(ending) if found >= 0 else len(text)
        yield Phrase(offset, opens, text[at:first])
        yield Phrase(opens, closes, text[first:after])
        offset, at = closes, after
    yield Phrase(offset, end, text[at:])


def _trimmed(phrase: Phrase) -> Phrase:
    start, end, text = phrase
    start = min(start + len(text) - len(text.lstrip()), end)
    return Phrase(start, max(end - (len(text) - len(text.rstrip())), start), text.strip())
