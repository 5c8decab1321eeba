"""Which gestures get the story's time and the stage's room, when there is too little for all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby

from services.choreography.candidates import Candidate
from services.choreography.story import Story

SLACK = 1e-7  # in sums of seconds

_STRENGTH = {"direction": 0, "named": 0, "implied": 1, "emotion": 2}
# By whether it is its sentence's best gesture, and by its strength. Directions are above all.
_TIERS = {(True, 0): 2, (True, 1): 3, (False, 0): 4, (True, 2): 5, (False, 1): 6, (False, 2): 7}
# Multiples of this, modulo 1, are spread evenly however many of the lowest are taken.
_GOLDEN_RATIO = 0.6180339887


def ending_of(candidates: Sequence[Candidate], story: Story) -> Candidate | None:
    """The gesture that ends the story: the best of the last sentence that has any."""
    gestures = [one for one in candidates if one.action and one.reason != "direction"]
    if not gestures:
        return None
    last = story.sentence_at(gestures[-1].position)
    closing = [one for one in reversed(gestures) if story.sentence_at(one.position) == last]
    return min(closing, key=lambda one: (not one.is_intense, _STRENGTH[one.reason]))


def by_priority(
    candidates: Sequence[Candidate],
    story: Story,
    *,
    ending: Candidate | None,
    is_opening: bool,
    intensity_at: Callable[[int], int],
) -> list[Candidate]:
    """The ending, directions, the opening, and then one gesture a sentence before any second."""
    ranks: dict[Candidate, tuple[float, ...]] = {}
    for sentence, group in groupby(candidates, lambda one: story.sentence_at(one.position)):
        members = sorted(group, key=lambda one: (one is not ending, _STRENGTH[one.reason]))
        for one in members:
            tier = _TIERS[one is members[0], _STRENGTH[one.reason]]
            if one.reason == "direction":
                tier = 0
            elif is_opening and one is members[0]:
                tier, is_opening = 1, False
            spread = sentence * _GOLDEN_RATIO % 1
            ranks[one] = (one is not ending, tier, -intensity_at(one.position), spread)
    return sorted(candidates, key=ranks.__getitem__)


def without_room(
    ranked: Sequence[Candidate], story: Story, place: int, stage: int, ending: Candidate | None
) -> set[Candidate]:
    """The walks that give way. A sentence that has no other gesture needs its walk the most."""
    walks = [one for one in ranked if one.moves]
    net = sum(one.moves for one in walks)
    excess = abs(place + net) - stage
    if excess <= 0:
        return set()
    has_other = {story.sentence_at(one.position) for one in ranked if not one.moves}
    spare = [one for one in reversed(walks) if one is not ending and one.reason != "direction"]
    left_out = set()
    for one in sorted(spare, key=lambda one: story.sentence_at(one.position) not in has_other):
        if excess > 0 and one.moves * (place + net) > 0:
            left_out.add(one)
            excess -= abs(one.moves)
    return left_out


def within(
    ranked: Sequence[Candidate], cost: Callable[[Candidate], float], seconds: float, count: int
) -> set[Candidate]:
    """As many as fit, in their order."""
    kept: set[Candidate] = set()
    for one in ranked:
        if (needed := cost(one)) <= seconds + SLACK and len(kept) < count:
            kept.add(one)
            seconds -= needed
    return kept
