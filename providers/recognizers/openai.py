"""Any server that speaks OpenAI's /v1/audio/transcriptions."""

from __future__ import annotations

import requests

from providers.base import ProviderError
from providers.chat import transport
from providers.recognizers.base import Hints, Recognizer
from providers.registry import Options

# Whisper's own rule for a segment without speech.
_NO_SPEECH, _DOUBTFUL = 0.6, -1.0


class OpenAIRecognizer(Recognizer):
    """Sends no hints: a prompt in one language makes Whisper translate the other."""

    name = "openai"

    def __init__(self, options: Options) -> None:
        if not (url := options.get("RECOGNIZER_BASE_URL")):
            raise ProviderError(
                "The recogniser openai needs RECOGNIZER_BASE_URL, ending in /v1. Set it in .env.",
                permanent=True,
            )
        self._url = url.rstrip("/") + "/audio/transcriptions"
        self._address = transport.public_address(url)
        self._model = options.get("RECOGNIZER_MODEL", "whisper-1")
        self._session = transport.open_session(url)
        if key := options.get("RECOGNIZER_API_KEY"):
            self._session.headers["Authorization"] = f"Bearer {key}"

    def transcribe(self, wav: bytes, hints: Hints, deadline: float) -> list[str]:
        # Only Whisper models have the longer form, which tells how sure each segment is.
        form = "verbose_json" if "whisper" in self._model.lower() else "json"
        try:
            response = self._session.post(
                self._url,
                data={"model": self._model, "response_format": form},
                files={"file": ("speech.wav", wav, "audio/wav")},
                timeout=transport.timeouts(deadline),
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise transport.network_failure(
                error, self._address, "RECOGNIZER_BASE_URL", "Start the transcription server"
            ) from None
        if response.status_code != 200:
            raise _refusal(response.status_code)
        return [_text(response)]

    def close(self) -> None:
        self._session.close()


def _text(response: requests.Response) -> str:
    try:
        reply = response.json()
        return "".join(
            one["text"]
            for one in reply.get("segments") or [reply]
            if (one.get("no_speech_prob") or 0) < _NO_SPEECH
            or (one.get("avg_logprob") or 0) > _DOUBTFUL
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ProviderError(
            "what the server sent is no transcription. Check RECOGNIZER_BASE_URL.", permanent=True
        ) from None


def _refusal(status: int) -> ProviderError:
    """The server's own words are left out: they may quote what was said."""
    if status in (408, 429) or status >= 500:
        return ProviderError(f"the server is busy or failing (HTTP {status}).", permanent=False)
    if status in (401, 403):
        return ProviderError(
            "the server refused the key. Check RECOGNIZER_API_KEY.", permanent=True
        )
    return ProviderError(
        f"the server refused (HTTP {status}). "
        "Check RECOGNIZER_MODEL, and that RECOGNIZER_BASE_URL ends in /v1.",
        permanent=True,
    )
