"""Reads a WAV file's header. Python's `wave` refuses floats, which many recorders write."""

from __future__ import annotations

import struct
from typing import IO, NamedTuple

_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
_WIDTHS = {_PCM: (1, 2, 3, 4), _FLOAT: (4, 8)}
_MOST_CHUNKS = 32
_LONGEST_CHUNK = 1 << 20
# A program that streams a file cannot know its length, and writes 0 or about 2 GB or more.
_LONGEST_KNOWN = 0x7FFF_0000


class NotWav(ValueError):
    """The bytes are no WAV file of plain samples."""


class Header(NamedTuple):
    """How the samples that follow are written."""

    rate: int  # frames a second
    channels: int
    width: int  # bytes in one sample
    is_float: bool
    size: int | None  # bytes of samples; None if they go on to the end

    @property
    def frame_bytes(self) -> int:
        return self.channels * self.width


def read_header(file: IO[bytes]) -> Header:
    """Leaves the file, which may be a pipe, at its first sample."""
    start, layout = file.read(12), b""
    if start[:4] != b"RIFF" or start[8:] != b"WAVE":
        raise NotWav
    try:
        for _ in range(_MOST_CHUNKS):
            name, size = struct.unpack("<4sI", file.read(8))
            if name == b"data":
                return _header(layout, size)
            content = file.read(min(size + size % 2, _LONGEST_CHUNK))
            layout = content if name == b"fmt " else layout
    except struct.error:
        pass
    raise NotWav


def _header(layout: bytes, size: int) -> Header:
    kind, channels, rate, _, _, bits = struct.unpack_from("<HHIIHH", layout)
    if kind == _EXTENSIBLE:
        [kind] = struct.unpack_from("<H", layout, 24)
    is_usual = 1 <= channels <= 16 and 8_000 <= rate <= 192_000
    if not is_usual or bits / 8 not in _WIDTHS.get(kind, ()):
        raise NotWav
    known = size if 0 < size < _LONGEST_KNOWN else None
    return Header(rate, channels, bits // 8, kind == _FLOAT, known)
