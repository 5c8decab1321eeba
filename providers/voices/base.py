"""What narration asks of a voice, and what it gets back."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, Protocol

from providers.voices.pace import durations

Language = Literal["en", "zh"]

# The silence that every clause keeps around its words.
LEAD_SECONDS = 0.05
TAIL_SECONDS = 0.25


@dataclass(frozen=True)
class Timing:
    """When the parts of one clause are said."""

    seconds: float  # the whole clause, with its closing pause; 0 if it holds nothing to say
    starts: tuple[float, ...]  # for each code point, the second at which it begins; never falls


def estimate(text: str) -> Timing:
    """The timing of any text at a storyteller's pace, without a voice."""
    *starts, end = accumulate(durations(text), initial=LEAD_SECONDS)
    if end == LEAD_SECONDS:
        return Timing(0.0, (0.0,) * len(text))
    return Timing(round(end + TAIL_SECONDS, 3), tuple(round(start, 3) for start in starts))


@dataclass(frozen=True)
class Recording:
    """One clause, ready to be placed in a performance."""

    timing: Timing
    audio: str | None = None  # the path of its WAV file on the service; None if there is no sound
    estimated: bool = False  # the timing was not taken from the sound
    failure: str | None = None  # why the voice gave no sound; holds no key and no story text


class Recorder(Protocol):
    """Gives narration its sounds and their timings."""

    def record(self, text: str, *, deadline: float, story_id: str, voice: int = 0) -> Recording:
        """Never raises, and returns by `deadline`, on time.monotonic(). Voice 0 narrates."""


class Voice(ABC):
    """Says a few words. A package adds one in the entry point group `storymotion.voices`."""

    name: str
    concurrency = 1  # how many texts it may be given at once

    @property
    def fingerprint(self) -> str:
        """Everything that shapes the sound, for the cache's key."""
        return self.name

    @abstractmethod
    def speak(self, text: str, language: Language, deadline: float) -> bytes:
        """A 16-bit WAV file, or ProviderError. It may wait only in ways that gevent sees."""

    def other_speakers(self, language: Language) -> Sequence[str]:
        """For characters, a higher and a lower one by turns. Past these, the pitch is changed."""
        return ()

    def speak_as(self, speaker: str, text: str, language: Language, deadline: float) -> bytes:
        """As `speak`, with one of `other_speakers`."""
        raise NotImplementedError

    def wait_until_loaded(self) -> None:  # noqa: B027
        """Loads its model, if it has one. Raises ProviderError."""

    def close(self) -> None:  # noqa: B027
        """Frees what it holds."""
