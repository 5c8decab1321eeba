"""Puts devices back to their safe values when a command that changed them is cut short.

What is owed goes into the journal before the device is touched, and leaves it only once it has
been performed, or its command is done. So it outlasts a crash, and a broker that is away.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Callable

from robot_agent.device_report import DeviceReport
from robot_agent.driver_thread import DriverThread
from robot_agent.drivers.base import DriverError, NotSent, Step
from robot_agent.halt import Halt
from robot_agent.journal import Journal, Record
from robot_agent.messages import log
from robot_agent.routine import Node, walk

_RETRY_SECONDS = 2.0


class SafeState:
    """The safe values that are owed. Only the performer's thread uses it."""

    def __init__(
        self, journal: Journal, driver_thread: DriverThread, send: Callable[[Record], None]
    ) -> None:
        self._journal = journal
        self._driver_thread = driver_thread
        self._send = send
        self._retry_at = -math.inf
        self._logged: dict[str, str] = {}  # by skill, why it could not be restored

    @contextmanager
    def guarding(self, command_id: str, skill: Node, halt: Halt) -> Iterator[None]:
        """Around the performing of a skill."""
        if not skill.get("safe"):
            yield
            return
        owed = {**skill["safe"], "name": skill["name"], "command_id": command_id}
        before = self._journal.safe
        others = [one for one in before if _device(one) != _device(owed)]
        try:
            self._journal.owe([*others, owed])
        except OSError as error:
            raise NotSent(f"the journal cannot be written: {error.strerror}") from None
        try:
            yield
        except NotSent:
            self._journal.settle(before)
            raise
        is_safe = skill["arguments"] == owed["arguments"] and not skill.get("relative")
        if is_safe and not halt.is_set():
            self._journal.settle(others)

    def release(self, command_id: str) -> None:
        """The command is done, so its devices stay as it left them."""
        self._journal.settle(self._overdue(command_id))

    def restore(self, command_id: str, report: DeviceReport) -> list[str]:
        """The latest change first. Returns what became of each, for a person."""
        owed = [one for one in self._journal.safe if one["command_id"] == command_id]
        return [self._restore(one, report, Halt()) for one in reversed(owed)]

    def undo(self, tree: Node, report: DeviceReport, halt: Halt) -> list[str]:
        """Restores what a goal's failed step has touched. That is owed however the goal ends."""
        touched = [
            (node["name"], node["safe"]["arguments"]) for _, node in walk(tree) if node.get("safe")
        ]
        self._journal.settle(
            [{**one, "due": True} if _device(one) in touched else one for one in self._journal.safe]
        )
        owed = [one for one in self._journal.safe if _device(one) in touched]
        return [self._restore(one, report, halt) for one in reversed(owed)]

    def seconds_to_retry(self, running: str | None = None) -> float:
        """Infinite if nothing is owed for a command that has ended."""
        return max(0, self._retry_at - time.monotonic()) if self._overdue(running) else math.inf

    def retry(self, halt: Halt, running: str | None = None) -> None:
        """What the `running` command owes is not due. A halt leaves the rest for next time."""
        for owed in reversed(self._overdue(running)):
            report = DeviceReport()
            said = self._restore(owed, report, halt)
            if owed not in self._journal.safe:
                ack = {"command_id": owed["command_id"], "step": 1, "result": "started"}
                self._send({**ack, "detail": said, **report.fields()})

    def _overdue(self, running: str | None) -> list[Record]:
        return [one for one in self._journal.safe if one["command_id"] != running or "due" in one]

    def _restore(self, owed: Record, report: DeviceReport, halt: Halt) -> str:
        name, arguments = owed["name"], owed["arguments"]
        step = Step(owed["command_id"], 0, 1, None, name, owed["seconds"], owed["send"])
        try:
            self._driver_thread.perform(
                step._replace(arguments=arguments, binding=owed.get("binding")), halt
            )
            if halt.is_set():
                return ""
        except DriverError as error:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            report.skill(name, arguments, "unsafe")
            said = f"{name} is NOT at its safe value, and the agent keeps trying"
            if self._logged.get(name) != str(error):
                self._logged[name] = str(error)
                log(f"{said}: {error}")
            return said
        self._journal.settle([one for one in self._journal.safe if one != owed])
        self._logged.pop(name, None)
        report.skill(name, arguments, "restored")
        log(said := f"{name} is back at its safe value")
        return said


def _device(owed: Record) -> tuple[object, ...]:
    """One skill may switch several things, such as a relay board's channels."""
    return owed["name"], owed["arguments"]
