"""The interface between the agent and a robot's hardware."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from robot_agent.halt import Halt


class DriverError(Exception):
    """Fails the command, with this message as its detail."""


class NotSent(DriverError):
    """The step failed before anything reached the device, so there is nothing to make safe."""


class Step(NamedTuple):
    """One action or skill for the driver to perform."""

    command_id: str  # the command that it belongs to
    step: int  # its number, from 1; in a routine, among the actions and skills begun
    segment: int  # the number of the story's segment, from 1
    action: int | None  # the action's id; None for a skill
    name: str  # the action's or skill's name in the profile
    seconds: float  # how long it takes
    send: str  # the profile's text for the board
    finish: str | None = None  # sent after `seconds`, to end a gait
    arguments: Mapping[str, Any] = MappingProxyType({})  # a skill's, by parameter name
    node: str | None = None  # its path in a routine, such as body.0
    binding: Mapping[str, Any] | None = None  # its MQTT topics or its MCP tool


class Sensor(NamedTuple):
    """A sensor for the driver to read."""

    name: str  # its name in the profile
    unit: str  # the unit of its readings; may be empty
    send: str  # the profile's text that asks for a reading
    binding: Mapping[str, Any] | None = None  # its MQTT topics or its MCP tool


class Driver:
    """Moves a robot. Only `perform` is required, and any exception fails the command."""

    # The names that the agent announces. With None it announces none, and tries any.
    skills: Sequence[str] | None = ()
    sensors: Sequence[str] | None = ()

    def perform(self, step: Step, halt: Halt) -> bool | None:
        """Return once the robot has finished, or has been halted because `halt` was set.

        True says that the device itself has confirmed its new state.
        """
        raise NotImplementedError

    def rest(self, step: Step, halt: Halt) -> None:
        """Come to rest after a halt, a failure, a crash or a routine."""
        self.perform(step, halt)

    def read(self, sensor: Sensor, halt: Halt) -> float | str:
        raise DriverError(f"this driver cannot read {sensor.name}")

    def level(self, step: Step, halt: Halt) -> float:
        """The present value of a skill's one parameter, for a step that raises or lowers it."""
        raise NotSent("this driver cannot tell its present value; give the value to set")

    def close(self) -> None:
        """Release the hardware when the agent exits."""
