"""Keeps a story's words, pauses and moves in step.

Steps start in their planned order. Each waits until those that were planned to end before it have
really ended, so a slow robot delays the voice, and a slow voice delays the robot.
"""

from __future__ import annotations

import math
import threading
import time
from typing import Any, Callable, Protocol

from robot_agent import shapes
from robot_agent.halt import Halt, readable

Cue = dict[str, Any]  # one step of a command's `performance`

# Planned times are rounded, so two that are this close are the same moment.
_SAME_MOMENT = 0.02


_TIMED = {"at": shapes.SECONDS, "seconds": shapes.SECONDS}
_PATH = shapes.Check(
    "a path on the service", lambda value: shapes.LINE.passes(value) and value.startswith("/")
)
CUE_FIELDS = {
    "move": {**_TIMED, "step": shapes.WHOLE},
    "say": {**_TIMED, "text": shapes.TEXT, "audio": _PATH.or_null(), "estimated": shapes.FLAG},
    "wait": _TIMED,
}


def fault_in_cues(cues: object, moves: int) -> str | None:
    if not isinstance(cues, list):
        return "must be a list"
    for index, cue in enumerate(cues):
        kind = cue.get("kind") if isinstance(cue, dict) else None
        if not isinstance(kind, str) or kind not in CUE_FIELDS:
            return f"step {index} is of an unknown kind"
        if fault := shapes.fault(cue, CUE_FIELDS[kind]):
            return f"step {index}: {fault}"
    if [cue["step"] for cue in cues if cue["kind"] == "move"] != list(range(1, moves + 1)):
        return "its moves are not the command's steps"
    return None


class Playing:
    """A step that has started, on a thread of its own."""

    def __init__(self, cue: Cue, seconds: float, work: Callable[[], None]) -> None:
        self.cue = cue
        self.seconds = seconds  # how long it should really take
        self.began = time.monotonic()
        self.ended_at = math.inf
        self.ended = Halt()
        self.fault: Exception | None = None  # a fault in the agent itself
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    @property
    def planned_end(self) -> float:
        return float(self.cue["at"] + self.cue["seconds"])

    def _run(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self.fault = error
        self.ended_at = time.monotonic()
        self.ended.set()


class Cast(Protocol):
    """What the conductor needs from the rest of the agent."""

    def next_cue(self) -> Cue | None:
        """Waits until the next step is known and ready. None after the last, or a halt."""

    def start(self, cue: Cue) -> Playing | None:
        """None if the command has been ended."""


def conduct(cast: Cast, halt: Halt, speed: float) -> None:
    """Returns once every step that was started has ended."""
    latest: dict[str, Playing] = {}  # by kind: two steps of one kind never overlap
    try:
        while cue := cast.next_cue():
            _await_moment(cue, latest, halt, speed)
            _raise_faults(latest)
            if halt.is_set() or not (playing := cast.start(cue)):
                break
            latest[cue["kind"]] = playing
    except BaseException:
        halt.set()
        raise
    finally:
        for playing in latest.values():
            playing.ended.wait()
    _raise_faults(latest)


def _await_moment(cue: Cue, latest: dict[str, Playing], halt: Halt, speed: float) -> None:
    before = [
        one
        for kind, one in latest.items()
        if kind == cue["kind"] or one.planned_end <= cue["at"] + _SAME_MOMENT
    ]
    beside = [one for one in latest.values() if one not in before]
    for one in before:
        readable([one.ended, halt], math.inf)
    if halt.is_set() or not latest:
        return
    due = _due(cue, before, beside, speed)
    if not beside:
        readable([halt], due)
    # If all that should still be under way is over early, waiting would leave the stage empty.
    for one in beside:
        readable([one.ended, halt], due)


def _due(cue: Cue, before: list[Playing], beside: list[Playing], speed: float) -> float:
    """A gesture keeps its place in its line. Any other step keeps its distance from the last."""
    for line in beside:
        if line.cue["kind"] == "say":
            share = (cue["at"] - line.cue["at"]) / max(line.cue["seconds"], _SAME_MOMENT)
            return float(line.began + share * line.seconds)
    moments = [(one.planned_end, one.ended_at) for one in before]
    planned, real = max(moments + [(one.cue["at"], one.began) for one in beside])
    return float(real + (cue["at"] - planned) / speed)


def _raise_faults(latest: dict[str, Playing]) -> None:
    for one in latest.values():
        if one.fault:
            raise one.fault
