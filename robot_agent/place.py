"""A routine's first unfinished step, as the `place` field of its acks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


class Place:
    """The service needs it to run the routine again from there."""

    def __init__(self) -> None:
        self.node = ""  # the step's path in the tree; empty until a routine starts
        self.passes: list[int] = []  # for each loop around it, how many passes are finished
        self._held: list[tuple[object, dict[str, Any]]] = []

    def hold(self, skill: Mapping[str, Any], arguments: Mapping[str, Any]) -> None:
        """Notes a finished skill that its safe value would undo."""
        if not skill.get("safe"):
            return
        device = (skill["name"], skill["safe"]["arguments"])
        self._held = [one for one in self._held if one[0] != device]
        if arguments != device[1]:
            self._held.append((device, {"name": skill["name"], "arguments": dict(arguments)}))

    def fields(self) -> dict[str, Any]:
        if not self.node:
            return {}
        held = [setting for _, setting in self._held]
        return {"place": {"node": self.node, "passes": list(self.passes), "held": held}}
