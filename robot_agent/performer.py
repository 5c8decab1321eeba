"""Carries out one command at a time: journal first, then motion, then the report."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import partial
from typing import Any, Callable, NamedTuple

from robot_agent import routine
from robot_agent.conductor import CUE_FIELDS, conduct
from robot_agent.driver_thread import DriverThread
from robot_agent.drivers.base import DriverError, Sensor, Step
from robot_agent.jobs import STEP_FIELDS, Job, JobQueue
from robot_agent.journal import Journal, Record
from robot_agent.messages import log, one_line
from robot_agent.reporter import Reporter
from robot_agent.routine import Node, Outcome
from robot_agent.speaker import Speaker
from robot_agent.storyteller import Body, Storyteller


class Abilities(NamedTuple):
    """What the agent tells the service about its robot. None is not announced."""

    profile: str | None  # the robot model's name
    skills: Sequence[str] | None  # the skills that it can run
    sensors: Sequence[str] | None  # the sensors that it can read
    speaker: bool = False  # whether it can say words aloud

    def announcement(self) -> dict[str, str]:
        lists = {"skills": self.skills, "sensors": self.sensors}
        query = {key: ",".join(names) for key, names in lists.items() if names is not None}
        routine_kinds = ["move" if op == "action" else op for op in routine.FIELDS]
        query["kinds"] = ",".join(dict.fromkeys([*CUE_FIELDS, *routine_kinds]))
        if self.speaker:
            query["speaker"] = "1"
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
    """Runs each job through the driver, and brings the robot to rest after a halt or a failure."""

    def __init__(
        self,
        jobs: JobQueue,
        journal: Journal,
        driver_thread: DriverThread,
        reporter: Reporter,
        abilities: Abilities,
        speaker: Speaker,
        speed: float,
    ) -> None:
        self._speaker = speaker
        self._jobs = jobs
        self._journal = journal
        self._driver_thread = driver_thread
        self._reporter = reporter
        self._abilities = abilities
        self._speed = speed

    def run(self) -> None:
        if not self._journal.current:
            self._come_to_rest("")
        while job := self._jobs.next_job():
            try:
                outcome = self._perform(job)
            except DriverError as error:
                outcome = Outcome("failed", str(error))
            self._report_end(job, outcome)
            self._jobs.remove(job)

    def _perform(self, job: Job) -> Outcome:
        while self._jobs.await_step(job):
            if not job.steps_done:
                self._warn_of_another_profile(job)
            if job.is_routine:
                return self._run_routine(job)
            if job.cues:
                self._tell_story(job)
                break
            self._begin(job)
            self._move(job)
            if job.early_end:
                break
            self._count_done(job)
        return job.early_end if job.early_end and not job.finished else Outcome("done")

    def _tell_story(self, job: Job) -> None:
        body = Body(*(partial(one, job) for one in (self._begin, self._move, self._count_done)))
        teller = Storyteller(job, self._jobs, self._journal, self._reporter, self._speaker, body)
        try:
            conduct(teller, job.halt, self._speed)
        finally:
            self._speaker.reset()
        if teller.made_last_move and not job.early_end:
            self._count_done(job)

    def _move(self, job: Job) -> None:
        self._driver_thread.perform(_step(job.command_id, job.steps[job.steps_done]), job.halt)

    def _count_done(self, job: Job) -> None:
        job.steps_done += 1
        if not job.finished:
            result = _ack(job, job.steps_done, "done")
            self._journal.record(result, ends=False)
            self._reporter.send(result)

    def _begin(self, job: Job) -> None:
        try:
            self._journal.begin(
                job.command_id, job.steps_done + 1, job.command["rest"], job.cues_started
            )
        except OSError as error:
            raise DriverError(f"the journal cannot be written: {error.strerror}") from None
        self._reporter.send(_ack(job, job.steps_done + 1, "started"))

    def _run_routine(self, job: Job) -> Outcome:
        tree = job.command["routine"]
        if lacking := self._abilities.lacking(tree):
            return Outcome("failed", f"this robot lacks {', '.join(lacking)}")
        self._begin(job)
        host = _RoutineHost(job, self._jobs, self._driver_thread, self._reporter, self._speed)
        outcome = routine.run(tree, host)
        if outcome.result == "stopped" and job.early_end:
            return job.early_end
        if outcome.result == "done" and (failure := self._come_to_rest(job.command_id)):
            return Outcome("failed", failure)
        return outcome

    def _report_end(self, job: Job, outcome: Outcome) -> None:
        step = job.steps_done if job.finished else job.steps_done + 1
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
            self._driver_thread.rest(_step(command_id, self._journal.rest))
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
    values: dict[str, Any] = {
        name: fields.get(name) for name in STEP_FIELDS if name in Step._fields
    }
    return Step(command_id, **values)


class _RoutineHost:
    """The `routine.Host` of a real run: the clock, the driver and the reporter."""

    def __init__(
        self,
        job: Job,
        jobs: JobQueue,
        driver_thread: DriverThread,
        reporter: Reporter,
        speed: float,
    ) -> None:
        self._jobs = jobs
        self._job = job
        self._driver_thread = driver_thread
        self._reporter = reporter
        self._speed = speed
        self._skipped = 0.0
        self._motions = 0
        self._reports = 0
        self._path = ""

    def now(self) -> float:
        return time.monotonic() + self._skipped

    def halted(self) -> bool:
        """A routine asks this before each of its steps, so a pause is spent here, off its clock."""
        began = time.monotonic()
        self._jobs.await_unpaused(self._job)
        self._skipped -= time.monotonic() - began
        return self._job.halt.is_set()

    def sleep(self, seconds: float) -> None:
        self._timed(seconds, lambda: self._job.halt.wait(seconds / self._speed))

    def perform(self, node: Node) -> None:
        self._motions += 1
        step = _step(self._job.command_id, {**node, "step": self._motions, "segment": 1})
        step = step._replace(arguments=node.get("arguments") or {}, node=self._path)
        self._timed(step.seconds, lambda: self._driver_thread.perform(step, self._job.halt))

    def read(self, node: Node) -> object:
        return self._driver_thread.read(
            Sensor(node["sensor"], node["unit"], node["send"]), self._job.halt
        )

    def report(self, path: str, detail: str) -> None:
        self._path = path
        self._reports += 1
        ack = _ack(self._job, 1, "started", detail)
        self._reporter.progress({**ack, "progress": self._reports, "node": path})

    def _timed(self, seconds: float, work: Callable[[], object]) -> None:
        """With --speed, the routine's clock advances by `seconds`, however long `work` takes."""
        began = time.monotonic()
        work()
        if self._speed != 1:
            self._skipped += seconds - (time.monotonic() - began)
