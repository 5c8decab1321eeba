"""Listens for one robot. Finding speech, recognising it and answering each have a thread, so that
a stop waits for no answer."""

from __future__ import annotations

import queue
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass

from providers.recognizers.samples import Samples, to_wav
from services.client.http import Client
from services.client.transcriptions import transcribe
from services.listening.dialogue import Dialogue, Note, Sentence
from services.listening.ear import Ear, Speech
from services.listening.own_voice import Heard
from services.listening.robot_watch import RobotWatch
from services.model import Refusal, SetupError

_MOST_WAITING = 4  # sentences; past these the oldest is dropped


@dataclass
class _Job:
    speech: Speech
    text: str | None = None  # once it is recognised
    has_stopped: bool = False


class Listener:
    """Turns sound into stops and messages. `tell` is given whatever a person may want to know."""

    def __init__(self, client: Client, watch: RobotWatch, tell: Callable[[Note], None]) -> None:
        self._client = client
        self._watch = watch
        self._tell = tell
        self._robot_id = watch.robot["id"]
        self._changed = threading.Condition()
        self._jobs: list[_Job] = []
        self._draft: _Job | None = None
        self._ended = False
        self._stopping: list[threading.Thread] = []

    def run(self, blocks: Iterable[Samples]) -> None:
        """Returns once the sound has ended and everything in it is answered."""
        with closing(Dialogue(self._client, self._watch, self._tell)) as self._dialogue:
            recognising = threading.Thread(target=self._recognise, daemon=True)
            recognising.start()
            self._hear(blocks)
            with self._changed:
                self._ended = True
                self._changed.notify()
            recognising.join()
            for thread in self._stopping:
                thread.join()
            self._dialogue.finish()

    def _hear(self, blocks: Iterable[Samples]) -> None:
        arrivals: queue.SimpleQueue[tuple[Samples, float] | Exception | None] = queue.SimpleQueue()

        def receive() -> None:
            try:
                for block in blocks:
                    arrivals.put((block, time.monotonic()))
                arrivals.put(None)
            except Exception as error:
                arrivals.put(error)

        threading.Thread(target=receive, daemon=True).start()
        ear, looked = Ear(), 0.0
        while arrival := arrivals.get():
            if isinstance(arrival, Exception):
                raise arrival
            # A slow machine catches up by looking less often.
            if ear.add(*arrival) and (arrivals.empty() or ear.seconds - looked > 1):
                looked = ear.seconds
                self._queue(ear)
        ear.finish()
        self._queue(ear)

    def _queue(self, ear: Ear) -> None:
        for speech in ear.find_speech(self._watch.lines()):
            with self._changed:
                if speech.kind == "confirmed" and self._draft:
                    job, self._draft.speech = self._draft, speech
                elif speech.kind != "glimpse" or self._watch.is_busy:
                    job = _Job(speech)
                else:
                    continue  # A glimpse of a long sentence is only for a stop.
                self._draft = None if speech.is_final else job
                waiting = [one for one in self._jobs if one.speech.is_final and one is not job]
                if len(waiting) > _MOST_WAITING:
                    self._tell(Note("problem", "A sentence was dropped: recognition is behind."))
                self._jobs = [*waiting[-_MOST_WAITING:], job]
                self._changed.notify()

    def _recognise(self) -> None:
        """For a busy robot the newest speech goes first, since it may be a stop."""
        while True:
            with self._changed:
                self._pass_on()
                while not (unread := [job for job in self._jobs if job.text is None]):
                    if self._ended:
                        return
                    self._changed.wait()
                    self._pass_on()
            job = unread[-1] if self._watch.is_busy else unread[0]
            try:
                job.text = transcribe(self._client, to_wav(job.speech.samples), self._robot_id)
            except (Refusal, SetupError) as error:
                job.text = ""
                self._tell(Note("problem", str(error)))
            self._stop_if_asked(job)

    def _heard(self, job: _Job) -> Heard:
        start, end = job.speech.start, job.speech.end
        return Heard(
            job.text or "", [one for one in self._watch.lines() if one.overlaps(start, end)]
        )

    def _stop_if_asked(self, job: _Job) -> None:
        if self._heard(job).has_a_persons_stop:
            job.has_stopped = True
            self._dialogue.drop_before(job.speech.start)
            self._stopping = [thread for thread in self._stopping if thread.is_alive()]
            self._stopping.append(threading.Thread(target=self._stop, daemon=True))
            self._stopping[-1].start()

    def _stop(self) -> None:
        try:
            self._client.submit(self._robot_id, text="stop")
        except (Refusal, SetupError) as error:
            self._tell(Note("problem", f"The stop was NOT sent. {error}"))
        else:
            self._tell(Note("stop", "Stop sent."))

    def _pass_on(self) -> None:
        while self._jobs and self._jobs[0].speech.is_final and self._jobs[0].text is not None:
            job = self._jobs.pop(0)
            if job.text:
                self._dialogue.add(Sentence(self._heard(job), job.speech.start, job.has_stopped))
