"""Shares a story's time between its segments, before their actions are known."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from providers.base import MAX_INTENSITY
from services.choreography.rulebook import Rulebook
from services.choreography.segments import DraftSegment
from services.model import MAX_SEGMENTS

DEFAULT_SECONDS = 120.0
SLACK = 1e-7  # sums of floats


class Share(NamedTuple):
    """What a segment may use. Its first action matters more than another segment's second."""

    for_one: float
    for_several: float


class Pacing:
    def __init__(self, rulebook: Rulebook, seconds: float) -> None:
        self.seconds = seconds
        everyday = [action for action in rulebook.actions if not action.finale]
        openers = [a.seconds for a in everyday if a.action_class != "high_intensity"]
        self._shortest = min(openers, default=0.0)
        self._longest = max(openers, default=0.0)
        self._typical = fmean([action.seconds for action in everyday] or [0.0])
        # A finale needs a lead-in, and must leave the opening its action.
        lead_in = max((bridge.seconds for bridge in rulebook.bridges), default=self._longest)
        spare = seconds - self._shortest
        finales = [a.seconds for a in rulebook.actions if a.finale]
        fitting = [one for one in finales if one + self._shortest <= spare + SLACK]
        self._finale = min(max(fitting) + lead_in, spare) if fitting else 0.0

    def useful_segments(self) -> int:
        """How many segments can each have a typical action."""
        if self._typical * MAX_SEGMENTS <= self.seconds:
            return MAX_SEGMENTS
        return max(2, int(self.seconds / self._typical)) if self._typical else MAX_SEGMENTS

    def calls_for_finale(self, ending: DraftSegment) -> bool:
        return self._finale > 0 and ending.emotion == "happy" and ending.intensity == MAX_INTENSITY

    def share(
        self,
        scenes: Sequence[DraftSegment],
        index: int,
        *,
        left: float,
        last_turn: int,
        finale: bool,
    ) -> Share | None:
        """None for a segment that is passed over. `last_turn` is the last one that was not."""
        waiting = len(scenes) - 1 - index  # this one, and the others before the ending
        if not waiting:
            return Share(left, left)
        ending = max(self._shortest, min(self._longest, self.seconds / 2))
        unreserved = left - max(ending, self._finale if finale else 0)
        if unreserved + SLACK < self._shortest:
            return None
        # The opening is released before the ending can be asked whether it wants its finale,
        # so it leaves that time untouched but does not economise for it.
        spare = unreserved if index else left - ending
        turns = waiting
        if spare + SLACK < waiting * self._shortest:
            turns = max(1, min(waiting, int(spare / max(self._typical, self._shortest))))
            if index and index < _next_turn(scenes, last_turn, turns):
                return None
        generous = min(spare, left - 2 * self._typical) - (waiting - 1) * self._typical
        for_one = min(unreserved, spare - (turns - 1) * self._shortest)
        return Share(for_one, min(for_one, generous))


def _next_turn(scenes: Sequence[DraftSegment], last_turn: int, turns: int) -> int:
    """The most intense segment near the place where even spacing would put the next action."""
    ending = len(scenes) - 1
    stride = (ending - last_turn) / (turns + 1)
    even = last_turn + stride
    near = [i for i in range(last_turn + 1, ending) if abs(i - even) <= max(stride / 2, 1)]
    return max(
        near, key=lambda i: (scenes[i].intensity, scenes[i].emotion != "calm", -abs(i - even))
    )
