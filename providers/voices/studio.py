"""Shares one voice between stories: what will be heard soonest is made first."""

from __future__ import annotations

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field

import gevent
from gevent.event import AsyncResult
from gevent.pool import Group

from providers.base import ProviderError
from providers.resilience.breaker import Breaker
from providers.voices.base import Language, Voice
from providers.voices.sound import Sound, Speech, join, pitched, trim
from providers.voices.text import language_of, pieces, spoken

NOW = 0.0  # the `due` of a sound that somebody waits to hear
_LOAD_SECONDS = 300  # a few seconds as a rule; from a board's memory card, many more
_REMEMBERED_STORIES = 10_000

Outcome = Sound | ProviderError


@dataclass(eq=False)
class _Job:
    language: Language
    voice: int
    pieces: list[str]
    due: float
    keep: Callable[[Sound], None]
    outcome: AsyncResult[Outcome] = field(default_factory=AsyncResult)
    said: list[Speech] = field(default_factory=list)
    running: bool = False


class Studio:
    """Gives the voice one piece of one clause at a time, and stops asking a voice that is down."""

    def __init__(self, voice: Voice, call_seconds: float) -> None:
        self.voice = voice
        self._call_seconds = call_seconds
        self._breaker = Breaker()
        self._jobs: dict[tuple[str, int], _Job] = {}
        self._workers = Group()
        self._working = 0
        self._story_ends: OrderedDict[str, float] = OrderedDict()
        self._loading: gevent.Greenlet[[], ProviderError | None] | None = None

    @property
    def backlog(self) -> int:
        return len(self._jobs)

    def book(self, story_id: str, seconds: float) -> float:
        """When a story's next clause will be heard at the earliest, on time.monotonic()."""
        end = self._story_ends.pop(story_id, NOW)
        start = max(end, time.monotonic())
        self._story_ends[story_id] = start + seconds
        if len(self._story_ends) > _REMEMBERED_STORIES:
            self._story_ends.popitem(last=False)
        return NOW if end == NOW else start

    def outage(self) -> ProviderError | None:
        """Why the voice is not being asked, while it is known to be down."""
        try:
            self._breaker.check()
        except ProviderError as error:
            return error
        return None

    def make(
        self, text: str, due: float, keep: Callable[[Sound], None], voice: int = 0
    ) -> AsyncResult[Outcome]:
        """Callers who ask for one text share one job, which goes on if they stop waiting."""
        if not (job := self._jobs.get((text, voice))):
            job = self._jobs[text, voice] = _Job(language_of(text), voice, pieces(text), due, keep)
        job.due = min(job.due, due)
        if self._working < self.voice.concurrency:
            self._working += 1
            self._workers.spawn(self._work)
        return job.outcome

    def warm_up(self) -> gevent.Greenlet[[], ProviderError | None]:
        """Loads the voice in the background, unless it is loading or loaded."""
        if self._loading is None or self._loading.value:
            self._loading = self._workers.spawn(self._load)
        return self._loading

    def close(self) -> None:
        self._workers.kill()
        self.voice.close()

    def _load(self) -> ProviderError | None:
        try:
            with gevent.Timeout(_LOAD_SECONDS, ProviderError("it did not load.", permanent=True)):
                self.voice.wait_until_loaded()
        except Exception as error:
            return _as_failure(error)
        return None

    def _work(self) -> None:
        while waiting := [(key, job) for key, job in self._jobs.items() if not job.running]:
            key, job = min(waiting, key=lambda pair: pair[1].due)
            job.running = True
            outcome = self._advance(job)
            job.running = False
            if outcome:
                del self._jobs[key]
                job.outcome.set(outcome)
            elif job.due == NOW:  # Urgent clauses take turns, so a long one holds up no other.
                self._jobs[key] = self._jobs.pop(key)
            # Lets whoever has just been answered ask for their next clause.
            gevent.sleep(0.001)
        self._working -= 1

    def _advance(self, job: _Job) -> Outcome | None:
        try:
            with self._breaker.call():
                job.said.append(self._say(job.pieces[len(job.said)], job.language, job.voice))
        except ProviderError as error:
            return error
        if len(job.said) < len(job.pieces):
            return None
        sound = join(job.said)
        job.keep(sound)
        return sound

    def _say(self, piece: str, language: Language, voice: int) -> Speech:
        if failure := self.warm_up().get():
            raise failure
        seconds = self._call_seconds
        silence = ProviderError(
            f"no sound within {seconds:g} s. Raise MODEL_TIMEOUT_SECONDS.", permanent=False
        )
        try:
            with gevent.Timeout(seconds, silence):
                wav = self._speak(spoken(piece), language, voice, time.monotonic() + seconds)
            return trim(wav, piece)
        except Exception as error:
            raise _as_failure(error) from None

    def _speak(self, text: str, language: Language, voice: int, deadline: float) -> bytes:
        others = self.voice.other_speakers(language) if voice else ()
        if 0 < voice <= len(others):
            return self.voice.speak_as(others[voice - 1], text, language, deadline)
        wav = self.voice.speak(text, language, deadline)
        return pitched(wav, voice) if voice else wav


def _as_failure(error: Exception) -> ProviderError:
    """Another exception's message may quote the story."""
    if isinstance(error, ProviderError):
        return error
    return ProviderError(f"it failed with {type(error).__name__}.", permanent=False)
