"""The `routine.Host` of a real run: the clock, the driver and the reporter."""

from __future__ import annotations

import time
from decimal import Decimal
from typing import Any, Callable

from robot_agent import routine
from robot_agent.driver_thread import DriverThread
from robot_agent.drivers.base import DriverError, NotSent, Sensor, Step
from robot_agent.jobs import Job, JobQueue, step_of
from robot_agent.reporter import Reporter
from robot_agent.routine import Node
from robot_agent.safe_state import SafeState

# A device that does not answer takes about this long to fail, which must not stretch a wait.
_RETRY_ROOM_SECONDS = 6.0
# Before a shorter wait, a device's new state goes with the next step's report.
_NOTICED_SECONDS = 0.5


class RoutineHost:
    """Does for one job what its routine's interpreter asks."""

    def __init__(
        self,
        job: Job,
        jobs: JobQueue,
        driver_thread: DriverThread,
        safe_state: SafeState,
        reporter: Reporter,
        speed: float,
    ) -> None:
        self._jobs = jobs
        self._job = job
        self._driver_thread = driver_thread
        self._safe_state = safe_state
        self._reporter = reporter
        self._speed = speed
        self._skipped = 0.0
        self._motions = 0
        self._path = self._detail = ""

    def now(self) -> float:
        return time.monotonic() + self._skipped

    def halted(self) -> bool:
        """A routine asks this before each of its steps, so a pause is spent here, off its clock."""
        began = time.monotonic()
        self._jobs.await_unpaused(self._job)
        self._skipped -= time.monotonic() - began
        return self._job.halt.is_set()

    def sleep(self, seconds: float) -> None:
        if self._job.devices.has_news and seconds / self._speed >= _NOTICED_SECONDS:
            self.report(self._path, self._detail)
        self._timed(seconds, lambda: self._wait(seconds / self._speed))

    def perform(self, node: Node) -> None:
        self._motions += 1
        step = step_of(self._job.command_id, {**node, "step": self._motions, "segment": 1})
        step = step._replace(arguments=node.get("arguments") or {}, node=self._path)
        if node["op"] == "skill":
            self._timed(step.seconds, lambda: self._use_skill(step, node))
        else:
            self._timed(step.seconds, lambda: self._driver_thread.perform(step, self._job.halt))

    def read(self, node: Node) -> object:
        sensor = Sensor(node["sensor"], node["unit"], node["send"], node.get("binding"))
        reading = self._driver_thread.read(sensor, self._job.halt)
        if (value := routine.number_in(reading, sensor.unit)) is not None:
            taken = self._job.devices.sensor(sensor.name, value, sensor.unit)
            self._reporter.reading(
                self._job.command_id, {"step": self._job.steps_done + 1, **taken}
            )
        return reading

    def report(self, path: str, detail: str) -> None:
        self._path, self._detail = path, detail
        self._job.reports += 1
        ack = self._job.ack(1, "started", detail)
        self._reporter.progress(
            {**ack, "progress": self._job.reports, "node": self._reported(path)}
        )

    def _reported(self, path: str) -> str:
        return path

    def _use_skill(self, step: Step, node: Node) -> None:
        halt, devices = self._job.halt, self._job.devices
        if node.get("relative"):
            level = self._driver_thread.level(step, halt)
            if level is None:
                return
            step = _added_to(level, step)
        try:
            with self._safe_state.guarding(step.command_id, node, halt):
                is_confirmed = self._driver_thread.perform(step, halt)
        except DriverError as error:
            if not isinstance(error, NotSent):
                devices.skill(step.name, step.arguments, "unknown")
            raise
        if not halt.is_set():
            self._job.place.hold(node, step.arguments)
        if is_confirmed:
            devices.skill(step.name, step.arguments, "confirmed")
        else:
            devices.skill(step.name, step.arguments, "unknown" if halt.is_set() else "sent")

    def _wait(self, seconds: float) -> None:
        """A long routine must not keep an earlier command's heater on."""
        end, running = time.monotonic() + seconds, self._job.command_id
        latest = end - _RETRY_ROOM_SECONDS
        while (pause := self._safe_state.seconds_to_retry(running)) < latest - time.monotonic():
            if self._job.halt.wait(pause):
                return
            self._safe_state.retry(self._job.halt, running)
        self._job.halt.wait(end - time.monotonic())

    def _timed(self, seconds: float, work: Callable[[], object]) -> None:
        """With --speed, the routine's clock advances by `seconds`, however long `work` takes."""
        began = time.monotonic()
        work()
        if self._speed != 1:
            self._skipped += seconds - (time.monotonic() - began)


class GoalHost(RoutineHost):
    """For one step of a goal. It reports places in the goal's tree, which holds all its steps."""

    offset: int | None = None  # where this step starts in that tree; None if it is not in it

    def _reported(self, path: str) -> str:
        if self.offset is None or not path:
            return ""
        block, index, *inner = path.split(".")
        return ".".join([block, str(int(index) + self.offset), *inner])


def _added_to(level: float, step: Step) -> Step:
    """A relative step as the plain one that it comes to, within its parameter's range."""
    binding: dict[str, Any] = dict(step.binding or {})
    [(name, amount)], parameter = step.arguments.items(), binding["parameter"]
    digits = None if parameter["type"] == "integer" else 6
    value = round(min(max(level + amount, parameter["minimum"]), parameter["maximum"]), digits)
    text = format(Decimal(str(round(value * parameter["scale"], digits))).normalize(), "f")
    return step._replace(
        arguments={name: value},
        send=step.send.replace(f"{{{name}}}", text),
        binding={**binding, "state": text},
    )
