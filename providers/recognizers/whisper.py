"""Whisper, offline, through faster-whisper. The model runs in a child process."""

from __future__ import annotations

import base64
import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path

from providers.base import ProviderError
from providers.process import ModelProcess
from providers.recognizers.base import Hints, Recognizer
from providers.registry import Options

MODEL = "Systran/faster-whisper-small"
_FILES = ("model.bin", "config.json", "tokenizer.json")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_SIZE = re.compile(r"(tiny|base|small|medium|large-v[123])")
_PYTHON = shlex.quote(sys.executable)


class NotDownloaded(ProviderError):
    """A model that `download` can fetch."""

    def __init__(self, model: str) -> None:
        super().__init__(
            f"The recogniser's model {model} is not downloaded. `./run` fetches it, and so does: "
            f"{_PYTHON} -m services.runtime.download_recognizer",
            permanent=True,
        )
        self.model = model


class WhisperRecognizer(Recognizer):
    """Hears English and Chinese."""

    name = "whisper"

    def __init__(self, options: Options) -> None:
        require_extra()
        self._folder = _find(options.get("RECOGNIZER_MODEL", MODEL))
        self._process: ModelProcess | None = None

    def transcribe(self, wav: bytes, hints: Hints, deadline: float) -> list[str]:
        question = ("transcribe", base64.b64encode(wav).decode(), *hints)
        return list(self._started().ask(question, deadline))

    def wait_until_loaded(self) -> None:
        self._started().ask(None)

    def close(self) -> None:
        if self._process:
            self._process.close()

    def _started(self) -> ModelProcess:
        program = ["-m", "providers.recognizers.whisper_child", str(self._folder)]
        self._process = self._process or ModelProcess(program)
        return self._process


def require_extra() -> None:
    if not all(map(find_spec, ("faster_whisper", "sounddevice"))):
        raise ProviderError(
            "Listening needs its extra. `./run` installs it; or, in the checkout: "
            f"{_PYTHON} -m pip install '.[listen]'",
            permanent=True,
        )


def download(model: str) -> None:
    """Shows its progress on stderr."""
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(model, allow_patterns=["model.bin", "*.json", "vocabulary.*"])
    except Exception as error:  # the hub's client raises its own, httpx's and the disk's
        raise ProviderError(
            f"{model} could not be downloaded ({type(error).__name__}). Check the network, and run "
            "this again. HF_ENDPOINT names a mirror, and RECOGNIZER_MODEL a folder with the model.",
            permanent=True,
        ) from None


def _find(model: str) -> Path:
    """Never uses the network, so a start on bad Wi-Fi does not wait for it."""
    folder = Path(model)
    if not folder.is_dir():
        folder = _in_the_cache(
            f"Systran/faster-whisper-{model}" if _SIZE.fullmatch(model) else model
        )
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise ProviderError(
            f"RECOGNIZER_MODEL: {model} lacks {', '.join(missing)}. "
            "It must be a Whisper model that is converted for faster-whisper.",
            permanent=True,
        )
    return folder.absolute()


def _in_the_cache(model: str) -> Path:
    from huggingface_hub import try_to_load_from_cache

    if not _HUB_NAME.fullmatch(model) or Path(model).parent.is_dir():
        place = Path(model).absolute()
        raise ProviderError(f"RECOGNIZER_MODEL: {place} is no folder.", permanent=True)
    found = [try_to_load_from_cache(model, name) for name in _FILES]
    if not all(isinstance(one, str) for one in found):
        raise NotDownloaded(model)
    return Path(str(found[0])).parent
