"""Makes the sound of each clause of a narration."""

from __future__ import annotations

from providers.voices.base import Recording, estimate
from services.model import Refusal


class SpeechRecorder:
    """The service's `Recorder`."""

    def record(self, text: str, *, deadline: float, story_id: str) -> Recording:
        return Recording(estimate(text), estimated=True)

    def wav(self, audio_path: str) -> bytes:
        raise Refusal("not_found", "There is no such sound.")
