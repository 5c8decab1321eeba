"""The program that holds Kokoro. Its arguments are the model, its tokenizer and two speakers."""

from __future__ import annotations

import base64
import json
import os
import sys
import textwrap
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from providers.child import said_once, serve
from providers.voices.base import Language
from providers.voices.kokoro.phonemes import phonemes
from providers.voices.sound import write_wav

_RATE = 24_000
_MOST_PHONEMES = 500
_MOST_THREADS = 4  # more gain little


@cache
def _style(file: str) -> NDArray[np.float32]:
    return np.fromfile(file, np.float32).reshape(-1, 1, 256)


class Kokoro:
    """The model, warmed up in both languages."""

    def __init__(self, model: str, tokenizer: str, english: str, chinese: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(os.cpu_count() or 1, _MOST_THREADS)
        # A thread that spins while it waits takes a core from the service.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._ids = json.loads(Path(tokenizer).read_bytes())["model"]["vocab"]
        # A speaker has one style for each length of input.
        self._styles = {
            language: _style(file) for language, file in (("en", english), ("zh", chinese))
        }
        self.speak("好 a", "zh")

    @said_once
    def speak(self, text: str, language: Language, speaker: str = "") -> str:
        """A WAV file in Base64. `speaker` is the file of one other than the narrator."""
        styles = _style(speaker) if speaker else self._styles[language]
        known = "".join(one for one in phonemes(text, language) if one in self._ids)
        samples = b""
        for part in textwrap.wrap(known, _MOST_PHONEMES):
            inputs = {
                "input_ids": np.array([[0, *(self._ids[one] for one in part), 0]], np.int64),
                "style": styles[len(part) - 1],
                "speed": np.ones(1, np.float32),
            }
            waveform = self._session.run(None, inputs)[0]
            samples += (np.clip(waveform, -1, 1) * 32_767).astype(np.int16).tobytes()
        return base64.b64encode(write_wav(_RATE, samples)).decode()


if __name__ == "__main__":
    serve(lambda: Kokoro(*sys.argv[1:]), "Kokoro", "Delete its files, and download them again.")
