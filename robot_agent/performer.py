"""Carries out one command at a time: journal first, then motion, then the report."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from robot_agent import routine
from robot_agent.conductor import CUE_FIELDS, conduct
from robot_agent.driver_thread import DriverThread
from robot_agent.drivers.base import DriverError
from robot_agent.goal_steps import is_goal_step, try_each
from robot_agent.halt import Halt
from robot_agent.jobs import Job, JobQueue, step_of
from robot_agent.journal import Journal
from robot_agent.messages import log
from robot_agent.reporter import Reporter
from robot_agent.routine import Node, Outcome
from robot_agent.routine_host import GoalHost, RoutineHost
from robot_agent.safe_state import SafeState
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
        query["kinds"] = ",".join(dict.fromkeys([*CUE_FIELDS, *routine_kinds, "goal", "remark"]))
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
    """Runs each job through the driver, and makes all safe and still after a halt or a failure."""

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
        self._safe_state = SafeState(journal, driver_thread, reporter.send)

    def run(self) -> None:
        if not self._journal.current:
            self._safe_state.retry(Halt())
            self._come_to_rest("")
        while job := self._next_job():
            try:
                outcome = self._perform(job)
            except DriverError as error:
                outcome = Outcome("failed", str(error))
            self._report_end(job, outcome)
            self._jobs.remove(job)

    def _next_job(self) -> Job | None:
        while not self._jobs.await_news(self._safe_state.seconds_to_retry()):
            # A device that is unplugged must not hold up the next command.
            self._safe_state.retry(self._jobs.halt_on_news())
        return self._jobs.next_job()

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
            outcome = Outcome("done")
            if is_goal_step(job.steps[job.steps_done]):
                outcome = self._try_goal_step(job)
            else:
                self._move(job)
            if job.early_end:
                break
            self._count_done(job, outcome)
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
        self._driver_thread.perform(step_of(job.command_id, job.steps[job.steps_done]), job.halt)

    def _count_done(self, job: Job, outcome: Outcome | None = None) -> None:
        job.steps_done += 1
        if not job.finished:
            result = job.ack(job.steps_done, *(outcome or Outcome("done")))
            self._journal.record(result, ends=False)
            self._reporter.send(result)

    def _begin(self, job: Job) -> None:
        try:
            self._journal.begin(
                job.command_id, job.steps_done + 1, job.command["rest"], job.cues_started
            )
        except OSError as error:
            raise DriverError(f"the journal cannot be written: {error.strerror}") from None
        self._reporter.send(job.ack(job.steps_done + 1, "started"))

    def _run_routine(self, job: Job) -> Outcome:
        tree = job.command["routine"]
        if lacking := self._abilities.lacking(tree):
            return Outcome("failed", f"this robot lacks {', '.join(lacking)}")
        self._begin(job)
        host = RoutineHost(
            job, self._jobs, self._driver_thread, self._safe_state, self._reporter, self._speed
        )
        outcome = routine.run(tree, host, job.place)
        if outcome.result == "stopped" and job.early_end:
            return job.early_end
        if outcome.result == "done" and (failure := self._come_to_rest(job.command_id)):
            return Outcome("failed", failure)
        return outcome

    def _try_goal_step(self, job: Job) -> Outcome:
        step = job.steps[job.steps_done]
        host = GoalHost(
            job, self._jobs, self._driver_thread, self._safe_state, self._reporter, self._speed
        )
        host.offset = step.get("offset")

        def run(tree: Node) -> Outcome:
            if lacking := self._abilities.lacking(tree):
                return Outcome("failed", f"this robot lacks {', '.join(lacking)}")
            return routine.run(tree, host)

        def undo(tree: Node) -> list[str]:
            said = self._safe_state.undo(tree, job.devices, job.halt)
            moved = any(node["op"] == "action" for _, node in routine.walk(tree))
            if moved and (failure := self._come_to_rest(job.command_id)):
                raise DriverError(failure)
            return said

        if self._safe_state.seconds_to_retry(job.command_id) == 0:
            self._safe_state.retry(job.halt, job.command_id)
        outcome = try_each(step["routines"], run, undo)
        if host.offset is not None:
            host.report("", "")  # No node is under way while the model thinks.
        return outcome

    def _report_end(self, job: Job, outcome: Outcome) -> None:
        step = job.steps_done if job.finished else job.steps_done + 1
        if outcome.is_cut_short:
            said = [outcome.detail, *self._safe_state.restore(job.command_id, job.devices)]
            outcome = outcome._replace(detail="; ".join(filter(None, said)))
        result = job.ack(step, outcome.result, outcome.detail)
        self._journal.record(result, ends=True)
        if not outcome.is_cut_short:
            self._safe_state.release(job.command_id)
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
            self._driver_thread.rest(step_of(command_id, self._journal.rest))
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
