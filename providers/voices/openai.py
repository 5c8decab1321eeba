"""Any server that speaks OpenAI's /v1/audio/speech."""

from __future__ import annotations

import requests

from providers.base import ProviderError
from providers.chat import transport
from providers.registry import Options
from providers.voices.base import Language, Voice

MAX_SOUND_BYTES = 8 * 1024 * 1024  # a minute and more; a piece of a clause is a few seconds
_SPEAKERS = ("nova", "onyx", "shimmer", "echo", "fable")


class OpenAIVoice(Voice):
    """Asks for WAV, which needs no decoder."""

    name = "openai"
    concurrency = 4

    def __init__(self, options: Options) -> None:
        if not (url := options.get("VOICE_BASE_URL")):
            raise ProviderError(
                "The voice openai needs VOICE_BASE_URL, ending in /v1. Set it in .env.",
                permanent=True,
            )
        self._url = url.rstrip("/") + "/audio/speech"
        self._address = transport.public_address(url)
        self._model = options.get("VOICE_MODEL", "tts-1")
        speaker = options.get("VOICE_EN") or options.get("VOICE_ZH") or "alloy"
        self._speakers = {"en": speaker, "zh": options.get("VOICE_ZH", speaker)}
        self._session = transport.open_session(url)
        if key := options.get("VOICE_API_KEY"):
            self._session.headers["Authorization"] = f"Bearer {key}"

    @property
    def fingerprint(self) -> str:
        return f"{self.name}:{self._address}:{self._model}:{self._speakers}"

    def speak(self, text: str, language: Language, deadline: float) -> bytes:
        return self.speak_as(self._speakers[language], text, language, deadline)

    def other_speakers(self, language: Language) -> list[str]:
        """A server that was given a name of its own may not know OpenAI's."""
        own = self._speakers[language]
        if own != "alloy" and own not in _SPEAKERS:
            return []
        return ["alloy" if one == own else one for one in _SPEAKERS]

    def speak_as(self, speaker: str, text: str, language: Language, deadline: float) -> bytes:
        body = {"model": self._model, "voice": speaker, "input": text}
        try:
            with self._session.post(
                self._url,
                json=body | {"response_format": "wav"},
                timeout=transport.timeouts(deadline),
                stream=True,
                allow_redirects=False,
            ) as response:
                if response.status_code != 200:
                    raise _refusal(response.status_code)
                return _read(response)
        except requests.RequestException as error:
            raise transport.network_failure(
                error, self._address, "VOICE_BASE_URL", "Start the speech server"
            ) from None

    def close(self) -> None:
        self._session.close()


def _read(response: requests.Response) -> bytes:
    wav = bytearray()
    for chunk in response.iter_content(65_536):
        wav += chunk
        if len(wav) > MAX_SOUND_BYTES:
            raise ProviderError("the server sent far too long a sound.", permanent=False)
    return bytes(wav)


def _refusal(status: int) -> ProviderError:
    """The server's own words are left out: they may quote the story."""
    if status in (408, 429) or status >= 500:
        return ProviderError(f"the server is busy or failing (HTTP {status}).", permanent=False)
    if status in (401, 403):
        return ProviderError("the server refused the key. Check VOICE_API_KEY.", permanent=True)
    return ProviderError(
        f"the server refused (HTTP {status}). Check VOICE_MODEL, VOICE_EN and VOICE_ZH, "
        "and that VOICE_BASE_URL ends in /v1.",
        permanent=True,
        one_request=status in (400, 422),
    )
