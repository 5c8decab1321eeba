"""Chooses among gestures that compete for the stage, the time or the body: the least go first."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from services.choreography.candidates import Candidate
from services.choreography.rulebook import Rulebook
from services.model import MAX_SEQUENCE_ACTIONS, Rule

SLACK = 1e-7  # in sums of seconds


@dataclass(frozen=True)
class Outset:
    """What the rest of a story starts from."""

    seconds: float  # to spare
    place: int  # the robot's, in moves from its start
    actions: Sequence[int]  # those planned so far


class Lineup:
    """The rest of a story's gestures, each in a slot that one of its spares may take instead."""

    def __init__(
        self,
        candidates: Sequence[Candidate],
        ranked: Sequence[int],
        rulebook: Rulebook,
        outset: Outset,
        *,
        ending: int | None,
        cost: Callable[[Candidate], float],
    ) -> None:
        """`ranked` is the slots that can be performed, the most important first."""
        self.slots = list(candidates)
        self.dropped: dict[int, Rule] = {}
        self.unpaid: set[int] = set()  # kept, but only where they add nothing to the story's length
        self.seconds = outset.seconds
        self._ranked = ranked
        self._rank = {slot: rank for rank, slot in enumerate(ranked)}
        self._rulebook = rulebook
        self._outset = outset
        self._ending = ending
        self._cost = cost
        self._kept = sorted(slot for slot in ranked if candidates[slot].action)
        self._known = 0
        self._blocks: Callable[[Candidate, Candidate], bool] | None = None

    def keep_on_stage(self) -> None:
        """Wherever the robot would leave it, a walk up to there gives way.

        That is the least of them, or one that is in the way of a walk back, which makes room.
        """
        stage, place = self._rulebook.stage, self._outset.place
        walks: list[int] = []
        for slot in [slot for slot in self._kept if self.slots[slot].moves]:
            walks.append(slot)
            place += self.slots[slot].moves
            while stage is not None and abs(place) > stage:
                outward = [one for one in walks if self.slots[one].moves * place > 0]
                in_the_way = [one for one in outward if self._is_beside_a_walk_back(one)]
                if (least := self._least(in_the_way or outward)) is None:
                    break
                walks.remove(least)
                place -= self.slots[least].moves
                self._drop(least, "stage")

    def keep_in_time(self, *, is_narrated: bool) -> None:
        room = MAX_SEQUENCE_ACTIONS - len(self._outset.actions)
        for slot in self._ranked:
            if slot in self.dropped:
                continue
            cost = self._cost(self.slots[slot])
            if (cost <= self.seconds + SLACK and room > 0) or slot == self._ending:
                self.seconds, room = max(0, self.seconds - cost), room - 1
            elif is_narrated:
                self.unpaid.add(slot)
            else:
                self._drop(slot, "time")

    def part_neighbours(
        self, known: int, blocks: Callable[[Candidate, Candidate], bool] | None
    ) -> None:
        """Among the first `known` slots, which are no guesses. A spare is better than a loss.

        `blocks` tells whether one gesture would keep the body from the next.
        """
        self._known, self._blocks = known, blocks
        at = 0
        while at < len(self._kept):
            rule, involved = self._clash(at)
            if rule and any(map(self._swap, sorted(involved, key=self._rank.__getitem__)[::-1])):
                continue
            if rule and (least := self._gives_way(rule, involved)) is not None:
                at = self._kept.index(least)
                self.seconds += self._paid(least)
                self._drop(least, rule)
            else:
                at += 1

    def refill(self) -> None:
        """What was dropped may fit now that others are gone, or one of its spares may."""
        served = {self.slots[slot].sentence for slot in self._kept}
        for slot in self._ranked:
            one = self.slots[slot]
            if slot in self.dropped and slot < self._known and one.reason != "direction":
                spares = () if one.sentence in served else one.spares
                for option in (one, *spares):
                    if self._try(slot, option):
                        del self.dropped[slot]
                        served.add(one.sentence)
                        break

    def _is_beside_a_walk_back(self, slot: int) -> bool:
        kept, slots, at = self._kept, self.slots, bisect_left(self._kept, slot)
        before, after = kept[at - 1] if at else slot, kept[at + 1] if slot < kept[-1] else slot
        moves = slots[slot].moves
        is_beside = slots[before].moves * moves < 0 or slots[after].moves * moves < 0
        return is_beside and slot != self._ending

    def _clash(self, at: int) -> tuple[Rule | None, list[int]]:
        """What the kept gesture at this index breaks, and the slots that have a part in it."""
        slots = self._kept[max(at - 2, 0) : at + 1]
        *earlier, one = [self.slots[slot] for slot in slots]
        if slots[-1] >= self._known or one.reason == "direction" or not one.action:
            return None, []
        ids = (*self._outset.actions[-2:], *[other.action.id for other in earlier if other.action])
        if not self._rulebook.may_follow(one.action, ids):
            return "continuity", slots[-2:]
        if self._rulebook.breaks_continuity(one.action, ids):
            return "continuity", slots
        if self._blocks and earlier and self._blocks(earlier[-1], one):
            return "time", slots[-2:]
        return None, []

    def _gives_way(self, rule: Rule, involved: list[int]) -> int | None:
        """None leaves it to the placer, which may put a bridge between two that matter."""
        actions = {action.id for slot in involved if (action := self.slots[slot].action)}
        if rule == "continuity" and len(actions) == 1 < len(involved):
            return self._least(involved)
        optional = [slot for slot in involved if not self.slots[slot].is_stated]
        if rule == "continuity" and not optional:
            optional = [slot for slot in involved if self.slots[slot].is_minor]
        return self._least(optional)

    def _least(self, slots: Sequence[int]) -> int | None:
        free = [
            slot
            for slot in slots
            if slot != self._ending and self.slots[slot].reason != "direction"
        ]
        return max(free, key=self._rank.__getitem__, default=None)

    def _drop(self, slot: int, rule: Rule) -> None:
        self.dropped[slot] = rule
        if self.slots[slot].action:
            del self._kept[bisect_left(self._kept, slot)]

    def _paid(self, slot: int) -> float:
        return 0 if slot in self.unpaid else self._cost(self.slots[slot])

    def _swap(self, slot: int) -> bool:
        """A gesture that the text names is not traded for one that it only implies."""
        one = self.slots[slot]
        spares = [spare for spare in one.spares if spare.is_stated or not one.is_stated]
        if not spares:
            return False
        at, paid = self._kept.index(slot), self._paid(slot)
        del self._kept[at]
        self.seconds += paid
        if any(self._try(slot, spare) for spare in spares):
            return True
        self._kept.insert(at, slot)
        self.seconds -= paid
        return False

    def _try(self, slot: int, one: Candidate) -> bool:
        """Puts the gesture into an empty slot, if it is in nothing's way there."""
        kept, cost = self._kept, self._cost(one)
        if cost > self.seconds + SLACK:
            return False
        at, before = bisect_left(kept, slot), self.slots[slot]
        kept.insert(at, slot)
        self.slots[slot] = one
        places = [self.slots[near].position for near in kept[max(at - 1, 0) : at + 2]]
        if (
            places == sorted(places)
            and not (one.moves and self._leaves_stage())
            and not any(self._clash(near)[0] for near in range(at, min(at + 3, len(kept))))
        ):
            self.seconds -= cost
            self.unpaid.discard(slot)
            return True
        del kept[at]
        self.slots[slot] = before
        return False

    def _leaves_stage(self) -> bool:
        stage, moves = self._rulebook.stage, [self.slots[slot].moves for slot in self._kept]
        places = accumulate(moves, initial=self._outset.place)
        return stage is not None and max(map(abs, places)) > stage
