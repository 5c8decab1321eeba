"""Reads a provider's values, of any kind, as a robot's actions."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from providers.base import MAX_ACTIONS_PER_SEGMENT, Gesture
from providers.language.normalize import fold
from services.model import Repair, Rule
from services.profiles import Action, Profile

_MOST_REPAIRS = 8  # a looping model may send thousands of values
_ID = re.compile(r"(\d{1,9})(?:\.0*)?")
_SEPARATORS = re.compile(r"[\s_-]+")


@dataclass(frozen=True)
class Proposal:
    actions: tuple[Action, ...]
    repairs: tuple[Repair, ...] = ()

    @property
    def has_finale(self) -> bool:
        return any(action.finale for action in self.actions)


class ProposalReader:
    def __init__(self, profile: Profile, disabled: Collection[int]) -> None:
        self._profile = profile
        self._disabled = disabled

    def read(self, values: Sequence[object]) -> Proposal:
        actions: list[Action] = []
        repairs: list[Repair] = []
        for value in (one.action if isinstance(one, Gesture) else one for one in values):
            action = self._find(value)
            fault = self._fault(action, len(actions))
            if action and not fault:
                actions.append(action)
            elif fault and len(repairs) < _MOST_REPAIRS:
                rule, detail = fault
                named = action.id if action else _whole_number(value)
                repairs.append(Repair(rule=rule, change="dropped", action=named, detail=detail))
        return Proposal(tuple(actions), tuple(repairs))

    def _find(self, value: object) -> Action | None:
        if (number := _whole_number(value)) is not None:
            return self._profile.by_id.get(number)
        if not isinstance(value, str):
            return None
        name = _spelling(value)
        actions = self._profile.actions
        return next((a for a in actions if name in (_spelling(a.name), _spelling(a.name_zh))), None)

    def _fault(self, action: Action | None, taken: int) -> tuple[Rule, str] | None:
        """The value itself is never quoted: it may be story text."""
        if action is None:
            return "legal", f"Dropped a value that is no action of {self._profile.name}."
        if action.action_class == "rest":
            return "rest", f"Dropped {action.name}: the robot rests only at the very end."
        if action.id in self._disabled:
            return "legal", f"Dropped {action.name}: it is disabled for this robot."
        if taken == MAX_ACTIONS_PER_SEGMENT:
            return "legal", f"Dropped {action.name}: a segment takes {taken} proposed actions."
        return None


def _whole_number(value: object) -> int | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, int | float):
        return int(value) if abs(value) < 1e9 and value == int(value) else None
    match = _ID.fullmatch(value.strip()) if isinstance(value, str) else None
    return int(match[1]) if match else None


def _spelling(name: str) -> str:
    return _SEPARATORS.sub("", fold(name.encode(errors="replace").decode()))
