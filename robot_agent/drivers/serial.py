"""The `serial` driver: a line for each action, ended by the board's answer or the action's time."""

from __future__ import annotations

import contextlib
import math
import re
import time
from collections.abc import Iterator
from typing import Callable

from robot_agent.drivers import template
from robot_agent.drivers.base import Driver, DriverError, Sensor, Step
from robot_agent.drivers.dialect import Dialect
from robot_agent.drivers.port import Port
from robot_agent.halt import Halt

_BOOT_SECONDS = 10.0
_BANNER_SECONDS = 0.05  # the longest gap between the first two lines of boot output
_STRAY_ANSWER_SECONDS = 0.3
_HALT_SECONDS = 3.0
_LATE_HALT_ANSWER_SECONDS = 1.0


class SerialDriver(Driver):
    """Drives a board on a serial port, in that board's dialect."""

    skills = None
    sensors = None

    def __init__(self, path: str, current_dialect: Callable[[], Dialect]) -> None:
        self._path = path
        self._current_dialect = current_dialect
        self._dialect = current_dialect()
        template.check(self._dialect.line, "--line")
        self._open()

    def perform(self, step: Step, halt: Halt) -> None:
        self._follow_dialect()
        line = template.fill(self._dialect.line, step)
        if self._dialect.refuse_pattern and re.search(self._dialect.refuse_pattern, line):
            raise DriverError(
                f"{line.strip()!r} is not safe to send: it matches the refuse pattern"
            )
        self._drain(halt, mid_command=step.step > 1)
        ends = time.monotonic() + step.seconds
        if not halt.unless_set(lambda: self._write(line)):
            return
        if step.finish:
            try:
                self._listen(ends, halt)
            except DriverError:
                with contextlib.suppress(DriverError):
                    self._finish(step, step.finish)
                raise
            self._finish(step, step.finish)
            self._await_answers(math.inf, halt)
        elif self._dialect.done_line:
            self._await_answers(math.inf, halt)
        else:
            self._listen(ends, halt)
        if halt.is_set():
            self._halt(0 if step.finish else ends)
        else:
            self._rule_out_restart(halt)

    def rest(self, step: Step, halt: Halt) -> None:
        self._follow_dialect()
        if self._halted_with == template.fill(self._dialect.line, step):
            return
        may_be_moving = self._may_be_moving
        self.perform(step, halt)
        if may_be_moving and self._dialect.done_line:
            # That answer may have been for whatever the board was doing before.
            self._listen(time.monotonic() + step.seconds + _STRAY_ANSWER_SECONDS, halt)

    def read(self, sensor: Sensor, halt: Halt) -> str:
        self._follow_dialect()
        request = template.fill(self._dialect.line, sensor)
        self._drain(halt, mid_command=False)
        self._write(request)
        for line in self._lines(math.inf, halt):
            if line not in (request.strip(), self._dialect.done_line):
                self._await_answers(time.monotonic() + _STRAY_ANSWER_SECONDS, halt)
                return line
        return ""

    def close(self) -> None:
        self._port.close()

    def _follow_dialect(self) -> None:
        """Only between actions, so that each ends in the dialect that it began in."""
        if (dialect := self._current_dialect()) != self._dialect:
            self._dialect = dialect
            self._port.close()
            self._open()

    def _open(self) -> None:
        self._port = Port(self._path, self._dialect.baud)
        self._answers_due = 0  # done lines that the board has yet to send
        self._may_be_moving = True
        self._last_line: str | None = None
        self._halted_with: str | None = None  # the halt line, once the board has confirmed it
        # Opening the port restarts many boards, and their boot loaders say nothing.
        awake = time.monotonic() + self._dialect.boot_seconds
        if not self._dialect.ready_line:
            time.sleep(self._dialect.boot_seconds)
        elif self._port.line(awake) not in (None, self._dialect.ready_line):
            self._await_ready(None)

    def _drain(self, halt: Halt, *, mid_command: bool) -> None:
        lines = []
        with contextlib.suppress(DriverError):
            lines = [] if self._port.closed else self._port.waiting()
        if self._port.closed:
            self._open()
        self._answers_due = 0
        restarted = self._dialect.ready_line in lines
        if self._dialect.ready_line and not restarted and self._dialect.done_line in lines[:-1]:
            restarted = lines[-1] != self._dialect.done_line and self._await_ready(halt)
        if restarted and mid_command:
            raise self._restart()

    def _write(self, line: str) -> None:
        self._port.write(line)
        self._last_line, self._halted_with, self._may_be_moving = line, None, False
        self._answers_due += bool(self._dialect.done_line)

    def _finish(self, step: Step, finish: str) -> None:
        self._write(template.fill(self._dialect.line, step._replace(send=finish)))

    def _halt(self, action_ends: float) -> None:
        """Return with the board still: interrupted if it can be, else at the action's end."""
        line = self._dialect.halt_line
        if line:
            line += self._dialect.line[len(self._dialect.line.rstrip("\r\n")) :]
            if line != self._last_line:
                # The interrupted action may still answer, so two answers may be due.
                self._write(line)
            action_ends = 0
        if self._dialect.silent_interrupt and self._answers_due > 1:
            self._answers_due = 1
            self._await_answers(time.monotonic() + _HALT_SECONDS, None)
            # That answer was the action's own, if it ended just before the halt line came.
            self._listen(time.monotonic() + _LATE_HALT_ANSWER_SECONDS, None)
        elif self._dialect.done_line:
            self._await_answers(max(action_ends, time.monotonic()) + _HALT_SECONDS, None)
        else:
            self._listen(action_ends, None)
        self._may_be_moving = bool(self._answers_due)
        self._halted_with = None if self._answers_due or not self._dialect.done_line else line

    def _lines(self, deadline: float, halt: Halt | None) -> Iterator[str]:
        while (line := self._port.line(deadline, halt)) is not None:
            if line == self._dialect.ready_line:
                raise self._restart()
            if self._dialect.error_pattern and re.search(self._dialect.error_pattern, line):
                # An answer may still follow, and must not pass for the next action's.
                self._port.line(time.monotonic() + _STRAY_ANSWER_SECONDS)
                self._may_be_moving = True
                raise DriverError(f"the board answered {line!r}")
            if line == self._dialect.done_line:
                self._answers_due = max(0, self._answers_due - 1)
            yield line
            if time.monotonic() > deadline:
                return

    def _listen(self, deadline: float, halt: Halt | None) -> None:
        for _ in self._lines(deadline, halt):
            pass

    def _await_answers(self, deadline: float, halt: Halt | None) -> None:
        lines = self._lines(deadline, halt)
        while self._answers_due and next(lines, None):
            pass

    def _rule_out_restart(self, halt: Halt) -> None:
        """Boot output may begin with the done line too, but more lines then follow at once."""
        if self._dialect.ready_line and self._dialect.done_line:
            following = next(self._lines(time.monotonic() + _BANNER_SECONDS, halt), None)
            if following not in (None, self._dialect.done_line) and self._await_ready(halt):
                raise self._restart()

    def _await_ready(self, halt: Halt | None) -> bool:
        deadline = time.monotonic() + _BOOT_SECONDS
        while time.monotonic() < deadline and (line := self._port.line(deadline, halt)):
            if line == self._dialect.ready_line:
                return True
        return False

    def _restart(self) -> DriverError:
        self._halted_with = None
        return DriverError("the board restarted; check its battery")
