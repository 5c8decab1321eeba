"""What one command has learnt of its devices, as the `devices` field of its acks."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import Any, Literal

from robot_agent.journal import Record

State = Literal["sent", "confirmed", "unknown", "restored", "unsafe"]


def clock() -> int:
    """Milliseconds. The service takes only differences, which setting the date must not alter."""
    return round(time.monotonic() * 1000)


class DeviceReport:
    """Each ack carries all of it, since a poor link drops progress."""

    def __init__(self) -> None:
        self.has_news = False  # whether it has changed since `fields` was last called
        self._skills: dict[str, Record] = {}
        self._sensors: dict[str, Record] = {}
        self._readings = 0

    def skill(self, name: str, arguments: Mapping[str, Any], state: State) -> None:
        old = self._skills.get(name, {})
        if (old.get("state"), state) == ("unsafe", "restored") and old["arguments"] != arguments:
            return  # One channel that is safe again must not hide another that is not.
        self._skills[name] = {"arguments": dict(arguments), "state": state, "at": clock()}
        self.has_news = True

    def sensor(self, name: str, value: float, unit: str) -> Record:
        """Returns the reading, for the reporter."""
        self._sensors[name] = {"value": value, "unit": unit}
        self.has_news = True
        self._readings += 1
        return {"number": self._readings, "sensor": name, **self._sensors[name], "at": clock()}

    def fields(self) -> Record:
        self.has_news = False
        if not (self._skills or self._sensors):
            return {}
        return {"devices": {"skills": dict(self._skills), "sensors": dict(self._sensors)}}
