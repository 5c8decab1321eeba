"""Finds speech in the sound as it arrives, once the robot's own voice is taken out."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from providers.recognizers.samples import RATE, SILENCE, Samples
from services.listening.echo import EchoRemover
from services.listening.own_voice import Line

# All in samples.
_STEP = round(0.1 * RATE)  # how much sound is worth another look
_MARGIN = round(0.25 * RATE)  # kept around the speech; after it, the pause that makes a draft
_END_PAUSE = round(0.7 * RATE)  # a shorter pause is within a sentence
_LOOK_BACK = round(1.2 * RATE)  # a word may only later turn out to have begun
_LONGEST = 15 * RATE
_LONGEST_DRAFT = 6 * RATE
_GLIMPSE = 3 * RATE
_BETWEEN_GLIMPSES = RATE
_KEPT = 30 * RATE

# A glimpse is the latest part of long speech, and a draft is all of it up to a short pause. When
# the pause goes on, the draft is confirmed as a sentence.
Kind = Literal["glimpse", "draft", "confirmed", "sentence"]

_CLOCK_BLOCKS = 200
_VAD = VadOptions(speech_pad_ms=0, min_speech_duration_ms=90, min_silence_duration_ms=100)


@dataclass(frozen=True)
class Speech:
    """Somebody's words. Until they are final, more may follow."""

    samples: Samples
    start: float  # on time.monotonic()
    end: float
    kind: Kind

    @property
    def is_final(self) -> bool:
        return self.kind in ("sentence", "confirmed")


class Ear:
    """Gives a draft at each pause and during long speech, so that a stop need not wait."""

    def __init__(self) -> None:
        self.hears_speech = False
        self._sound = SILENCE
        self._echo = EchoRemover()
        self._origins: deque[float] = deque(maxlen=_CLOCK_BLOCKS)
        # Places, in samples since the first.
        self._now = self._looked = self._settled = self._glimpsed = 0
        self._draft = (0, 0)

    @property
    def seconds(self) -> float:
        return self._now / RATE

    def add(self, block: Samples, arrived: float) -> bool:
        """Whether there is now enough new sound for `find_speech`."""
        self._sound = np.concatenate([self._sound[-_KEPT:], block])
        self._now += len(block)
        self._origins.append(arrived - self._now / RATE)
        return self._now - self._looked >= _STEP

    def finish(self) -> None:
        """Ends the sentence that is under way."""
        self._sound = np.pad(self._sound, (0, 2 * _END_PAUSE))
        self._now += 2 * _END_PAUSE

    def find_speech(self, lines: Sequence[Line] = ()) -> Iterator[Speech]:
        """`lines` are what the robot may be saying."""
        self._looked = self._now
        origin = min(self._origins, default=0.0)  # A block can arrive late, never early.
        first = max(self._settled, self._now - len(self._sound))
        sound = self._sound[len(self._sound) - (self._now - first) :]
        spans = _sentences(sound)
        if spans and lines:
            kept_from = self._now - len(self._sound)
            sound, others = self._echo.remove(self._sound, kept_from, first, lines, origin)
            spans = _sentences(others)

        def speech(start: int, end: int, kind: Kind) -> Speech:
            samples = sound[max(0, start - first - _MARGIN) : end - first + _MARGIN]
            return Speech(samples, origin + start / RATE, origin + end / RATE, kind)

        self.hears_speech = False
        for start, end in ((first + start, first + end) for start, end in spans):
            pause, is_drafted = self._now - end, _is_close((start, end), self._draft)
            is_short = end - start <= _LONGEST_DRAFT
            if pause >= _END_PAUSE or end - start >= _LONGEST:
                yield speech(start, end, "confirmed" if is_drafted and is_short else "sentence")
                self._settled = min(end + _MARGIN, self._now)
                continue
            self.hears_speech = True
            self._settled = max(self._settled, start - _LOOK_BACK)
            if pause >= _MARGIN and not is_drafted:
                self._draft, self._glimpsed = (start, end), end
                yield (
                    speech(start, end, "draft")
                    if is_short
                    else speech(end - _GLIMPSE, end, "glimpse")
                )
            elif end - max(start + _BETWEEN_GLIMPSES, self._glimpsed) >= _BETWEEN_GLIMPSES:
                self._draft, self._glimpsed = (0, 0), end
                yield speech(max(start, end - _GLIMPSE), end, "glimpse")
        if not self.hears_speech:
            self._settled = max(self._settled, self._now - _LOOK_BACK)


def _sentences(sound: Samples) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for one in get_speech_timestamps(sound, _VAD):
        goes_on = spans and one["start"] - spans[-1][1] < _END_PAUSE
        spans.append((spans.pop()[0] if goes_on else one["start"], one["end"]))
    return spans


def _is_close(span: tuple[int, int], other: tuple[int, int]) -> bool:
    return abs(span[0] - other[0]) <= _MARGIN and abs(span[1] - other[1]) <= _STEP
