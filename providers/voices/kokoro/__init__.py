"""Kokoro-82M, the recommended offline voice. The model runs in a child process."""

from __future__ import annotations

import base64

from providers.process import ModelProcess
from providers.registry import Options
from providers.voices.base import Language, Voice
from providers.voices.espeak import require_espeak
from providers.voices.files import ModelFiles, require_extra

MODEL = "onnx-community/Kokoro-82M-v1.0-ONNX"
_OTHERS: dict[Language, tuple[str, ...]] = {
    "en": ("af_bella", "am_michael", "bf_emma", "bm_george", "af_sarah", "am_puck"),
    "zh": ("zf_xiaoyi", "zm_yunxi", "zf_xiaobei", "zm_yunjian", "zf_xiaoni", "zm_yunyang"),
}


class KokoroVoice(Voice):
    """Speaks English, Chinese and text that mixes them."""

    name = "kokoro"

    def __init__(self, options: Options) -> None:
        require_extra(self.name, "onnxruntime", "pypinyin", "rjieba", "huggingface_hub")
        require_espeak()
        self._speakers = options.get("VOICE_EN", "af_heart"), options.get("VOICE_ZH", "zf_xiaoxiao")
        files = ModelFiles(options.get("VOICE_MODEL", MODEL))
        others = {
            language: [f"voices/{one}.bin" for one in names if one not in self._speakers]
            for language, names in _OTHERS.items()
        }
        self._paths = files.require(
            "onnx/model.onnx",
            "tokenizer.json",
            *(f"voices/{one}.bin" for one in self._speakers),
            optional=[*others["en"], *others["zh"]],
        )
        self._others = {
            language: [str(path) for path in map(files.find, names) if path]
            for language, names in others.items()
        }
        self._process: ModelProcess | None = None

    @property
    def fingerprint(self) -> str:
        others = sum(map(len, self._others.values()))
        return f"{self.name}:{self._paths[0].stat().st_size}:{self._speakers}:{others}"

    def speak(self, text: str, language: Language, deadline: float) -> bytes:
        return self.speak_as("", text, language, deadline)

    def other_speakers(self, language: Language) -> list[str]:
        return self._others[language]

    def speak_as(self, speaker: str, text: str, language: Language, deadline: float) -> bytes:
        return base64.b64decode(self._started().ask(("speak", text, language, speaker), deadline))

    def wait_until_loaded(self) -> None:
        self._started().ask(None)

    def close(self) -> None:
        if self._process:
            self._process.close()

    def _started(self) -> ModelProcess:
        program = ["-m", "providers.voices.kokoro.child", *map(str, self._paths)]
        self._process = self._process or ModelProcess(program)
        return self._process
