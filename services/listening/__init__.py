"""`storymotion listen`: from a microphone's sound to what is said to a robot.

Its modules need the `listen` extra, so call `require_extra` before importing one.
"""

from __future__ import annotations

from providers.base import ProviderError
from providers.recognizers import whisper
from services.model import SetupError


def require_extra() -> None:
    try:
        whisper.require_extra()
    except ProviderError as error:
        raise SetupError(str(error)) from None
