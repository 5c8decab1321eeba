"""The `exec` driver: a local program for each action, with no shell."""

from __future__ import annotations

import math
import os
import shlex
import shutil
import subprocess
import tempfile
import time
from typing import IO

from robot_agent.drivers import template
from robot_agent.drivers.base import Driver, DriverError, Sensor, Step
from robot_agent.halt import Halt, readable
from robot_agent.messages import StartError
from robot_agent.player import watch
from robot_agent.system import end

_TERM_GRACE_SECONDS = 1.0
_FINISH_AFTER_HALT_SECONDS = 3.0
_KEPT_BYTES = 400


class ExecDriver(Driver):
    """Runs the program of --exec for each step and reading, and ends it on a halt."""

    skills = None
    sensors = None

    def __init__(self, command_line: str, *, full_time: bool = False) -> None:
        template.check(command_line, "--exec")
        try:
            self._argv = shlex.split(command_line)
        except ValueError as error:
            raise StartError(f"--exec cannot be split into arguments: {error}") from None
        program = self._argv[0] if self._argv else ""
        if "{" not in program and not shutil.which(program):
            raise StartError(f"--exec names {program!r}, which is missing or not executable")
        self._full_time = full_time

    def perform(self, step: Step, halt: Halt) -> None:
        ends = time.monotonic() + step.seconds
        if halt.is_set():
            return
        try:
            self._run(step, halt)
            if step.finish or self._full_time:
                halt.wait(ends - time.monotonic())
        finally:
            if step.finish:
                self._finish(step._replace(send=step.finish), halt)

    def read(self, sensor: Sensor, halt: Halt) -> str:
        return self._run(sensor, halt)

    def _finish(self, step: Step, halt: Halt) -> None:
        """A gait goes on until `finish` is sent, so send it again if a halt cut it off."""
        self._run(step, halt)
        if halt.is_set():
            self._run(step, Halt(), time.monotonic() + _FINISH_AFTER_HALT_SECONDS)

    def _run(self, subject: Step | Sensor, halt: Halt, deadline: float = math.inf) -> str:
        argv = [template.fill(word, subject) for word in self._argv]
        # Files, not pipes: reading a pipe would wait for the program's background children.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            if halt.is_set():
                return ""
            process = subprocess.Popen(
                argv, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, start_new_session=True
            )
            exited = watch(process)
            readable([exited, halt], deadline)
            if not exited.is_set():
                _end_group(process, exited)
            elif process.returncode:
                said = _tail(errors) or _tail(output)
                status = f"{argv[0]} exited with status {process.returncode}"
                raise DriverError(f"{status}: {said}" if said else status)
            return _tail(output)


def _end_group(process: subprocess.Popen[bytes], exited: Halt) -> None:
    for at_once in (False, True):
        end(process, at_once=at_once)
        exited.wait(_TERM_GRACE_SECONDS)
    exited.wait()


def _tail(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _KEPT_BYTES))
    return file.read().decode(errors="replace").strip()
