"""Subtracts the robot's voice from the microphone's sound, so that a person is heard over it.

The service has the very sound that the robot plays. Correlation finds it in the microphone's, and
least squares finds, for each frequency, what the speaker and the room have done to it.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from providers.recognizers.samples import RATE, Samples
from services.listening.own_voice import Line

Spectra = NDArray[np.complex64]  # a row for each frequency, a column for each frame
Powers = NDArray[np.float32]

_FRAME, _HOP = 1024, 256
_WINDOW = np.sqrt(np.hanning(_FRAME + 1)[:-1] / 2).astype(np.float32)
_DELAYS = (-1, 0, 1, 2, 4, 6, 8, 10, 13)  # in hops: a fifth of a second of the room's answer
_TAIL = round(0.15 * RATE)
_ECHOES = round(0.25 * RATE)  # peaks this near to a line's place are its reflections
_SEARCHED_SECONDS = 3  # around a line's cue
_BAND = (200, 4_000)  # in Hz; a small speaker is true to little else
_CLEAR_PEAK = 14  # in standard deviations of the correlation
_FADING = 0.8  # what is left of an echo's power one hop later
_STANDS_OUT = 4  # times the usual remainder
_LEAST_SHARE, _MOST_SHARE = 0.03, 0.3  # of the echo's power, for a sound to be somebody else's


class EchoRemover:
    """Remembers where lines were found. Places are in samples since the microphone's first."""

    def __init__(self) -> None:
        self._found: list[tuple[Line, int]] = []

    def remove(
        self, sound: Samples, begins: int, wanted: int, lines: Sequence[Line], origin: float
    ) -> tuple[Samples, Samples]:
        """The sound from `wanted` on, without the lines; and that, silent where nobody else speaks.

        `sound` starts at `begins`, and place 0 is the time `origin`.
        """
        self._found = [
            one for one in self._found if one[1] + one[0].seconds * RATE + _TAIL > begins
        ]
        self._search(sound[wanted - begins :], wanted, lines, origin)
        rest, gate = sound.copy(), np.ones(len(sound), np.float32)
        for line, place in self._found:
            assert line.sound is not None
            played = np.pad(line.sound[: round(line.seconds * RATE)], (0, _TAIL))  # if cut off
            at = place - begins
            start, end = max(at, 0), min(at + len(played), len(sound))
            if end > wanted - begins and end - start > _FRAME:
                rest[start:end], others = _subtract(played[start - at : end - at], rest[start:end])
                gate[start:end] *= others
        return rest[wanted - begins :], (rest * gate)[wanted - begins :]

    def _search(self, sound: Samples, begins: int, lines: Sequence[Line], origin: float) -> None:
        since, until = origin + begins / RATE, origin + (begins + len(sound)) / RATE
        for line in lines:
            is_due = line.is_cued_within(since - _SEARCHED_SECONDS, until + _SEARCHED_SECONDS)
            if line.sound is None or not (is_due or line.cued_at is None):
                continue
            known = [place for one, place in self._found if one.text == line.text]
            if (found := _find(line.sound, sound, [one - begins for one in known])) is not None:
                self._found.append((line, begins + found))
                known.append(begins + found)
            line.found_at = [origin + place / RATE for place in known]


def _find(played: Samples, sound: Samples, known: list[int]) -> int | None:
    """A further place where the line starts in `sound`, which may be before its beginning."""
    size = 1 << (len(played) + len(sound)).bit_length()
    product = np.fft.rfft(sound, size) * np.fft.rfft(played, size).conj()
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    # By phases alone, which gives a sharp peak even in a room that rings.
    phases = product / (np.abs(product) + 1e-12) * ((hertz > _BAND[0]) & (hertz < _BAND[1]))
    match = np.abs(np.fft.irfft(phases, size))
    match = np.concatenate([match[-len(played) :], match[: len(sound)]])
    new = match.copy()
    for place in (one + len(played) for one in known):
        new[max(0, place - _ECHOES) : max(0, place + _ECHOES)] = 0
    peak = int(new.argmax())
    around = match[max(0, peak - RATE // 4) : peak + RATE // 4]
    return peak - len(played) if new[peak] > _CLEAR_PEAK * np.sqrt(np.mean(around**2)) else None


def _subtract(played: Samples, sound: Samples) -> tuple[Samples, Samples]:
    """What is left, and for each sample 1 if somebody else is heard there, else 0."""
    heard, source = _spectra(sound), _spectra(played)
    frames, most = source.shape[1], max(_DELAYS)
    padded = np.pad(source, ((0, 0), (most, most)))
    delayed = np.stack([padded[:, most - one : most - one + frames] for one in _DELAYS], axis=2)
    echo = _fit(delayed, heard, np.ones(heard.shape, np.float32))
    # Again, with little weight on the frames in which somebody else speaks.
    left = _smooth(np.abs(heard - echo) ** 2)
    echo = _fit(delayed, heard, 1 / (left + 0.1 * left.mean(axis=1, keepdims=True) + 1e-12))
    rest = heard - echo
    rest *= np.minimum(1, np.abs(heard) / (np.abs(rest) + 1e-9))  # Subtracting must add no voice.

    ringing = np.abs(echo) ** 2
    for frame in range(1, frames):
        np.maximum(ringing[:, frame], _FADING * ringing[:, frame - 1], out=ringing[:, frame])
    loudness = _smooth(ringing.sum(axis=0, keepdims=True))[0] + 1e-12
    share = _smooth((np.abs(rest) ** 2).sum(axis=0, keepdims=True))[0] / loudness
    usual = float(np.median(share[loudness >= loudness.mean() / 2]))
    stands_out = share > np.clip(_STANDS_OUT * usual, _LEAST_SHARE, _MOST_SHARE)
    others = np.repeat(stands_out, _HOP)[_FRAME // 2 :][: len(sound)]
    # No room is quite linear, so what is no louder than the usual remainder goes too.
    gain = np.clip(1 - 2 * min(usual, _MOST_SHARE) * ringing / (np.abs(rest) ** 2 + 1e-12), 0.1, 1)
    return _samples(rest * gain, len(sound)), others.astype(np.float32)


def _fit(delayed: Spectra, heard: Spectra, weights: Powers) -> Spectra:
    weighted = (delayed.conj() * weights[:, :, None]).transpose(0, 2, 1)
    square = weighted @ delayed
    ridge = 1e-3 * np.trace(square, axis1=1, axis2=2).real / len(_DELAYS) + 1e-9
    square = square + ridge[:, None, None] * np.eye(len(_DELAYS), dtype=np.float32)
    fitted: Spectra = (delayed @ np.linalg.solve(square, weighted @ heard[:, :, None]))[:, :, 0]
    return fitted


def _smooth(powers: Powers) -> Powers:
    padded = np.pad(powers, ((0, 0), (2, 2)), mode="edge")
    mean: Powers = sliding_window_view(padded, 5, axis=1).mean(axis=2)
    return mean


def _spectra(sound: Samples) -> Spectra:
    frames = sliding_window_view(np.pad(sound, _FRAME), _FRAME)[::_HOP]
    return np.fft.rfft(frames * _WINDOW).T.astype(np.complex64)


def _samples(spectra: Spectra, length: int) -> Samples:
    frames = np.fft.irfft(spectra.T) * _WINDOW
    hops = np.zeros((len(frames) + _FRAME // _HOP, _HOP), np.float32)
    for part in range(_FRAME // _HOP):
        hops[part : part + len(frames)] += frames[:, part * _HOP : (part + 1) * _HOP]
    return hops.ravel()[_FRAME : _FRAME + length]
