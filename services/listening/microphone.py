"""Where sound comes from: a microphone, or a WAV file in its place."""

from __future__ import annotations

import queue
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import IO, Any

from providers.recognizers.samples import RATE, Samples, read_blocks, resampled, to_wav
from providers.recognizers.wav import NotWav
from services.listening.ear import Ear
from services.model import SetupError
from services.model.program import PROGRAM

_BLOCK_SECONDS = 0.05
_UNPLUGGED_SECONDS = 5
_PATIENCE_SECONDS = 10


def from_microphone(device: str | None = None) -> Generator[Samples]:
    """`device` is a number or a part of a name, from `microphones`."""
    sounddevice = _sounddevice()
    chosen = int(device) if device and device.isdecimal() else device
    blocks: queue.SimpleQueue[Samples] = queue.SimpleQueue()
    try:
        # At its own rate, since many take no other.
        with sounddevice.InputStream(
            device=chosen,
            channels=1,
            dtype="float32",
            latency=_BLOCK_SECONDS,
            callback=lambda block, *_: blocks.put(block[:, 0].copy()),
        ) as stream:
            arriving = iter(lambda: (blocks.get(timeout=_UNPLUGGED_SECONDS),), None)
            yield from resampled((block for (block,) in arriving), round(stream.samplerate))
    except queue.Empty:
        raise SetupError("The microphone gives no more sound. Is it unplugged?") from None
    except (sounddevice.PortAudioError, ValueError) as error:
        raise SetupError(
            f"The microphone cannot be opened ({error}). Plug one in, and choose it with --device: "
            f"`{PROGRAM} listen --devices` lists them."
        ) from None


def microphones() -> list[str]:
    found = _sounddevice().query_devices()
    return [f"{one['index']}: {one['name']}" for one in found if one["max_input_channels"]]


def from_file(file: IO[bytes]) -> Iterator[Samples]:
    """A recording goes at its own pace, as if it were being said. A pipe is taken as it comes."""
    try:
        blocks = read_blocks(file)
    except NotWav:
        raise SetupError(
            "That is no WAV file of plain samples. Convert it: ffmpeg -i FILE speech.wav"
        ) from None
    return _paced(blocks) if file.seekable() else blocks


def hear_one(device: str | None = None) -> bytes:
    """The next sentence as a WAV file; empty if nobody begins one within ten seconds."""
    ear = Ear()
    with closing(from_microphone(device)) as blocks:
        for block in blocks:
            if not ear.add(block, time.monotonic()):
                continue
            for speech in ear.find_speech():
                if speech.is_final:
                    return to_wav(speech.samples)
            if ear.seconds > _PATIENCE_SECONDS and not ear.hears_speech:
                break
    return b""


def _paced(blocks: Iterator[Samples]) -> Iterator[Samples]:
    due = time.monotonic()
    for block in blocks:
        due += len(block) / RATE
        time.sleep(max(0, due - time.monotonic()))
        yield block


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError:
        raise SetupError(
            "A microphone needs PortAudio: sudo apt-get install libportaudio2. "
            f"Or pipe its sound in: arecord -q -f S16_LE -r 16000 | {PROGRAM} listen --file -"
        ) from None
    return sounddevice
