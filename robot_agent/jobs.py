"""The commands that this agent has taken: the poller adds them, and the performer runs them."""

from __future__ import annotations

import math
import threading
import time
from collections import deque
from typing import Any

from robot_agent import routine, shapes
from robot_agent.conductor import fault_in_cues
from robot_agent.device_report import DeviceReport
from robot_agent.drivers.base import Step
from robot_agent.goal_steps import fault_in_goal_step, is_goal_step
from robot_agent.halt import Halt
from robot_agent.journal import Journal, Record
from robot_agent.messages import log, one_line
from robot_agent.place import Place

Command = dict[str, Any]

# When a command may expire this soon, the poller asks again for the exact time left.
_NEAR_EXPIRY_SECONDS = 30
_COMMAND = {"expires_in": shapes.NUMBER.or_null(), "complete": shapes.FLAG, "rest": shapes.OBJECT}
# A step of a sequence is a routine's action, with its place in the sequence.
STEP_FIELDS = {"step": shapes.WHOLE, "segment": shapes.WHOLE, **routine.FIELDS["action"]}


def step_of(command_id: str, fields: dict[str, Any]) -> Step:
    values: dict[str, Any] = {
        name: fields.get(name) for name in STEP_FIELDS if name in Step._fields
    }
    return Step(command_id, **values)


class Job:
    """One command, from when it is first offered until this agent ends it."""

    def __init__(self, command_id: str, steps_done: int = 0, cues_started: int = 0) -> None:
        self.command_id = command_id  # the service's id for the command
        self.steps_done = steps_done  # how many steps have finished
        self.cues_started = cues_started  # how many of `cues` have started
        self.begun = steps_done + cues_started > 0  # once it has, the command cannot expire
        self.command: Command = {}  # as the service last sent it
        self.halt = Halt()  # set when the job is ended early
        self.early_end: routine.Outcome | None = None  # why it was ended early, if it was
        self.start_by = -math.inf  # until this monotonic time, step 1 is surely in time
        self.start_by_is_exact = False  # if so, the command has expired after `start_by`
        self.devices = DeviceReport()  # what its routine has set and read
        self.place = Place()  # its routine's first unfinished step
        self.reports = 0  # how many progress reports its routines have made

    @property
    def steps(self) -> list[dict[str, Any]]:
        steps: list[dict[str, Any]] = self.command.get("steps") or []
        return steps

    @property
    def cues(self) -> list[dict[str, Any]]:
        """A story's words, pauses and moves, in order. Empty if it has moves alone."""
        cues: list[dict[str, Any]] = self.command.get("performance") or []
        return cues

    @property
    def is_routine(self) -> bool:
        return self.command.get("routine") is not None

    @property
    def finished(self) -> bool:
        return bool(self.command.get("complete")) and 0 < len(self.steps) <= self.steps_done

    def ack(self, step: int, result: str, detail: str = "") -> Record:
        ack = {"command_id": self.command_id, "step": step, "result": result}
        if detail:
            ack["detail"] = one_line(detail)
        return {**ack, **self.devices.fields(), **self.place.fields()}

    def end(self, result: str, detail: str) -> None:
        if self.early_end is None:
            self.early_end = routine.Outcome(result, detail)
            self.halt.set()

    def update(self, command: Command, sent: float, held: bool) -> None:
        if fault := _fault(command):
            self.end("failed", f"this agent cannot run the command: {fault}")
            return
        # Steps only grow: a reply with fewer is an old one.
        sizes = (len(command.get("steps") or []), len(command.get("performance") or []))
        if sizes >= (len(self.steps), len(self.cues)) and not self.command.get("complete"):
            self.command = command
        # The service measured `expires_in` after `sent`: long after it, if the poll was held.
        expires_in = command.get("expires_in") or 0
        self.start_by = max(self.start_by, sent + expires_in) if expires_in > 0 else -math.inf
        self.start_by_is_exact = not held or expires_in <= 0


def _fault(command: Command) -> str | None:
    if fault := shapes.fault(command, _COMMAND):
        return fault
    if fault := shapes.fault(command["rest"], STEP_FIELDS):
        return f"rest: {fault}"
    if command.get("routine") is not None:
        try:
            routine.validate(command["routine"])
        except routine.RoutineError as error:
            return str(error)
        return None
    if not isinstance(command.get("steps"), list) or (command["complete"] and not command["steps"]):
        return "it has no steps"
    for number, step in enumerate(command["steps"], 1):
        fault = fault_in_goal_step(step) if is_goal_step(step) else shapes.fault(step, STEP_FIELDS)
        if fault := fault or (step["step"] != number and "it is out of order"):
            return f"step {number}: {fault}"
    cues = command.get("performance")
    fault = None if cues is None else fault_in_cues(cues, len(command["steps"]))
    return fault and f"performance: {fault}"


class JobQueue:
    """The jobs that are not yet reported, shared by the poller's and the performer's threads."""

    def __init__(self, journal: Journal) -> None:
        self.last_reply_at = time.monotonic()  # when a poll was last answered
        self._journal = journal
        self._changed = threading.Condition()
        # Only the last can be active. Those before it are halted, and wait to be reported.
        self._jobs: deque[Job] = deque()
        self._stopped = False
        self._paused = False
        self._closed = False
        self._news = Halt()
        if current := journal.current:
            job = Job(
                current["command_id"], current["step"] - current["moving"], current.get("cues", 0)
            )
            if current["moving"]:
                job.end("failed", "the agent was restarted during this step; it is not repeated")
            self._jobs.append(job)

    @property
    def idle(self) -> bool:
        return not self._jobs

    @property
    def needs_fresh_expiry(self) -> bool:
        soon = time.monotonic() + _NEAR_EXPIRY_SECONDS
        with self._changed:
            job = self._active()
            return bool(job and not job.begun and not job.start_by_is_exact and job.start_by < soon)

    def apply_reply(
        self, command: Command | None, stopped: bool, *, sent: float, held: bool
    ) -> bool:
        """Take in a poll's reply. False if it is out of date, and so was ignored."""
        with self._changed:
            offered = None if stopped or command is None else command["command_id"]
            job = self._active()
            over = offered in self._journal.ended or any(
                one.command_id == offered and one.early_end for one in self._jobs
            )
            if job and over and job.command_id != offered:
                return False
            self.last_reply_at = time.monotonic()
            if self._paused and job and job.command_id == offered:
                log(f"going on with {offered}")
            self._paused = False
            if job and job.command_id != offered:
                is_goal = any(map(is_goal_step, job.steps))
                cause = "the goal was ended" if is_goal else "it was cancelled"
                job.end("stopped", "the robot was stopped" if stopped else cause)
                if not stopped and not job.finished:
                    log(f"cancel seen: {job.command_id} was withdrawn")
                job = None
            if stopped != self._stopped:
                self._stopped = stopped
                log("stop seen: nothing moves until the robot is resumed" if stopped else "resumed")
            if command and offered and not over and not self._closed:
                if job is None:
                    job = Job(offered)
                    self._jobs.append(job)
                    self._news.set()
                job.update(command, sent, held)
            self._changed.notify_all()
            return True

    def halt(self, reason: str, *, close: bool = False) -> None:
        with self._changed:
            self._closed |= close
            if job := self._active():
                job.end("stopped", reason)
            self._changed.notify_all()

    def pause(self, reason: str) -> None:
        """No step starts until a poll is answered again."""
        with self._changed:
            if not self._paused and self._active():
                log(f"paused, since no stop could reach this robot: {reason}")
            self._paused = True

    def await_unpaused(self, job: Job) -> None:
        """Also returns when the job is ended early."""
        with self._changed:
            self._changed.wait_for(lambda: not self._paused or job.early_end)

    def await_news(self, seconds: float) -> bool:
        """False if there is still no job after that long, and the queue is open."""
        with self._changed:
            limit = None if seconds == math.inf else seconds
            return bool(self._changed.wait_for(lambda: self._jobs or self._closed, limit))

    def halt_on_news(self) -> Halt:
        """For work between jobs: it is set as soon as there is one."""
        with self._changed:
            self._news = Halt()
            if self._jobs:
                self._news.set()
            return self._news

    def next_job(self) -> Job | None:
        """Waits for a job. None once the queue is closed and every job has been reported."""
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or self._closed)
            return self._jobs[0] if self._jobs else None

    def await_step(self, job: Job) -> bool:
        """True when the job's next step may start; False when it is finished or ended early."""
        with self._changed:
            while not job.finished and job.early_end is None:
                if not self._paused and (
                    job.is_routine or job.cues or len(job.steps) > job.steps_done
                ):
                    if job.begun or time.monotonic() < job.start_by:
                        job.begun = True
                        return True
                    if job.start_by_is_exact:
                        job.end("expired", "its time to live ended before it could start")
                        break
                self._changed.wait()
            return False

    def await_cue(self, job: Job) -> bool:
        """As `await_step`, for the next of a story's words, pauses and moves."""
        with self._changed:
            while job.early_end is None and not job.halt.is_set():
                if job.cues_started < len(job.cues):
                    if not self._paused:
                        return True
                elif job.command["complete"]:
                    break
                self._changed.wait()
            return False

    def fail(self, job: Job, detail: str) -> None:
        with self._changed:
            job.end("failed", detail)
            self._changed.notify_all()

    def remove(self, job: Job) -> None:
        with self._changed:
            self._jobs.remove(job)

    def _active(self) -> Job | None:
        return self._jobs[-1] if self._jobs and self._jobs[-1].early_end is None else None
