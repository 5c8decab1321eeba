"""Piper: light enough for a board. It is GPL, so it runs as a program, one for each language."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from providers.base import ProviderError
from providers.registry import Options
from providers.voices.base import Language, Voice
from providers.voices.files import ModelFiles, require_extra

_MODEL = "rhasspy/piper-voices"
_SPEAKERS: dict[Language, str] = {"en": "en_US-ljspeech-medium", "zh": "zh_CN-huayan-medium"}


class PiperVoice(Voice):
    """Speaks the languages that VOICE_EN and VOICE_ZH name, or both if neither is set."""

    name = "piper"

    def __init__(self, options: Options) -> None:
        require_extra(self.name, "piper", "huggingface_hub")
        files = ModelFiles(options.get("VOICE_MODEL", _MODEL))
        named = {one: options.get(f"VOICE_{one.upper()}") for one in _SPEAKERS}
        speakers = {one: speaker for one, speaker in named.items() if speaker} or _SPEAKERS
        models = {one: _model_file(speaker) for one, speaker in speakers.items()}
        files.require(*(model + ending for model in models.values() for ending in ("", ".json")))
        self._programs = {one: _Program(*files.require(model)) for one, model in models.items()}
        self._fingerprint = f"{self.name}:{speakers}"

    @property
    def fingerprint(self) -> str:
        return self._fingerprint

    def speak(self, text: str, language: Language, deadline: float) -> bytes:
        if language not in self._programs:
            raise ProviderError(
                f"it has no speaker for this language. Set VOICE_{language.upper()}.",
                permanent=True,
                one_request=True,
            )
        return self._programs[language].say(text)

    def wait_until_loaded(self) -> None:
        for program in self._programs.values():
            if not program.started:
                program.say("1")

    def close(self) -> None:
        for program in self._programs.values():
            program.close()


def _model_file(speaker: str) -> str:
    """en_US-john-medium is in en/en_US/john/medium."""
    speaker = speaker.removesuffix(".onnx")
    return "/".join([speaker.partition("_")[0], *speaker.split("-"), f"{speaker}.onnx"])


class _Program:
    """Piper writes a file for each line that it reads, logs that, and ends when its input does."""

    def __init__(self, model: Path) -> None:
        self._model = model
        self._running: tuple[subprocess.Popen[bytes], tempfile.TemporaryDirectory[str]] | None = (
            None
        )

    @property
    def started(self) -> bool:
        return self._running is not None

    def say(self, line: str) -> bytes:
        try:
            child, folder = self._running = self._running or self._start()
            assert child.stdin and child.stderr
            child.stdin.write(line.encode() + b"\n")
            child.stdin.flush()
            if not any(b":Wrote " in logged for logged in child.stderr):
                raise BrokenPipeError
            [file] = Path(folder.name).glob("*.wav")
            wav = file.read_bytes()
            file.unlink()
            return wav
        except BaseException as error:
            self.close()  # or its late answer would be taken for the next line's
            if not isinstance(error, OSError):
                raise
            raise ProviderError(
                f"its program ended. Is {self._model.name} a whole Piper model?", permanent=False
            ) from None

    def close(self) -> None:
        running, self._running = self._running, None
        if running:
            child, folder = running
            child.kill()
            with folder, suppress(OSError), child:  # closes the pipes, and waits
                pass

    def _start(self) -> tuple[subprocess.Popen[bytes], tempfile.TemporaryDirectory[str]]:
        folder = tempfile.TemporaryDirectory(prefix="storymotion-piper-")
        child = subprocess.Popen(
            [sys.executable, "-m", "piper", "--model", str(self._model), "--output-dir", "."],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            cwd=folder.name,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        )
        return child, folder
