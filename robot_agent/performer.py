"""Carries out one command at a time: journal first, then motion, then the report."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any, Callable, NamedTuple

from robot_agent import routine
from robot_agent.drivers.base import DriverError, Sensor, Step
from robot_agent.journal import Journal, Record
from robot_agent.messages import log, one_line
from robot_agent.motor import Motor
from robot_agent.orders import Job, Orders
from robot_agent.reporter import Reporter
from robot_agent.routine import Node, Outcome


class Abilities(NamedTuple):
    """None stands for not announced."""

    profile: str | None
    skills: Sequence[str] | None
    sensors: Sequence[str] | None

    def announcement(self) -> dict[str, str]:
        lists = {"skills": self.skills, "sensors": self.sensors}
        query = {key: ",".join(names) for key, names in lists.items() if names is not None}
        return {"profile": self.profile, **query} if self.profile else query

    def lacking(self, tree: Node) -> list[str]:
        lacking = set()
        for _, node in routine.walk(tree):
            if node["op"] == "skill" and not _has(self.skills, node["name"]):
                lacking.add(f"the skill {node['name']}")
            if node["op"] == "read" and not _has(self.sensors, node["sensor"]):
                lacking.add(f"the sensor {node['sensor']}")
        return sorted(lacking)


def _has(names: Sequence[str] | None, name: str) -> bool:
    return names is None or name in names


class Performer:
    def __init__(
        self,
        orders: Orders,
        journal: Journal,
        motor: Motor,
        reporter: Reporter,
        abilities: Abilities,
        speed: float,
    ) -> None:
        self._orders = orders
        self._journal = journal
        self._motor = motor
        self._reporter = reporter
        self._abilities = abilities
        self._speed = speed

    def run(self) -> None:
        if not self._journal.current:
            self._come_to_rest("")
        while job := self._orders.next_job():
            try:
                outcome = self._perform(job)
            except DriverError as error:
                outcome = Outcome("failed", str(error))
            self._conclude(job, outcome)
            self._orders.retire(job)

    def _perform(self, job: Job) -> Outcome:
        while self._orders.await_step(job):
            if not job.done:
                self._warn_of_another_profile(job)
            if job.is_routine:
                return self._run_routine(job)
            self._begin(job)
            self._motor.perform(_step(job.command_id, job.steps[job.done]), job.halt)
            if job.verdict:
                break
            job.done += 1
            if not job.finished:
                result = _ack(job, job.done, "done")
                self._journal.record(result, ends=False)
                self._reporter.send(result)
        return job.verdict if job.verdict and not job.finished else Outcome("done")

    def _begin(self, job: Job) -> None:
        try:
            self._journal.begin(job.command_id, job.done + 1, job.command["rest"])
        except OSError as error:
            raise DriverError(f"the journal cannot be written: {error.strerror}") from None
        self._reporter.send(_ack(job, job.done + 1, "started"))

    def _run_routine(self, job: Job) -> Outcome:
        tree = job.command["routine"]
        if lacking := self._abilities.lacking(tree):
            return Outcome("failed", f"this robot lacks {', '.join(lacking)}")
        self._begin(job)
        host = _RoutineHost(job, self._motor, self._reporter, self._speed)
        outcome = routine.run(tree, host)
        if outcome.result == "stopped" and job.verdict:
            return job.verdict
        if outcome.result == "done" and (failure := self._come_to_rest(job.command_id)):
            return Outcome("failed", failure)
        return outcome

    def _conclude(self, job: Job, outcome: Outcome) -> None:
        step = job.done if job.finished else job.done + 1
        result = _ack(job, step, outcome.result, outcome.detail)
        self._journal.record(result, ends=True)
        if outcome.result == "done":
            self._journal.rested()
        elif outcome.result != "expired":
            self._come_to_rest(job.command_id)
        log(f"{job.command_id} {outcome.result}" + f": {outcome.detail}" * bool(outcome.detail))
        self._reporter.send(result)

    def _come_to_rest(self, command_id: str) -> str | None:
        """Returns what went wrong, if anything."""
        if not self._journal.rest:
            return None
        try:
            self._motor.rest(_step(command_id, self._journal.rest))
        except DriverError as error:
            failure = f"the robot could not come to rest: {error}"
            log(failure)
            return failure
        self._journal.rested()
        log("at rest")
        return None

    def _warn_of_another_profile(self, job: Job) -> None:
        own, planned = self._abilities.profile, job.command.get("profile")
        if own and planned and own != planned:
            log(f"{job.command_id} is for {planned}, the profile set on the service, not {own}")


def _ack(job: Job, step: int, result: str, detail: str = "") -> Record:
    ack = {"command_id": job.command_id, "step": step, "result": result}
    return {**ack, "detail": one_line(detail)} if detail else ack


def _step(command_id: str, fields: dict[str, Any]) -> Step:
    known = ("step", "segment", "action", "name", "seconds", "send", "finish")
    return Step(command_id, *(fields.get(name) for name in known))  # type: ignore[arg-type]


class _RoutineHost:
    def __init__(self, job: Job, motor: Motor, reporter: Reporter, speed: float) -> None:
        self._job = job
        self._motor = motor
        self._reporter = reporter
        self._speed = speed
        self._skipped = 0.0
        self._motions = 0
        self._reports = 0
        self._path = ""

    def now(self) -> float:
        return time.monotonic() + self._skipped

    def halted(self) -> bool:
        return self._job.halt.is_set()

    def sleep(self, seconds: float) -> None:
        self._taking(seconds, lambda: self._job.halt.wait(seconds / self._speed))

    def perform(self, node: Node) -> None:
        self._motions += 1
        step = _step(self._job.command_id, {**node, "step": self._motions, "segment": 1})
        step = step._replace(arguments=node.get("arguments") or {}, node=self._path)
        self._taking(step.seconds, lambda: self._motor.perform(step, self._job.halt))

    def read(self, node: Node) -> object:
        return self._motor.read(Sensor(node["sensor"], node["unit"], node["send"]), self._job.halt)

    def report(self, path: str, detail: str) -> None:
        self._path = path
        self._reports += 1
        ack = _ack(self._job, 1, "started", detail)
        self._reporter.progress({**ack, "progress": self._reports, "node": path})

    def _taking(self, seconds: float, work: Callable[[], object]) -> None:
        """At another speed, count the stated time. Scaling the clock would magnify overhead."""
        began = time.monotonic()
        work()
        if self._speed != 1:
            self._skipped += seconds - (time.monotonic() - began)
