"""What one robot may do next, by the rules that do not depend on time."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from services.model import MAX_SEQUENCE_ACTIONS, Limits, Rule
from services.profiles import Action, Profile

_MOST_PLACES = 2000  # bounds the search for ways back, whatever a profile's moves are


class RuleState(NamedTuple):
    """All that the rules need to know about what came before."""

    recent: tuple[int, ...]  # the last two actions
    place: int  # moves from the start of the stage
    needs_lead_in: bool  # the segment has no action yet, and may not open with an intense one
    finale_allowed: bool  # it is the last segment
    interacted: bool = False  # the segment has had an interaction
    peaked: bool = False  # the segment has had a high-intensity action

    def after(self, action: Action) -> RuleState:
        return RuleState(
            (*self.recent[-1:], action.id),
            self.place + action.moves,
            False,
            self.finale_allowed,
            self.interacted or action.action_class == "interaction",
            self.peaked or action.action_class == "high_intensity",
        )


class Rulebook:
    """The actions that one robot may use, and the rules for putting one after another."""

    def __init__(self, profile: Profile, limits: Limits) -> None:
        self.actions = tuple(
            action
            for action in profile.actions
            if action.action_class != "rest" and action.id not in limits.disabled_actions
        )
        self.bridges = tuple(
            profile.by_id[one] for one in profile.bridges if one not in limits.disabled_actions
        )
        self.stage = profile.stage if limits.stage == "profile" else limits.stage
        self._forbidden = frozenset(profile.forbidden_neighbours)
        self._returns = limits.return_to_start

    def broken_by(self, action: Action, state: RuleState) -> Rule | None:
        intense = action.action_class == "high_intensity"
        if (action.finale and not state.finale_allowed) or (intense and state.peaked):
            return "climax"
        if self.stage is not None and abs(state.place + action.moves) > self.stage:
            return "stage"
        if action.action_class == "locomotion" and state.interacted:
            return "move_first"
        if intense and state.needs_lead_in:
            return "lead_in"
        if self.breaks_continuity(action, state.recent):
            return "continuity"
        return None

    def may_follow(self, action: Action, earlier: tuple[int, ...]) -> bool:
        """Whether the body can go straight from the last action into this one."""
        return (*earlier[-1:], action.id) not in self._forbidden

    def breaks_continuity(self, action: Action, earlier: tuple[int, ...]) -> bool:
        third = earlier[-2:] == (action.id, action.id)
        return third or not self.may_follow(action, earlier)

    def quietest_first(self, *feelings: str) -> list[Action]:
        """Every action, first those that are calm, stay on the spot and show these feelings."""
        return sorted(
            self.actions,
            key=lambda action: (
                action.finale or action.action_class == "high_intensity",
                action.moves != 0,
                [feeling not in action.emotions for feeling in feelings],
                action not in self.bridges,
            ),
        )

    def way_back(self, place: int) -> tuple[Action, ...] | None:
        """The quickest walk to the start, if one is wanted. None where there is no way."""
        return self._ways_back.get(place) if self._returns else ()

    def seconds_back(self, place: int) -> float:
        way = self.way_back(place)
        return float("inf") if way is None else seconds_of(way)

    @cached_property
    def _ways_back(self) -> dict[int, tuple[Action, ...]]:
        movers = [action for action in self.actions if action.moves]
        stride = max((abs(action.moves) for action in movers), default=0)
        reach = stride * MAX_SEQUENCE_ACTIONS if self.stage is None else self.stage + stride
        ways: dict[int, tuple[Action, ...]] = {}
        queue: list[tuple[float, int, int, int]] = [(0.0, 0, 0, -1)]
        while queue and len(ways) < _MOST_PLACES:
            seconds, length, place, first = heapq.heappop(queue)
            if place in ways or abs(place) > reach or length > MAX_SEQUENCE_ACTIONS:
                continue
            ways[place] = (movers[first], *ways[place + movers[first].moves]) if ways else ()
            for number, action in enumerate(movers):
                further = (seconds + action.seconds, length + 1, place - action.moves, number)
                heapq.heappush(queue, further)
        return ways


def seconds_of(actions: Sequence[Action]) -> float:
    return round(sum(action.seconds for action in actions), 6)
