"""Sound as Whisper takes it: one channel of floats at 16 kHz. It needs the `listen` extra."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from typing import IO

import av
import numpy as np
from numpy.typing import NDArray

from providers.recognizers.wav import Header, read_header
from providers.voices.sound import write_wav

RATE = 16_000
Samples = NDArray[np.float32]
SILENCE: Samples = np.zeros(0, np.float32)

_BLOCKS_A_SECOND = 20


def read_blocks(file: IO[bytes]) -> Iterator[Samples]:
    """A WAV file's sound, as it arrives. Raises NotWav at once."""
    header = read_header(file)
    return resampled(_blocks(file, header), header.rate)


def from_wav(wav: bytes) -> Samples:
    return np.concatenate([SILENCE, *read_blocks(io.BytesIO(wav))])


def to_wav(samples: Samples) -> bytes:
    return write_wav(RATE, (np.clip(samples, -1, 1) * 32_767).astype("<i2").tobytes())


def resampled(blocks: Iterable[Samples], rate: int) -> Iterator[Samples]:
    resampler = av.AudioResampler("flt", "mono", RATE)
    for block in blocks:
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block[None]), "flt", "mono")
        frame.sample_rate = rate
        for one in resampler.resample(frame):
            yield one.to_ndarray()[0]


def _blocks(file: IO[bytes], header: Header) -> Iterator[Samples]:
    step = header.rate // _BLOCKS_A_SECOND * header.frame_bytes
    left = header.size or float("inf")
    while len(data := file.read(int(min(step, left)))) >= header.frame_bytes:
        left -= len(data)
        values = _values(data[: len(data) - len(data) % header.frame_bytes], header)
        yield values.reshape(-1, header.channels).mean(axis=1, dtype=np.float32)


def _values(data: bytes, header: Header) -> Samples:
    if header.is_float:
        floats = np.nan_to_num(np.frombuffer(data, f"<f{header.width}"))
        return np.asarray(floats.clip(-1, 1), np.float32)
    if header.width == 1:
        return np.asarray(np.frombuffer(data, np.uint8) / 128 - 1, np.float32)
    wide = np.zeros((len(data) // header.width, 4), np.uint8)
    wide[:, 4 - header.width :] = np.frombuffer(data, np.uint8).reshape(-1, header.width)
    return np.asarray(wide.view("<i4")[:, 0] / 2**31, np.float32)
