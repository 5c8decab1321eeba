"""Turns whatever spans a provider proposes into a segmentation of the whole text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from providers.base import EMOTIONS, MAX_INTENSITY, Emotion, ProposedSegment
from services.choreography.clauses import Clause


class DraftSegment(NamedTuple):
    """A segment before it has actions."""

    end: int  # in the text as typed
    emotion: Emotion
    intensity: int


def tidy_spans(spans: Iterable[ProposedSegment], clause_count: int) -> list[ProposedSegment]:
    """In order, in range and each end once. They may still stop short of the last clause."""
    by_end: dict[int, ProposedSegment] = {}
    for span in sorted(spans, key=lambda span: span.last_clause):
        end = min(span.last_clause, clause_count)
        if end >= 1 and end not in by_end:
            emotion = span.emotion if span.emotion in EMOTIONS else "calm"
            by_end[end] = ProposedSegment(end, emotion, min(max(span.intensity, 1), MAX_INTENSITY))
    return list(by_end.values())


def scenes_from(
    spans: Sequence[ProposedSegment], clauses: Sequence[Clause], most: int
) -> tuple[DraftSegment, ...]:
    """The last span is stretched to the end. Any excess is merged evenly along the story."""
    spans = [*spans[:-1], replace(spans[-1], last_clause=len(clauses))]
    count = min(most, len(spans))
    scenes = []
    for start, end in pairwise(len(spans) * number // count for number in range(count + 1)):
        group = spans[start:end]
        strongest = max(reversed(group), key=lambda span: (span.emotion != "calm", span.intensity))
        last_clause = clauses[group[-1].last_clause - 1]
        scenes.append(DraftSegment(last_clause.end, strongest.emotion, strongest.intensity))
    return tuple(scenes)
