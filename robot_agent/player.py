"""Plays a WAV file through a program such as aplay."""

from __future__ import annotations

import io
import os
import shlex
import shutil
import subprocess
import tempfile
import threading
import time
import wave
from pathlib import Path

from robot_agent.halt import Halt, readable
from robot_agent.system import end

# How long a program may outlast its sound before it is taken to hang.
_OVERRUN_SECONDS = 5.0
_KEPT_BYTES = 200


class PlayerError(Exception):
    """A sound cannot be played. The message names the cause."""


class Player:
    """A program that is given a WAV file's path, as {file} or as its last argument."""

    def __init__(self, command_line: str) -> None:
        try:
            self._argv = shlex.split(command_line)
        except ValueError as error:
            raise PlayerError(f"--player cannot be split into arguments: {error}") from None
        self.name = self._argv[0] if self._argv else ""
        if not shutil.which(self.name):
            raise PlayerError(f"--player names {self.name!r}, which is missing or not executable")
        if "{file}" not in command_line:
            self._argv.append("{file}")

    def play(self, wav: bytes, halt: Halt) -> None:
        """Returns once the program has ended. A halt kills it."""
        try:
            with tempfile.TemporaryDirectory(prefix="storymotion-") as folder:
                file = Path(folder, "line.wav")
                file.write_bytes(wav)
                argv = [word.replace("{file}", str(file)) for word in self._argv]
                self._run(argv, halt, wav_seconds(wav) + _OVERRUN_SECONDS)
        except OSError as error:
            raise PlayerError(f"{self.name} could not be started: {error.strerror}") from None

    def _run(self, argv: list[str], halt: Halt, limit: float) -> None:
        with tempfile.TemporaryFile() as said:
            if halt.is_set():
                return
            process = subprocess.Popen(
                argv, stdin=subprocess.DEVNULL, stdout=said, stderr=said, start_new_session=True
            )
            exited = watch(process)
            readable([exited, halt], time.monotonic() + limit)
            if not exited.is_set():
                # Not SIGTERM, on which some players first finish what they have buffered.
                end(process, at_once=True)
                exited.wait(1)
                if not halt.is_set():
                    raise PlayerError(f"{self.name} was still running long after its sound")
            elif process.returncode:
                said.seek(max(0, said.seek(0, os.SEEK_END) - _KEPT_BYTES))
                cause = said.read().decode(errors="replace").strip()
                status = f"{self.name} exited with status {process.returncode}"
                raise PlayerError(f"{status}: {cause}" if cause else status)


def watch(process: subprocess.Popen[bytes]) -> Halt:
    """A flag that is set when the process has exited."""
    exited = Halt()

    def wait() -> None:
        process.wait()
        exited.set()

    threading.Thread(target=wait, daemon=True).start()
    return exited


def wav_seconds(wav: bytes) -> float:
    try:
        with wave.open(io.BytesIO(wav)) as reader:
            return float(reader.getnframes() / reader.getframerate())
    except (wave.Error, EOFError, ZeroDivisionError):
        raise PlayerError("the sound is not a WAV file") from None


def usb_speaker(cards: Path = Path("/proc/asound")) -> str | None:
    """The aplay command for a USB speaker, if one is plugged in.

    A board's own output is never chosen: it plays without error when nothing is connected to it.
    """
    for card in sorted(cards.glob("card[0-9]*")):
        if (card / "usbid").exists() and any(card.glob("pcm*p")) and shutil.which("aplay"):
            return f"aplay -q -D plughw:{card.name.removeprefix('card')}"
    return None
