"""Calls into the driver: one at a time, on their own thread, each with a time limit."""

from __future__ import annotations

import queue
import threading
from typing import Callable, cast

from robot_agent import shapes
from robot_agent.drivers.base import Driver, DriverError, NotSent, Sensor, Step
from robot_agent.halt import Halt

# How long a driver that ran out of time gets to halt its hardware.
_HALTING_SECONDS = 5.0


class _Call:
    def __init__(self, name: str, function: Callable[[], object]) -> None:
        self.name = name
        self.function = function
        self.returned = Halt()
        self.value: object = None
        self.error: str | None = None
        self.failure: type[DriverError] = DriverError


class DriverThread:
    """Runs the driver's calls. Whatever goes wrong in one comes out as a DriverError."""

    def __init__(self, driver: Driver, *, timeout: float, speed: float = 1) -> None:
        self._driver = driver
        self._timeout = timeout
        self._slowdown = max(1, 1 / speed)
        self._calls: queue.SimpleQueue[_Call] = queue.SimpleQueue()
        self._latest: _Call | None = None
        threading.Thread(target=self._serve, name="driver", daemon=True).start()

    def perform(self, step: Step, halt: Halt) -> bool:
        """Whether the device has confirmed it."""
        return self._step(self._driver.perform, step, halt) is True

    def rest(self, step: Step) -> None:
        self._step(self._driver.rest, step, Halt())

    def level(self, step: Step, halt: Halt) -> float | None:
        """None after a halt."""
        level = self._step(self._driver.level, step, halt)
        return None if halt.is_set() else cast(float, level)

    def read(self, sensor: Sensor, halt: Halt) -> object:
        name = f"reading {sensor.name}"
        return self._call(name, lambda: self._driver.read(sensor, halt), _patience(sensor), halt)

    def close(self) -> None:
        self._call("closing the driver", self._driver.close, 0, Halt())

    def _step(self, method: Callable[[Step, Halt], object], step: Step, halt: Halt) -> object:
        if _is_idle(step):
            return None
        seconds = step.seconds + _patience(step)
        return self._call(step.name, lambda: method(step, halt), seconds, halt)

    def _call(
        self, name: str, function: Callable[[], object], seconds: float, halt: Halt
    ) -> object:
        if self._latest and not self._latest.returned.is_set():
            raise NotSent(f"{name} was not started: the driver is stuck in {self._latest.name}")
        call = self._latest = _Call(name, lambda: None if halt.is_set() else function())
        limit = seconds * self._slowdown + self._timeout
        self._calls.put(call)
        if not call.returned.wait(limit):
            halt.set()
            call.returned.wait(_HALTING_SECONDS)
            raise DriverError(f"{name} timed out: the driver did not finish within {limit:g} s")
        if call.error is not None:
            raise call.failure(f"{name} failed: {call.error}")
        return call.value

    def _serve(self) -> None:
        while True:
            call = self._calls.get()
            try:
                call.value = call.function()
            except DriverError as error:
                call.error = str(error)
                call.failure = NotSent if isinstance(error, NotSent) else DriverError
            except BaseException as error:  # A driver's sys.exit() must fail its command too.
                call.error = f"{type(error).__name__}: {error}"
            call.returned.set()


def _is_idle(step: Step) -> bool:
    """The rest of a profile that has devices and no actions: there is no body to tell."""
    return step.action is not None and step.send.isspace()


def _patience(subject: Step | Sensor) -> float:
    """How long its profile lets a device or a tool take to answer."""
    seconds = (subject.binding or {}).get("timeout_seconds")
    return cast(float, seconds) if shapes.SECONDS.passes(seconds) else 0
