"""espeak-ng, as a voice and as Kokoro's English dictionary. It is GPL, so it runs as a program."""

from __future__ import annotations

import shutil
import subprocess
import sys

from providers.base import ProviderError
from providers.registry import Options
from providers.voices.base import Language, Voice

_WORDS_A_MINUTE = "160"
_HUNG_SECONDS = 20
_VARIANTS = ("f3", "m1", "f4", "m3", "f2", "m7", "f1", "m2")


def require_espeak() -> None:
    if not shutil.which("espeak-ng"):
        manager = "brew" if sys.platform == "darwin" else "sudo apt"
        raise ProviderError(
            f"The voice needs espeak-ng on PATH. Install it: {manager} install espeak-ng",
            permanent=True,
        )


def run_espeak(text: str, speaker: str, *flags: str) -> bytes:
    """The text goes through stdin, where it cannot be taken for a flag or seen in `ps`."""
    try:
        return subprocess.run(
            ["espeak-ng", "-b", "1", "-v", speaker, *flags, "--stdin"],
            input=text.encode(),
            capture_output=True,
            check=True,
            timeout=_HUNG_SECONDS,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        raise ProviderError(
            f"espeak-ng failed. `espeak-ng --voices` must list {speaker}.", permanent=False
        ) from None


class EspeakVoice(Voice):
    """Sounds like a machine, and needs no model."""

    name = "espeak"
    concurrency = 2

    def __init__(self, options: Options) -> None:
        require_espeak()
        self._speakers = {
            "en": options.get("VOICE_EN", "en-us"),
            # Plain `cmn` spells its own pinyin out in English.
            "zh": options.get("VOICE_ZH", "cmn-latn-pinyin"),
        }

    @property
    def fingerprint(self) -> str:
        return f"{self.name}:{self._speakers}"

    def speak(self, text: str, language: Language, deadline: float) -> bytes:
        return self.speak_as(self._speakers[language], text, language, deadline)

    def other_speakers(self, language: Language) -> list[str]:
        accent, _, own = self._speakers[language].partition("+")
        return [f"{accent}+{'f5' if variant == own else variant}" for variant in _VARIANTS]

    def speak_as(self, speaker: str, text: str, language: Language, deadline: float) -> bytes:
        return run_espeak(text, speaker, "-s", _WORDS_A_MINUTE, "--stdout")
