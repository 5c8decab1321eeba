"""Makes a finished sound louder, softer, faster or slower, whichever voice made it."""

from __future__ import annotations

import math
from array import array
from functools import lru_cache
from operator import mul

from providers.voices.sound import read_wav, write_wav

_FULL = 32_767
# Speech is cut into pieces, which are laid closer together or further apart. Each is taken from
# where it best continues the last, so the pitch stays.
_PIECE_SECONDS = 0.04
_FADE_SECONDS = 0.01
_SEARCH_SECONDS = 0.014  # a period of the lowest voice
_COMPARED_RATE = 6_000


def shaped(wav: bytes, gain: float, speed: float) -> bytes:
    rate, samples = read_wav(wav)
    if speed != 1:
        samples = _stretched(samples, rate, speed)
    if gain != 1:
        samples = array("h", map(_levels(gain).__getitem__, samples))
    return write_wav(rate, samples.tobytes())


@lru_cache(maxsize=4)
def _levels(gain: float) -> array[int]:
    """By sample, where a negative one counts from the end. Peaks are rounded off, not clipped."""
    every = (*range(_FULL + 1), *range(-_FULL - 1, 0))
    if gain < 1:
        return array("h", (round(one * gain) for one in every))
    return array("h", (round(_FULL * math.tanh(one * gain / _FULL)) for one in every))


def _stretched(samples: array[int], rate: int, speed: float) -> array[int]:
    piece, fade, search = (
        round(rate * one) for one in (_PIECE_SECONDS, _FADE_SECONDS, _SEARCH_SECONDS)
    )
    length, stride = round(len(samples) / speed), max(1, rate // _COMPARED_RATE)
    source = samples + array("h", bytes(2 * (2 * piece + search + fade)))
    made, tail = source[:piece], source[piece : piece + fade]
    while len(made) < length:
        earliest = max(0, round(len(made) * speed) - search // 2)
        at = _best_join(source, range(earliest, earliest + search, 2), tail, stride)
        made.extend((tail[i] * (fade - i) + source[at + i] * i) // fade for i in range(fade))
        made += source[at + fade : at + piece]
        tail = source[at + piece : at + piece + fade]
    return made[:length]


def _best_join(source: array[int], places: range, tail: array[int], stride: int) -> int:
    wanted = tail[::stride]

    def likeness(at: int) -> float:
        there = source[at : at + len(tail) : stride]
        return float(sum(map(mul, wanted, there)) / (math.hypot(*there) + 1))

    return max(places, key=likeness)
