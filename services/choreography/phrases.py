"""Cuts a story into the pieces that a voice says in one breath."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from providers.voices.base import estimate
from services.choreography.story import Story

# A voice on two cores needs about 0.6 s to make a second of sound. So that the first word comes at
# once and no later one is late, a queued story's first phrase is short and the next ones grow.
_FIRST_SECONDS = 1.7
_GROWTH = 0.6
_SHORTEST_REMAINDER_SECONDS = 0.7
_WORD_START = re.compile(r"(?<=\s)\w|(?<=[了着著的地里裡上下])\w|[在把被就又都很]")


class Phrase(NamedTuple):
    """Words that are recorded and said in one piece."""

    start: int  # positions in the story, with the white space around the words
    end: int
    text: str


def phrases_of(story: Story, start: int, *, quick_start: bool) -> list[Phrase]:
    """One for each clause from `start`. A direction stands between two phrases, never inside."""
    cuts = {*story.clause_ends, *(direction.at for direction in story.script.directions)}
    ends = sorted(cut for cut in cuts if cut > start)
    if quick_start:
        ends = sorted({*ends, *_opening_cuts(story, [start, *ends])})
    return [phrase(story, *bounds) for bounds in pairwise([start, *ends])]


def phrase(story: Story, start: int, end: int) -> Phrase:
    return Phrase(start, end, story.text[start:end])


def _opening_cuts(story: Story, bounds: list[int]) -> Iterator[int]:
    said = 0.0
    for start, end in pairwise(bounds):
        while True:
            timing = estimate(story.text[start:end])
            most = _FIRST_SECONDS + _GROWTH * said
            if timing.seconds <= most + _SHORTEST_REMAINDER_SECONDS:
                break
            words = (match.start() for match in _WORD_START.finditer(story.text, start + 1, end))
            fitting = [one for one in words if most / 3 < timing.starts[one - start] <= most]
            if not fitting:
                break
            said += timing.starts[fitting[-1] - start]
            yield (start := fitting[-1])
        said += timing.seconds
        if said > 20:  # by now the voice is further ahead than any clause is long
            return
