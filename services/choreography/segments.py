"""Turns whatever segments a provider proposes into segments that cover the whole text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from providers.base import EMOTIONS, MAX_INTENSITY, Emotion, ProposedSegment
from services.choreography.candidates import Candidate
from services.choreography.clauses import Clause

_MOST_JOINED = 3


class DraftSegment(NamedTuple):
    """A segment before it has actions. The director may still cut it in two."""

    end: int  # the position after it
    emotion: Emotion
    intensity: int


def tidy_segments(proposed: Iterable[ProposedSegment], clause_count: int) -> list[ProposedSegment]:
    """In order, in range and each end once. They may still stop short of the last clause."""
    by_end: dict[int, ProposedSegment] = {}
    for one in sorted(proposed, key=lambda one: one.last_clause):
        end = min(one.last_clause, clause_count)
        if end >= 1 and end not in by_end:
            emotion = one.emotion if one.emotion in EMOTIONS else "calm"
            by_end[end] = ProposedSegment(end, emotion, min(max(one.intensity, 1), MAX_INTENSITY))
    return list(by_end.values())


def with_lead_ins(
    drafts: Sequence[DraftSegment], gestures: Sequence[Sequence[Candidate]]
) -> tuple[DraftSegment, ...]:
    """Joins a segment that would open at its peak to those before it, up to one with a gesture.

    That gesture is then its lead-in. Otherwise it would need a bridge, which means nothing.
    """
    joined: list[tuple[DraftSegment, Sequence[Candidate]]] = []
    for draft, own in zip(drafts, gestures, strict=True):
        acted = [number for number, (_, earlier) in enumerate(joined) if earlier]
        if own and own[0].is_intense and acted and acted[-1] >= len(joined) - _MOST_JOINED:
            earlier = joined[acted[-1]][1]
            if not any(one.is_intense for one in earlier):
                del joined[acted[-1] :]
                own = [*earlier, *own]
        joined.append((draft, own))
    return tuple(draft for draft, _ in joined)


def drafts_from(
    proposed: Sequence[ProposedSegment], clauses: Sequence[Clause], most: int
) -> tuple[DraftSegment, ...]:
    """The last is stretched to the end. Any excess is merged evenly along the story."""
    proposed = [*proposed[:-1], replace(proposed[-1], last_clause=len(clauses))]
    count = min(most, len(proposed))
    drafts = []
    for start, end in pairwise(len(proposed) * number // count for number in range(count + 1)):
        group = proposed[start:end]
        strongest = max(reversed(group), key=lambda one: (one.emotion != "calm", one.intensity))
        last_clause = clauses[group[-1].last_clause - 1]
        drafts.append(DraftSegment(last_clause.end, strongest.emotion, strongest.intensity))
    return tuple(drafts)
