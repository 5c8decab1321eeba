"""Performs a story with words or pauses: journal first, then the step, then the report."""

from __future__ import annotations

from itertools import islice
from typing import Callable, NamedTuple

from robot_agent.conductor import Cue, Playing
from robot_agent.drivers.base import DriverError
from robot_agent.jobs import Job, JobQueue
from robot_agent.journal import Journal, Record
from robot_agent.reporter import Reporter
from robot_agent.speaker import Speaker


class Body(NamedTuple):
    """How the performer makes the job's next move."""

    begin: Callable[[], None]  # records and reports its start
    perform: Callable[[], None]  # returns once the robot has made it
    done: Callable[[], None]  # records and reports its end


class Storyteller:
    """The conductor's cast for one job."""

    def __init__(
        self,
        job: Job,
        jobs: JobQueue,
        journal: Journal,
        reporter: Reporter,
        speaker: Speaker,
        body: Body,
    ) -> None:
        self.made_last_move = False  # it counts as done only once the words are over too
        self._job = job
        self._jobs = jobs
        self._journal = journal
        self._reporter = reporter
        self._speaker = speaker
        self._body = body
        self._wav: bytes | None = None
        # Until its first words or pause are planned, a story is performed as a list of moves.
        made = [n for n, cue in enumerate(job.cues, 1) if cue["kind"] == "move"][: job.steps_done]
        job.cues_started = max([job.cues_started, *made])

    def next_cue(self) -> Cue | None:
        job = self._job
        if not self._jobs.await_cue(job):
            return None
        cue = job.cues[job.cues_started]
        self._speaker.expect(islice(job.cues, job.cues_started, None))
        self._wav = self._speaker.sound_of(cue, job.halt)
        return cue

    def start(self, cue: Cue) -> Playing | None:
        job, index, wav = self._job, self._job.cues_started, self._wav
        if not self._jobs.await_cue(job):
            return None
        job.cues_started += 1
        if cue["kind"] == "move":
            self._body.begin()
            return Playing(cue, cue["seconds"], lambda: self._move(cue))
        try:
            self._journal.begin_line(job.command_id, job.cues_started)
        except OSError as error:
            raise DriverError(f"the journal cannot be written: {error.strerror}") from None

        ack: Record = {"command_id": job.command_id, "index": index}

        def report(aloud: bool) -> None:
            ack["aloud"] = aloud
            self._reporter.send({**ack, "result": "started"})

        def say() -> None:
            self._speaker.show(job.command_id, index, cue, job.halt)
            self._speaker.say(cue, wav, job.halt, report)
            if cue.get("report_end") and not job.halt.is_set():  # Another robot waits for it.
                self._reporter.send({**ack, "result": "done"})

        return Playing(cue, self._speaker.seconds(cue, wav), say)

    def _move(self, cue: Cue) -> None:
        try:
            self._body.perform()
        except DriverError as error:
            self._jobs.fail(self._job, str(error))
        if self._job.halt.is_set():
            return
        if self._job.command["complete"] and cue["step"] == len(self._job.steps):
            self.made_last_move = True
        else:
            self._body.done()
