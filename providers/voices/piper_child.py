"""Runs Piper with one speaker for all of a machine's workers. Its argument is the model."""

from __future__ import annotations

import base64
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from providers.base import ProviderError
from providers.child import said_once, serve


class Piper:
    """Piper writes a file for each line that it reads, logs that, and ends when its input does."""

    def __init__(self, model: Path) -> None:
        self._model = model
        self._folder = Path(tempfile.gettempdir(), f"storymotion-piper-{secrets.token_hex(8)}")
        self._program: subprocess.Popen[bytes] | None = None
        self.say("1")

    @said_once
    def say(self, line: str) -> str:
        """A WAV file in Base64."""
        # The folder stands only while Piper speaks, since this process is ended without warning.
        self._folder.mkdir(mode=0o700)
        try:
            program = self._program = self._program or self._start()
            assert program.stdin and program.stderr
            program.stdin.write(line.encode() + b"\n")
            program.stdin.flush()
            if not any(b":Wrote " in logged for logged in program.stderr):
                raise BrokenPipeError
            [file] = self._folder.glob("*.wav")
            return base64.b64encode(file.read_bytes()).decode()
        except OSError:
            self._end()
            raise ProviderError(
                f"its program ended. Is {self._model.name} a whole Piper model?", permanent=False
            ) from None
        finally:
            shutil.rmtree(self._folder)

    def _start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-m", "piper", "--model", self._model, "--output-dir", self._folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        )

    def _end(self) -> None:
        program, self._program = self._program, None
        if program:
            program.kill()
            with suppress(OSError), program:  # closes the pipes, and waits
                pass


if __name__ == "__main__":
    serve(lambda: Piper(Path(sys.argv[1])), "Piper", "Delete its files, and download them again.")
