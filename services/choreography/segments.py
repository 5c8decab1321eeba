"""Turns whatever segments a provider proposes into segments that cover the whole text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from providers.base import EMOTIONS, MAX_INTENSITY, Emotion, ProposedSegment
from services.choreography.candidates import Candidate
from services.choreography.clauses import Clause

_MOST_JOINED = 4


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
        # A walk is no sure lead-in, since the stage may have no room for it.
        first = next((one for one in own if not one.moves), None)
        if first and first.is_intense and (start := _lead_in([one for _, one in joined])) >= 0:
            own = [*(one for _, earlier in joined[start:] for one in earlier), *own]
            del joined[start:]
        joined.append((draft, own))
    return tuple(draft for draft, _ in joined)


def _lead_in(earlier: Sequence[Sequence[Candidate]]) -> int:
    """The nearest segment with a gesture on the spot, or else with a walk. -1 if none is near."""
    walk = -1
    for number in reversed(range(len(earlier))[-_MOST_JOINED:]):
        if any(one.is_intense for one in earlier[number]):
            break
        if not all(one.moves for one in earlier[number]):
            return number
        if earlier[number] and walk < 0:
            walk = number
    return walk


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
