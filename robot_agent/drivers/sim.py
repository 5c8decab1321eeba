"""A robot that prints what it would do."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from robot_agent.drivers.base import Driver, DriverError, Sensor, Step
from robot_agent.halt import Halt
from robot_agent.messages import one_line


class SimDriver(Driver):
    """Prints each step, waits its time, and reads sensors from --readings."""

    skills = None
    sensors = None

    def __init__(self, speed: float, readings: Mapping[str, Sequence[str]]) -> None:
        self._speed = speed
        self._readings = {name: list(values) for name, values in readings.items()}
        self._arguments: dict[str, Mapping[str, Any]] = {}  # the latest of each skill

    def perform(self, step: Step, halt: Halt) -> None:
        if halt.unless_set(lambda: _print(step)):
            self._arguments[step.name] = step.arguments
            halt.wait(step.seconds / self._speed)

    def rest(self, step: Step, halt: Halt) -> None:
        # Not printed: stdout is the record of the steps that commands asked for.
        halt.wait(step.seconds / self._speed)

    def read(self, sensor: Sensor, halt: Halt) -> str:
        values = self._readings.get(sensor.name)
        if not values:
            raise DriverError(f"no value is scripted; start with --readings {sensor.name}=1.2,0.8")
        return values.pop(0) if len(values) > 1 else values[0]

    def level(self, step: Step, halt: Halt) -> float:
        """A device that has not been set is at its lowest."""
        lowest = (step.binding or {})["parameter"]["minimum"]
        return float(next(iter(self._arguments.get(step.name, {}).values()), lowest))


def print_line(command_id: str, index: int, text: str) -> None:
    _print_words(f"{command_id} say={index}", text)


def print_remark(text: str) -> None:
    _print_words("remark", text)


def _print_words(label: str, text: str) -> None:
    """In UTF-8, whatever the board's locale."""
    sys.stdout.buffer.write(f"{label} text={one_line(text)}\n".encode())
    sys.stdout.flush()


def _print(step: Step) -> None:
    action = "-" if step.action is None else step.action
    line = f"{step.command_id} step={step.step} segment={step.segment} action={action}"
    line += f" name={step.name}"
    if step.node:
        line += f" node={step.node}"
    if step.arguments:
        line += " arguments=" + json.dumps(dict(step.arguments), separators=(",", ":"))
    sys.stdout.write(line + "\n")
    sys.stdout.flush()
