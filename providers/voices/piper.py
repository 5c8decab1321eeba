"""Piper: light enough for a board. It is GPL, so it runs as a program, one for each language."""

from __future__ import annotations

import base64
from pathlib import Path

from providers.base import ProviderError
from providers.process import ModelProcess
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
        return self._programs[language].say(text, deadline)

    def wait_until_loaded(self) -> None:
        for program in self._programs.values():
            program.started().ask(None)

    def close(self) -> None:
        for program in self._programs.values():
            program.close()


def _model_file(speaker: str) -> str:
    """en_US-john-medium is in en/en_US/john/medium."""
    speaker = speaker.removesuffix(".onnx")
    return "/".join([speaker.partition("_")[0], *speaker.split("-"), f"{speaker}.onnx"])


class _Program:
    """One speaker's process, which starts when it is first needed."""

    def __init__(self, model: Path) -> None:
        self._arguments = ["-m", "providers.voices.piper_child", str(model.absolute())]
        self._process: ModelProcess | None = None

    def say(self, line: str, deadline: float) -> bytes:
        return base64.b64decode(self.started().ask(("say", line), deadline))

    def started(self) -> ModelProcess:
        self._process = self._process or ModelProcess(self._arguments)
        return self._process

    def close(self) -> None:
        if self._process:
            self._process.close()
