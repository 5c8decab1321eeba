"""What one command has learnt of its devices, as the `devices` field of its acks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from robot_agent.journal import Record

State = Literal["sent", "confirmed", "unknown", "restored", "unsafe"]


class DeviceReport:
    """Each ack carries all of it, since a poor link drops progress."""

    def __init__(self) -> None:
        self.has_news = False  # whether it has changed since `fields` was last called
        self._skills: dict[str, Record] = {}
        self._sensors: dict[str, Record] = {}

    def skill(self, name: str, arguments: Mapping[str, Any], state: State) -> None:
        self._skills[name] = {"arguments": dict(arguments), "state": state}
        self.has_news = True

    def sensor(self, name: str, value: float, unit: str) -> None:
        self._sensors[name] = {"value": value, "unit": unit}
        self.has_news = True

    def fields(self) -> Record:
        self.has_news = False
        if not (self._skills or self._sensors):
            return {}
        return {"devices": {"skills": dict(self._skills), "sensors": dict(self._sensors)}}
