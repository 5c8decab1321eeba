"""The stops that Redis has not stored yet.

Each is also an empty file in a folder that gunicorn's workers share. So it reaches the worker that
holds the robot's poll, and outlives the worker that took it. An empty file fits most full disks.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_FOLDER_VARIABLE = "STORYMOTION_PENDING_STOPS"  # set by services/gunicorn_conf.py


def shared_folder() -> Path | None:
    return Path(folder) if (folder := os.environ.get(_FOLDER_VARIABLE)) else None


class Stop(NamedTuple):
    """One request to stop a robot."""

    id: str  # storing the same one again changes nothing
    robot_id: str  # whose commands it cancels
    latch: bool  # whether new commands are refused until a resume

    @property
    def file_name(self) -> str:
        return f"{self.id} {self.robot_id} {self.latch:d}"


class PendingStops:
    """This process's pending stops, and those of the workers beside it."""

    def __init__(self) -> None:
        self._folder = shared_folder()
        self._unshared: set[Stop] = set()

    def add(self, stop: Stop) -> None:
        if any(one.latch == stop.latch for one in self.of(stop.robot_id)):
            return
        if self._folder:
            with suppress(OSError):
                self._folder.mkdir(exist_ok=True)
                (self._folder / stop.file_name).touch()
                return
        self._unshared.add(stop)

    def remove(self, stop: Stop) -> None:
        self._unshared.discard(stop)
        if self._folder:
            with suppress(OSError):
                (self._folder / stop.file_name).unlink()

    def of(self, robot_id: str) -> list[Stop]:
        return [stop for stop in self.all() if stop.robot_id == robot_id]

    def all(self) -> list[Stop]:
        stops = list(self._unshared)
        with suppress(OSError):
            for file in self._folder.glob("stop_* * [01]") if self._folder else ():
                stop_id, robot_id, latch = file.name.split(" ")
                stops.append(Stop(stop_id, robot_id, latch == "1"))
        return stops
