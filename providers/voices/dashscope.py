"""Qwen's voices on DashScope, through the official SDK."""

from __future__ import annotations

import base64
import logging
import platform
import re
from typing import Any

import requests
from dashscope import MultiModalConversation

from providers.base import ProviderError
from providers.chat import transport
from providers.registry import Options
from providers.voices.base import Language, Voice
from providers.voices.openai import MAX_SOUND_BYTES
from providers.voices.sound import write_wav

# The SDK logs texts when debugging, and a traceback for each failure that is reported here.
logging.getLogger("dashscope").disabled = True

_RATE = 24_000
_MODEL = "qwen3-tts-flash"
_SPEAKERS = ("Jennifer", "Ethan", "Katerina", "Ryan")


class DashScopeVoice(Voice):
    """Streams, since the plain reply is only a link to a file on another host."""

    name = "dashscope"
    concurrency = 3

    def __init__(self, options: Options) -> None:
        if not (key := options.get("DASHSCOPE_API_KEY")):
            raise ProviderError(
                "The voice dashscope needs DASHSCOPE_API_KEY. Set it in .env.", permanent=True
            )
        self._key = key
        self._base_url = options["DASHSCOPE_HTTP_BASE_URL"].rstrip("/")
        self._address = transport.public_address(self._base_url)
        self._model = options.get("VOICE_MODEL", _MODEL)
        speaker = options.get("VOICE_EN") or options.get("VOICE_ZH") or "Cherry"
        self._speakers = {"en": speaker, "zh": options.get("VOICE_ZH", speaker)}
        self._session = transport.open_session(self._base_url)
        # The SDK's User-Agent needs these. Until they are cached, each call starts a process.
        platform.platform()
        platform.processor()

    @property
    def fingerprint(self) -> str:
        return f"{self.name}:{self._model}:{self._speakers}"

    def speak(self, text: str, language: Language, deadline: float) -> bytes:
        return self.speak_as(self._speakers[language], text, language, deadline)

    def other_speakers(self, language: Language) -> list[str]:
        """Another model has other speakers."""
        own, others = self._speakers[language], _SPEAKERS if self._model == _MODEL else ()
        return ["Cherry" if one == own else one for one in others]

    def speak_as(self, speaker: str, text: str, language: Language, deadline: float) -> bytes:
        try:
            replies = MultiModalConversation.call(
                model=self._model,
                text=text,
                voice=speaker,
                language_type="Chinese" if language == "zh" else "English",
                stream=True,
                api_key=self._key,
                base_address=self._base_url,
                request_timeout=transport.timeouts(deadline),
                session=self._session,
            )
            return _collect(replies)
        except (requests.JSONDecodeError, UnicodeDecodeError):
            pass
        except requests.RequestException as error:
            raise transport.network_failure(
                error, self._address, "DASHSCOPE_HTTP_BASE_URL", "Connect to the network"
            ) from None
        except (ValueError, LookupError, TypeError, AttributeError):
            pass  # What the SDK raises on a body that it does not expect.
        raise ProviderError(
            f"{self._address} sent no DashScope speech. Check DASHSCOPE_HTTP_BASE_URL, "
            "and whether the Wi-Fi wants a login.",
            permanent=False,
        )

    def close(self) -> None:
        self._session.close()


def _collect(replies: Any) -> bytes:
    samples, finished = bytearray(), False
    for reply in replies:
        if reply.status_code != 200:
            raise _refusal(int(reply.status_code), str(reply.code))
        samples += base64.b64decode(reply.output.audio.get("data") or "")
        finished = reply.output.get("finish_reason") == "stop"
        if len(samples) > MAX_SOUND_BYTES:
            break
    if not finished:
        raise ProviderError("its sound was cut off. Check the network.", permanent=False)
    return bytes(samples) if samples.startswith(b"RIFF") else write_wav(_RATE, bytes(samples))


def _refusal(status: int, code: str) -> ProviderError:
    """A stream reports most errors as 400, so the code decides. The message may quote the story."""
    label = code if re.fullmatch(r"[A-Za-z.]{1,60}", code) else f"HTTP {status}"
    if code == "DataInspectionFailed":
        return ProviderError(
            "content moderation refused this text. Reword it.", permanent=True, one_request=True
        )
    if status >= 500 or code.startswith(("Throttling", "InternalError")):
        return ProviderError(f"the service is busy or failing ({label}).", permanent=False)
    if code == "InvalidApiKey":
        remedy = "Check DASHSCOPE_API_KEY, and that DASHSCOPE_HTTP_BASE_URL is the key's region"
    else:
        remedy = "Check the account, VOICE_MODEL, VOICE_EN and VOICE_ZH"
    return ProviderError(
        f"the service refused ({label}). {remedy}.",
        permanent=True,
        one_request=code == "InvalidParameter",
    )
