"""Gives each clause of a narration its sound and timing, and serves the sounds."""

from __future__ import annotations

import hmac
import json
import math
import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import gevent
from gevent.event import AsyncResult

from providers.base import ProviderError
from providers.voices.base import Recording, Timing, estimate
from providers.voices.sound import Sound
from providers.voices.studio import NOW, Outcome, Studio
from services.delivery.sounds import MemorySounds, RedisSounds
from services.model import Message, Refusal
from services.model.hearsay import heard

AUDIO_PATH = "/v1/audio/"
# Past these, a clause that nobody waits for is made only when it is fetched.
_AHEAD_SECONDS = 600
_MOST_JOBS = 1000
_FETCH_SECONDS = 25  # below a client's usual 30
_SECRET_SECONDS = 0.25  # allowed even past a deadline, once: there is no path without it


class _Words(NamedTuple):
    """What a sound is made from. The narrator's words are stored as their text alone."""

    text: str
    voice: int

    def stored(self) -> object:
        return {"format_version": 1, **self._asdict()} if self.voice else self.text

    @classmethod
    def load(cls, stored: bytes) -> _Words:
        found = json.loads(stored)
        return cls(found, 0) if isinstance(found, str) else cls(found["text"], found["voice"])


class SpeechRecorder:
    """The service's `Recorder`. Without a voice it only estimates."""

    def __init__(self, studio: Studio | None, cache: RedisSounds | MemorySounds) -> None:
        self._studio = studio
        self._cache = cache
        self._secret = b""
        self.fingerprint = studio.voice.fingerprint if studio else "none"

    def record(self, text: str, *, deadline: float, story_id: str, voice: int = 0) -> Recording:
        guess = estimate(text)
        if not (self._studio and guess.seconds):
            return Recording(guess, estimated=not self._studio)
        words = _Words(text, voice)
        try:
            sound_id = self._sound_id(words, max(deadline - time.monotonic(), _SECRET_SECONDS))
        except Refusal as refusal:
            return self._failed(guess, refusal)
        due = self._studio.book(story_id, guess.seconds)
        # A greenlet of its own: it goes on after the deadline, and Redis cannot make this late.
        work = gevent.spawn(self._prepare, self._studio, sound_id, words, due, deadline)
        left = max(deadline - time.monotonic(), 0)
        work.join(None if left == math.inf else left)
        if isinstance(work.value, Exception):
            return self._failed(guess, work.value)
        if not work.ready() and (failure := self._studio.outage()):
            return self._failed(guess, failure)
        return Recording(work.value or guess, f"{AUDIO_PATH}{sound_id}.wav", not work.value)

    def wav(self, audio_path: str, patience: float | None = None) -> bytes:
        """Makes the sound if it is not in the cache. Raises Refusal."""
        sound_id = audio_path.removeprefix(AUDIO_PATH).removesuffix(".wav")
        if wav := self._cache.sounds.get(sound_id, "wav"):
            return wav
        text = self._cache.texts.get(sound_id, "text")
        if not (text and self._studio):
            raise Refusal("not_found", Message("voices.unknown_sound"))
        outcome = self._make(self._studio, sound_id, _Words.load(text), NOW).wait(patience)
        if isinstance(outcome, Sound):
            return outcome.wav
        cause = self._describe(outcome) if outcome else Message("voices.not_ready")
        raise Refusal("voice_unavailable", cause, retry_after=5)

    def fetch(self, sound_id: str) -> bytes:
        """For a request, which cannot wait as long as the command line."""
        return self.wav(sound_id, _FETCH_SECONDS)

    def warm_up(self) -> None:
        """Loads the voice in the background."""
        if self._studio:
            self._studio.warm_up()

    def close(self) -> None:
        if self._studio:
            self._studio.close()
        self._cache.close()

    def _sound_id(self, words: _Words, patience: float) -> str:
        """The same on every replica, and not to be worked out from the text."""
        if not self._secret:
            late = Refusal("store_unavailable", Message("voices.no_store"))
            with gevent.Timeout(min(patience, _FETCH_SECONDS), late):
                self._secret = self._cache.secret()
        named = json.dumps([self.fingerprint, words.stored()]).encode()
        return hmac.new(self._secret, named, "sha256").hexdigest()[:32]

    def _prepare(
        self, studio: Studio, sound_id: str, words: _Words, due: float, deadline: float
    ) -> Timing | Refusal | ProviderError | None:
        try:
            self._cache.texts.put(sound_id, {"text": json.dumps(words.stored()).encode()})
            if kept := self._cache.sounds.get(sound_id, "timing"):
                seconds, *starts = json.loads(kept)
                return Timing(seconds, tuple(starts))
        except Refusal as refusal:
            return refusal
        if failure := studio.outage():
            return failure
        now = time.monotonic()
        if now >= deadline and (due > now + _AHEAD_SECONDS or studio.backlog >= _MOST_JOBS):
            return None
        outcome = self._make(studio, sound_id, words, due).get()
        return outcome.timing if isinstance(outcome, Sound) else outcome

    def _make(
        self, studio: Studio, sound_id: str, words: _Words, due: float
    ) -> AsyncResult[Outcome]:
        return studio.make(words.text, due, partial(self._keep, sound_id), words.voice)

    def _keep(self, sound_id: str, sound: Sound) -> None:
        timing = json.dumps([sound.timing.seconds, *sound.timing.starts]).encode()
        with suppress(Refusal):  # It is made again when it is fetched.
            self._cache.sounds.put(sound_id, {"wav": sound.wav, "timing": timing})

    def _failed(self, guess: Timing, error: Exception) -> Recording:
        return Recording(guess, estimated=True, failure=self._describe(error))

    def _describe(self, error: Exception) -> Message:
        assert self._studio
        cause = error.message if isinstance(error, Refusal) else heard(str(error), "providers")
        return Message("voices.failed", voice=self._studio.voice.name, cause=cause)
