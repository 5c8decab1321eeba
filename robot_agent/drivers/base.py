"""The interface between the agent and a robot's hardware."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from robot_agent.halt import Halt


class DriverError(Exception):
    """Fails the command, with this message as its detail."""


class Step(NamedTuple):
    """One action or skill. In a routine, `step` counts those begun and `node` is the path."""

    command_id: str
    step: int
    segment: int
    action: int | None
    name: str
    seconds: float
    send: str
    finish: str | None = None
    arguments: Mapping[str, Any] = MappingProxyType({})
    node: str | None = None


class Sensor(NamedTuple):
    name: str
    unit: str
    send: str


class Driver:
    """Only `perform` is required. Calls come one at a time; any exception fails the command."""

    # What the agent announces. None announces nothing, and lets a routine ask for any.
    skills: Sequence[str] | None = ()
    sensors: Sequence[str] | None = ()

    def perform(self, step: Step, halt: Halt) -> None:
        """Return once the robot has finished, or has been halted because `halt` was set."""
        raise NotImplementedError

    def rest(self, step: Step, halt: Halt) -> None:
        """Come to rest after a halt, a failure, a crash or a routine."""
        self.perform(step, halt)

    def read(self, sensor: Sensor, halt: Halt) -> float | str:
        raise DriverError(f"this driver cannot read {sensor.name}")

    def close(self) -> None:
        """Release the hardware when the agent exits."""
