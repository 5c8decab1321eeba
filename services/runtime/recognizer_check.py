"""`doctor`'s check of the speech recogniser."""

from __future__ import annotations

import math
import time
from array import array
from collections.abc import Iterator
from contextlib import closing
from typing import Literal

from providers.base import ProviderError
from providers.recognizers.base import Hints
from providers.voices.sound import write_wav
from services.model import Refusal, SetupError
from services.settings import Settings
from services.usecases.transcribe import Transcriber, read_clip
from services.wiring import build_recognizer

_RATE = 16_000


def check_recognizer(settings: Settings) -> Iterator[tuple[Literal["ok"], str]]:
    recognizer = build_recognizer(settings)
    assert recognizer
    tone = array("h", (round(3_000 * math.sin(at / 6)) for at in range(_RATE)))
    with closing(recognizer):
        try:
            began = time.monotonic()
            recognizer.wait_until_loaded()
            transcriber = Transcriber(recognizer, settings.model_timeout_seconds)
            transcriber.transcribe(read_clip(write_wav(_RATE, tone.tobytes())), Hints())
        except (ProviderError, Refusal) as error:
            raise SetupError(f"{recognizer.name}: {error}") from None
    yield "ok", f"{recognizer.name} was ready and answered in {time.monotonic() - began:.1f} s."
