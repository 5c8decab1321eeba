"""Trims what a voice has said, finds when each character begins, and joins a clause's pieces."""

from __future__ import annotations

import io
import wave
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from providers.base import ProviderError
from providers.voices.base import LEAD_SECONDS, TAIL_SECONDS, Timing
from providers.voices.pace import durations

_FRAME_SECONDS = 0.01
_QUIET = 0.02  # of the loudest sample
_INAUDIBLE = 100  # of 32,767
_PAUSE_FRAMES = 12  # a shorter silence is part of a word
_LONGEST_PAUSE_FRAMES = 45
_FADING_FRAMES = 3  # kept on both sides of the words, whose ends are quiet
_PITCHES = (1.16, 0.86, 1.28, 0.78, 1.08, 0.93, 1.22, 0.82, 1.35, 0.74)


@dataclass(frozen=True)
class Sound:
    """A clause as it is played."""

    wav: bytes  # 16-bit mono
    timing: Timing


@dataclass(frozen=True)
class Speech:
    """One piece of a clause, with no silence around it."""

    rate: int  # samples a second
    samples: bytes  # 16-bit mono
    starts: Sequence[float]  # for each code point of the piece


def trim(wav: bytes, text: str) -> Speech:
    """The text's syllables are spread over the time in which the voice is not pausing."""
    rate, samples = read_wav(wav)
    size = round(rate * _FRAME_SECONDS)
    # Every third sample is enough to tell speech from silence.
    peaks = [max(map(abs, samples[at : at + size : 3])) for at in range(0, len(samples), size)]
    threshold = max(_INAUDIBLE, max(peaks, default=0) * _QUIET)
    loud = [frame for frame, peak in enumerate(peaks) if peak > threshold]
    if not loud:
        raise ProviderError("it gave only silence.", permanent=True, one_request=True)

    kept: list[int] = []
    speaking: list[float] = []  # when each kept frame of speech begins
    frames = range(max(0, loud[0] - _FADING_FRAMES), min(len(peaks), loud[-1] + 1 + _FADING_FRAMES))
    for is_loud, group in groupby(frames, lambda frame: peaks[frame] > threshold):
        run = list(group)
        if is_loud or len(run) < _PAUSE_FRAMES:
            speaking += ((len(kept) + i) * size / rate for i in range(len(run)))
        elif len(run) > _LONGEST_PAUSE_FRAMES:
            del run[_FADING_FRAMES : _FADING_FRAMES - _LONGEST_PAUSE_FRAMES]
        kept += run

    *before, whole = accumulate(durations(text, pauses=False), initial=0.0)
    starts = [speaking[int(one / whole * (len(speaking) - 1))] for one in before]
    joined = b"".join(samples[frame * size : (frame + 1) * size].tobytes() for frame in kept)
    return Speech(rate, joined, starts)


def join(pieces: Sequence[Speech]) -> Sound:
    rate = pieces[0].rate
    samples = bytearray(2 * round(rate * LEAD_SECONDS))
    starts: list[float] = []
    for piece in pieces:
        starts += (round(len(samples) / 2 / rate + start, 3) for start in piece.starts)
        samples += piece.samples + bytes(2 * round(rate * TAIL_SECONDS))
    timing = Timing(round(len(samples) / 2 / rate, 3), tuple(starts))
    return Sound(write_wav(rate, bytes(samples)), timing)


def pitched(wav: bytes, voice: int) -> bytes:
    """Played faster for an odd voice and slower for an even one, which changes its pitch too."""
    rate, samples = read_wav(wav)
    rate = round(rate * _PITCHES[(voice - 1) % len(_PITCHES)] / 100) * 100
    return write_wav(min(max(rate, 8_000), 96_000), samples.tobytes())


def write_wav(rate: int, samples: bytes) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes(samples)
    return file.getvalue()


def read_wav(wav: bytes) -> tuple[int, array[int]]:
    try:
        with wave.open(io.BytesIO(wav)) as reader:
            if reader.getsampwidth() != 2 or not 8_000 <= reader.getframerate() <= 96_000:
                raise wave.Error
            # A file that was streamed has no true length in its header.
            samples = array("h", reader.readframes(len(wav)))
            return reader.getframerate(), samples[:: reader.getnchannels()]
    except (wave.Error, EOFError, ValueError, RuntimeError):
        raise ProviderError("what it sent is no 16-bit WAV file.", permanent=True) from None
