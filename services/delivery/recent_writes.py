"""Notes of the writes that a failover must not undo: stops, hand-outs and commands' ends.

They are lines in files that gunicorn's workers share, so that they outlive the worker that made
them. lua/redo.lua applies them again on a new primary.
"""

from __future__ import annotations

import json
from contextlib import suppress
from time import monotonic
from typing import Any

from services.delivery.pending_stops import shared_folder

Note = dict[str, Any]

# Ten minutes at least. By default, neither Sentinel nor Cluster promotes a replica that far behind.
_PERIOD_SECONDS = 300
_PERIODS = 3


class RecentWrites:
    """What this machine's workers have lately seen Redis store."""

    def __init__(self, *, enabled: bool) -> None:
        self.enabled = enabled  # the private Redis has no replica, and syncs every write
        self._folder = shared_folder()
        self._unshared: dict[int, list[str]] = {}
        self._period = -1

    def add(self, robot_id: str, notes: list[Note]) -> None:
        self._drop_old()
        line = json.dumps([robot_id, notes])
        if self._folder:
            with suppress(OSError), (self._folder / f"writes-{self._period}").open("a") as file:
                file.write(f"\n{line}")  # Opening the line ends one that a full disk cut short.
                file.flush()
                return
        self._unshared.setdefault(self._period, []).append(line)

    def by_robot(self) -> dict[str, list[Note]]:
        """Oldest first."""
        self._drop_old()
        found: dict[str, list[Note]] = {}
        for period in range(self._period - _PERIODS + 1, self._period + 1):
            for line in self._lines(period):
                with suppress(ValueError):
                    robot_id, notes = json.loads(line)
                    kept = found.setdefault(robot_id, [])
                    if any("deleted" in note for note in notes):  # Its latch went with it.
                        kept[:] = [note for note in kept if "stopped" not in note]
                    kept += notes
        return found

    def _lines(self, period: int) -> list[str]:
        shared = []
        if self._folder:
            with suppress(OSError):
                shared = (self._folder / f"writes-{period}").read_text().splitlines()
        return shared + self._unshared.get(period, [])

    def _drop_old(self) -> None:
        if (period := int(monotonic() // _PERIOD_SECONDS)) == self._period:
            return
        self._period, oldest = period, period - _PERIODS + 1
        self._unshared = {one: lines for one, lines in self._unshared.items() if one >= oldest}
        if self._folder:
            with suppress(OSError):
                self._folder.mkdir(exist_ok=True)
                for file in self._folder.glob("writes-*"):
                    if int(file.name.removeprefix("writes-")) < oldest:
                        file.unlink(missing_ok=True)
