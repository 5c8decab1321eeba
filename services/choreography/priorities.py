"""Which gestures get the story's time and the stage's room, when there is too little for all."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from services.choreography.candidates import Candidate
from services.choreography.rulebook import Rulebook
from services.choreography.segments import DraftSegment
from services.model import MAX_SEQUENCE_ACTIONS, Rule

SLACK = 1e-7  # in sums of seconds

_STRENGTH = {"direction": 0, "named": 0, "implied": 1, "emotion": 2}
_DIRECTION, _OPENING = 0, 1
# The tiers below those two, by whether a gesture is its sentence's best, and by its strength.
_TIERS = {(True, 0): 2, (True, 1): 3, (False, 0): 4, (True, 2): 5, (False, 1): 6, (False, 2): 7}
# Multiples of this, modulo 1, are spread evenly however many of the lowest are taken.
_GOLDEN_RATIO = 0.6180339887


@dataclass(frozen=True)
class Shares:
    """What the rest of a story can afford."""

    candidates: Sequence[Candidate]  # in the order of the text
    ending: Candidate | None  # no earlier gesture may cost the story this one
    with_time: set[Candidate]  # those that may add to the story's length
    dropped: dict[Candidate, Rule]  # those that are left out, each with the rule

    def may_wait(self, one: Candidate) -> bool:
        """Whether the voice waits for the body to be free for it."""
        return one.is_stated and one in self.with_time and one not in self.dropped


class Priorities:
    """The ending, directions, the opening, and then one gesture a sentence before any second."""

    def __init__(
        self, drafts: Sequence[DraftSegment], rulebook: Rulebook, limit: float, *, is_narrated: bool
    ) -> None:
        self._drafts = drafts
        self._ends = [draft.end for draft in drafts]
        self._last_start = self._ends[-2] if len(drafts) > 1 else 0
        self._rulebook = rulebook
        self._limit = limit
        self._is_narrated = is_narrated
        needs_lead_in = len(drafts) > 1 and not is_narrated
        self._lead_in = min((one.seconds for one in rulebook.bridges if needs_lead_in), default=0.0)
        self._ranks: dict[Candidate, tuple[int, int, float]] = {}

    def share(
        self, candidates: Sequence[Candidate], *, seconds: float, place: int, done: int
    ) -> Shares:
        """With `seconds` to spare, for a robot at `place` that has `done` actions planned."""
        candidates, ending = self._with_possible_ending(
            candidates, self._limit if self._is_narrated else seconds
        )
        ranked = self._ranked(candidates, ending, is_opening=not done)
        dropped: dict[Candidate, Rule] = {one: "climax" for one in ranked if self._too_early(one)}
        dropped |= dict.fromkeys(self._without_room(ranked, place, ending), "stage")
        with_time: set[Candidate] = set()
        for one in ranked:
            if one in dropped:
                continue
            # Beside the words, only a gesture that the voice waits for takes any time.
            is_free = self._is_narrated and not one.is_stated and one is not ending
            cost = 0 if is_free else self._cost(one)
            fits = cost <= seconds + SLACK and done + len(with_time) < MAX_SEQUENCE_ACTIONS
            if fits or one is ending:
                with_time.add(one)
                seconds = max(0, seconds - cost)
            elif not self._is_narrated:
                dropped[one] = "time"
        return Shares(candidates, ending, with_time, dropped)

    def _ranked(
        self, candidates: Sequence[Candidate], ending: Candidate | None, *, is_opening: bool
    ) -> list[Candidate]:
        unranked = [one for one in candidates if one not in self._ranks]
        for sentence, group in groupby(unranked, lambda one: one.sentence):
            members = sorted(group, key=lambda one: _STRENGTH[one.reason])
            for one in members:
                tier = _TIERS[one is members[0], _STRENGTH[one.reason]]
                self._ranks[one] = (
                    _DIRECTION if one.reason == "direction" else tier,
                    -self._draft_at(one.position).intensity,
                    sentence * _GOLDEN_RATIO % 1,
                )
        ranks = self._ranks
        if is_opening and candidates:
            first = [one for one in candidates if one.sentence == candidates[0].sentence]
            opening = min(first, key=ranks.__getitem__)
            ranks = ranks | {opening: min(ranks[opening], (_OPENING, 0, 0.0))}
        ranked = sorted((one for one in candidates if one is not ending), key=ranks.__getitem__)
        return [ending, *ranked] if ending else ranked

    def _without_room(
        self, ranked: Sequence[Candidate], place: int, ending: Candidate | None
    ) -> list[Candidate]:
        """The walks that give way. A sentence that has no other gesture needs its walk the most."""
        walks = [one for one in ranked if one.moves]
        last_place, stage = place + sum(one.moves for one in walks), self._rulebook.stage
        if stage is None or abs(last_place) <= stage:
            return []
        has_other = {one.sentence for one in ranked if not one.moves}
        spare = [one for one in reversed(walks) if one is not ending and one.reason != "direction"]
        left_out, excess = [], abs(last_place) - stage
        for one in sorted(spare, key=lambda one: one.sentence not in has_other):
            if excess > 0 and one.moves * last_place > 0:
                left_out.append(one)
                excess -= abs(one.moves)
        return left_out

    def _with_possible_ending(
        self, candidates: Sequence[Candidate], seconds: float
    ) -> tuple[Sequence[Candidate], Candidate | None]:
        """The ending is the best gesture of the last sentence that has any.

        If none of those can be performed in the time, it is a climax in the sentence before, or
        else a gesture that shows the same feeling.
        """
        gestures = [one for one in candidates if one.action and one.reason != "direction"]
        closing = [one for one in reversed(gestures) if one.sentence == gestures[-1].sentence]
        closing.sort(key=lambda one: (not one.is_intense, _STRENGTH[one.reason]))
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
                instead = replace(wanted, action=action, reason="emotion", seconds=action.seconds)
                return [instead if one is wanted else one for one in candidates], instead
        return candidates, None

    def _cost(self, one: Candidate) -> float:
        return one.seconds + self._lead_in * one.is_intense

    def _too_early(self, one: Candidate) -> bool:
        """A finale before the last segment will be dropped, so it must take no time from others."""
        is_finale = one.reason != "direction" and one.action is not None and one.action.finale
        return is_finale and one.position < self._last_start

    def _draft_at(self, position: int) -> DraftSegment:
        return self._drafts[min(bisect_right(self._ends, position), len(self._ends) - 1)]
