"""Which gestures get the story's time and the stage's room, when there is too little for all."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from services.choreography.candidates import Candidate
from services.choreography.lineup import SLACK, Lineup, Outset
from services.choreography.pace import Pace
from services.choreography.rulebook import Rulebook
from services.choreography.segments import DraftSegment
from services.model import Rule

_WEIGHTS = {"direction": 1.0, "named": 0.8, "implied": 0.6, "emotion": 0.4}
_SECOND_GESTURE = 0.55  # what is left of a weight where its sentence has a better gesture
_DIRECTION, _OPENING = -3.0, -2.0  # ranks before that of any weight
# Multiples of this, modulo 1, are spread evenly however many of the lowest are taken.
_GOLDEN_RATIO = 0.6180339887


@dataclass(frozen=True)
class Shares:
    """What the rest of a story can afford."""

    candidates: Sequence[Candidate]  # in the order of the text
    ending: Candidate | None  # no earlier gesture may cost the story this one
    with_time: set[Candidate]  # those that may add to the story's length
    dropped: dict[Candidate, Rule]  # those that are left out, each with the rule
    at_leisure: bool = False  # no time limit is near

    def may_wait(self, one: Candidate) -> bool:
        """Whether the voice waits for the body to be free for it."""
        return one.is_stated and one in self.with_time and one not in self.dropped


class Priorities:
    """The ending, directions, the opening, and then one gesture a sentence before any second."""

    def __init__(
        self, drafts: Sequence[DraftSegment], rulebook: Rulebook, limit: float, pace: Pace | None
    ) -> None:
        """Only a narrated story has a `pace`."""
        self._drafts = drafts
        self._ends = [draft.end for draft in drafts]
        self._last_start = self._ends[-2] if len(drafts) > 1 else 0
        self._rulebook = rulebook
        self._limit = limit
        self._pace = pace
        self._is_narrated = pace is not None
        needs_lead_in = len(drafts) > 1 and not self._is_narrated
        self._lead_in = min((one.seconds for one in rulebook.bridges if needs_lead_in), default=0.0)
        # With room for every walk, and without.
        self._ranks: list[dict[Candidate, tuple[float, int, float]]] = [{}, {}]

    def share(self, candidates: Sequence[Candidate], outset: Outset, *, known: int) -> Shares:
        """The first `known` candidates are a provider's answers, and the others only guesses."""
        candidates, ending = self._with_possible_ending(
            candidates, self._limit if self._is_narrated else outset.seconds
        )
        slot_of = {one: slot for slot, one in enumerate(candidates)}
        ranked = [slot_of[one] for one in self._ranked(candidates, ending, outset)]
        early = {slot for slot in ranked if self._too_early(candidates[slot])}
        endings = {ending, *ending.spares} if ending else set()

        def cost_beside_words(one: Candidate) -> float:
            """Only a gesture that the voice waits for takes any time."""
            return self._cost(one) if one.is_stated or one in endings else 0

        cost = cost_beside_words if self._is_narrated else self._cost
        last = slot_of[ending] if ending else None
        ranked = [slot for slot in ranked if slot not in early]
        lineup = Lineup(candidates, ranked, self._rulebook, outset, ending=last, cost=cost)
        lineup.keep_on_stage()
        lineup.keep_in_time(is_narrated=self._is_narrated)
        at_leisure = lineup.seconds >= sum(one.seconds for one in candidates)
        blocks = partial(self._pace.blocks, at_leisure=at_leisure) if self._pace else None
        lineup.part_neighbours(known, blocks)
        lineup.refill()
        slots = lineup.slots
        dropped: dict[Candidate, Rule] = {slots[slot]: "climax" for slot in early}
        dropped |= {slots[slot]: rule for slot, rule in lineup.dropped.items()}
        paid = (slot for slot in ranked if slot not in lineup.unpaid and slot not in lineup.dropped)
        ending = None if last is None else slots[last]
        return Shares(slots, ending, {slots[slot] for slot in paid}, dropped, at_leisure)

    def _ranked(
        self, candidates: Sequence[Candidate], ending: Candidate | None, outset: Outset
    ) -> list[Candidate]:
        stage = self._rulebook.stage
        last_place = outset.place + sum(one.moves for one in candidates)
        is_cramped = stage is not None and abs(last_place) > stage
        ranks = self._ranks[is_cramped]
        unranked = [one for one in candidates if one not in ranks]
        for sentence, group in groupby(unranked, lambda one: one.sentence):
            # A sentence that has another gesture does not need a walk on a small stage.
            members = sorted(group, key=lambda one: (is_cramped and one.moves > 0, -_weight(one)))
            for one in members:
                worth = _weight(one) * (1 if one is members[0] else _SECOND_GESTURE)
                ranks[one] = (
                    _DIRECTION if one.reason == "direction" else -worth,
                    -self._draft_at(one.position).intensity,
                    sentence * _GOLDEN_RATIO % 1,
                )
        if candidates and not outset.actions:
            first = [one for one in candidates if one.sentence == candidates[0].sentence]
            opening = min(first, key=ranks.__getitem__)
            ranks = ranks | {opening: min(ranks[opening], (_OPENING, 0, 0.0))}
        ranked = sorted((one for one in candidates if one is not ending), key=ranks.__getitem__)
        return [ending, *ranked] if ending else ranked

    def _with_possible_ending(
        self, candidates: Sequence[Candidate], seconds: float
    ) -> tuple[Sequence[Candidate], Candidate | None]:
        """The ending is the best gesture of the last sentence that has any.

        If none of those can be performed in the time, it is a climax in the sentence before, or
        else a gesture that shows the same feeling.
        """
        gestures = [one for one in candidates if one.action and one.reason != "direction"]
        closing = [one for one in reversed(gestures) if one.sentence == gestures[-1].sentence]
        closing.sort(key=lambda one: (not one.is_intense, not one.is_stated, -_weight(one)))
        peaks = [one for one in gestures if one.is_intense and one.is_stated]
        just_before = [one for one in peaks if one.sentence == gestures[-1].sentence - 1]
        for one in (*closing, *just_before):
            if self._cost(one) <= seconds + SLACK and not self._too_early(one):
                return candidates, one
        if not closing or closing[0].action is None:
            return candidates, None
        wanted = closing[0]
        feelings = [*closing[0].action.emotions[:1], self._draft_at(wanted.position).emotion]
        for action in self._rulebook.quietest_first(*feelings):
            if action.seconds <= seconds + SLACK:
                instead = replace(
                    wanted, action=action, reason="emotion", seconds=action.seconds, spares=()
                )
                return [instead if one is wanted else one for one in candidates], instead
        return candidates, None

    def _cost(self, one: Candidate) -> float:
        return one.seconds + self._lead_in * one.is_intense

    def _too_early(self, one: Candidate) -> bool:
        """A finale before the last segment will be dropped, so it must take no time from others."""
        is_finale = one.action is not None and one.action.finale and one.reason != "direction"
        return is_finale and one.position < self._last_start

    def _draft_at(self, position: int) -> DraftSegment:
        return self._drafts[min(bisect_right(self._ends, position), len(self._ends) - 1)]


def _weight(one: Candidate) -> float:
    return _WEIGHTS[one.reason] if one.weight is None else one.weight
