"""Finds the smallest change that makes one segment's actions legal, and says what it was."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import combinations, permutations
from typing import Literal, NamedTuple

from services.choreography.rulebook import Rulebook, RuleState
from services.model import Repair, Rule
from services.profiles import Action

Actions = tuple[Action, ...]

_REASONS: dict[Rule, str] = {
    "move_first": "walking comes before interaction",
    "lead_in": "a high-intensity action may not open its segment",
    "climax": "a segment has one climax at most, and only the last has a finale",
    "continuity": "some actions may not be neighbours, and none runs three times",
    "time": "the story's time is limited",
    "stage": "the robot must stay on its stage, and able to walk back if it is to",
}


class Arrangement(NamedTuple):
    actions: Actions
    repairs: tuple[Repair, ...] = ()


@dataclass(frozen=True)
class Arranger:
    rulebook: Rulebook
    start: RuleState
    bridges: Actions
    # The rule that a whole segment breaks, given how many of its actions were proposed.
    refuse: Callable[[Actions, RuleState, int], Rule | None]

    def arrange(self, proposed: Actions) -> Arrangement:
        """Keeps as many actions as it can, a finale above all, then changes as little as it can."""
        for kept in _selections(proposed):
            if found := self._best_order(tuple(proposed[place] for place in kept)):
                return Arrangement(found.actions, self._drops(proposed, kept) + found.repairs)
        return Arrangement((), self._drops(proposed, ()))

    def substitute(self, candidates: Sequence[Action], rule: Rule) -> Arrangement:
        for bridges in ((), self.bridges):
            arranger = replace(self, bridges=bridges)
            for action in candidates:
                if found := arranger._best_order((action,)):
                    detail = f"Inserted {action.name}, so that the segment is still performed."
                    repair = Repair(rule=rule, change="inserted", action=action.id, detail=detail)
                    return Arrangement(found.actions, (repair, *found.repairs))
        return Arrangement(())

    def _best_order(self, actions: Actions) -> Arrangement | None:
        best: Arrangement | None = None
        fault = self.rulebook.first_broken(actions, self.start)
        if not fault:
            # Only the whole can be refused then, and hardly ever for its order.
            end = reduce(RuleState.after, actions, self.start)
            return None if self.refuse(actions, end, len(actions)) else Arrangement(actions)
        if self._has_no_order(actions):
            return None
        for order in permutations(range(len(actions))):
            displaced = _displaced(order)
            if best and (len(displaced), len(actions)) >= (len(best.repairs), len(best.actions)):
                continue
            moved = [actions[place] for place in displaced]
            ordered = tuple(actions[place] for place in order)
            for found, end in self._bridged(ordered, self.start):
                changes = len(moved) + len(found.repairs)
                if best and (changes, len(found.actions)) >= (len(best.repairs), len(best.actions)):
                    continue
                if not self.refuse(found.actions, end, len(actions)):
                    moves = (_repair(fault, "moved", action) for action in moved)
                    best = Arrangement(found.actions, (*moves, *found.repairs))
        return best

    def _has_no_order(self, actions: Actions) -> bool:
        """No order or bridge mends a climax too many, so none need be tried."""
        if sum(action.action_class == "high_intensity" for action in actions) > 1:
            return True
        return not self.start.finale_allowed and any(action.finale for action in actions)

    def _bridged(
        self, actions: Actions, pose: RuleState
    ) -> Iterator[tuple[Arrangement, RuleState]]:
        """Every legal way to perform these in order, with a bridge wherever one is needed."""
        if not actions:
            yield Arrangement(()), pose
            return
        action, broken_by = actions[0], self.rulebook.broken_by
        rule = broken_by(action, pose)
        if rule is None:
            for rest, end in self._bridged(actions[1:], pose.after(action)):
                yield Arrangement((action, *rest.actions), rest.repairs), end
        elif rule in ("lead_in", "continuity"):
            for bridge in self.bridges:
                if broken_by(bridge, pose) or broken_by(action, pose.after(bridge)):
                    continue
                repair = _repair(rule, "inserted", bridge)
                for rest, end in self._bridged(actions, pose.after(bridge)):
                    yield Arrangement((bridge, *rest.actions), (repair, *rest.repairs)), end

    def _drops(self, proposed: Actions, kept: Sequence[int]) -> tuple[Repair, ...]:
        return tuple(
            _repair(self._why_not(tuple(proposed[p] for p in sorted({*kept, place}))), "dropped", a)
            for place, a in enumerate(proposed)
            if place not in kept
        )

    def _why_not(self, actions: Actions) -> Rule:
        for order in () if self._has_no_order(actions) else permutations(actions):
            for found, end in self._bridged(order, self.start):
                return self.refuse(found.actions, end, len(actions)) or "continuity"
        pose, faults = self.start, []
        for action in actions:
            faults.append(self.rulebook.broken_by(action, pose))
            pose = pose.after(action)
        hardest: tuple[Rule, ...] = ("climax", "stage", "lead_in", "move_first")
        return next((rule for rule in hardest if rule in faults), "continuity")


def _selections(proposed: Actions) -> Iterator[tuple[int, ...]]:
    """The sets of places that may be kept, best first. Among equals the earlier actions stay."""
    places = range(len(proposed))
    if proposed:
        yield tuple(places)  # usually the answer, so the rest are not sorted until asked for
    yield from sorted(
        (kept for size in places[1:] for kept in combinations(places, size)),
        key=lambda kept: (
            not any(proposed[place].finale for place in kept),
            -len(kept),
            not any(proposed[place].action_class == "high_intensity" for place in kept),
            -len({proposed[place].id for place in kept}),
        ),
    )


@lru_cache(maxsize=1024)
def _displaced(order: tuple[int, ...]) -> tuple[int, ...]:
    """The fewest places that were moved to reach this order."""
    for size in range(len(order), 0, -1):
        for stayed in reversed(list(combinations(order, size))):
            if list(stayed) == sorted(stayed):
                return tuple(place for place in order if place not in stayed)
    return ()


def _repair(rule: Rule, change: Literal["dropped", "inserted", "moved"], action: Action) -> Repair:
    detail = f"{change.capitalize()} {action.name}: {_REASONS[rule]}."
    return Repair(rule=rule, change=change, action=action.id, detail=detail)
