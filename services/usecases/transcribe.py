"""Writing down what was said. Neither the sound nor its words are stored or logged."""

from __future__ import annotations

import io
import time
from collections.abc import Iterable
from contextlib import suppress

import gevent

from providers.base import ProviderError
from providers.recognizers.base import Hints, Recognizer
from providers.recognizers.invented import without_inventions
from providers.recognizers.wav import NotWav, read_header
from services.model import Message, Refusal
from services.model.hearsay import heard
from services.profiles import Profile

MAX_WAV_BYTES = 6_000_000
MAX_SPEECH_SECONDS = 30

_MOST_WAITING = 8
# Each character of the hints costs time, and Whisper reads only some 220 tokens of them.
_MOST_HINT_BYTES = 300
_FOR_ACTIONS = (("twice", "两次"), ("two times", "三下"), ("steps", "两步"), ("bow", "鞠躬"))
_FOR_SKILLS = (("turn on", "打开"), ("turn off", "关掉"), ("set", "调到"))


class Transcriber:
    """Holds a recogniser to its limits."""

    def __init__(self, recognizer: Recognizer, call_seconds: float) -> None:
        self.recognizer = recognizer
        self._call_seconds = call_seconds
        self._waiting = 0

    def warm_up(self) -> None:
        with suppress(ProviderError):  # The first request meets it again, and tells of it.
            self.recognizer.wait_until_loaded()

    def transcribe(self, wav: bytes, hints: Hints) -> list[str]:
        """The likeliest text first; none for silence and noise."""
        if not _has_sound(wav):
            return []
        if self._waiting >= _MOST_WAITING:
            raise Refusal("overloaded", Message("listening.busy"), retry_after=1)
        seconds = self._call_seconds
        late = ProviderError(
            f"no answer within {seconds:g} s. Raise MODEL_TIMEOUT_SECONDS.", permanent=False
        )
        self._waiting += 1
        try:
            with gevent.Timeout(seconds, late):
                texts = self.recognizer.transcribe(wav, hints, time.monotonic() + seconds)
        except ProviderError as error:
            failure = Message("listening.failed", cause=heard(str(error), "providers"))
            raise Refusal("recognizer_unavailable", failure, retry_after=2) from None
        finally:
            self._waiting -= 1
        texts = [without_inventions(text, hints) for text in texts]
        return list(filter(None, texts)) if any(texts[:1]) else []


def hints_for(wake_name: str | None, profile: Profile) -> Hints:
    """Single words, and no whole order: what Whisper cannot hear, it copies from its hints."""
    kinds = (profile.actions, profile.rooms, profile.skills, profile.sensors)
    words = [
        *(_FOR_ACTIONS if profile.actions else ()),
        *(_FOR_SKILLS if profile.skills else ()),
        *((thing.name.replace("_", " "), thing.name_zh) for kind in kinds for thing in kind),
    ]
    english = _listed((one for one, _ in words), ", ") + "."
    chinese = _listed((one for _, one in words), "、") + "。"
    if not wake_name:
        return Hints(english, chinese)
    # After a bare list, Whisper goes on listing in Chinese, and drops the words between.
    return Hints(
        f"{wake_name}, {english}" if wake_name.isascii() else english,
        f"{chinese}{wake_name}，你好。{wake_name}，谢谢。",
    )


def _listed(words: Iterable[str], between: str) -> str:
    kept: list[str] = []
    for word in dict.fromkeys(words):
        if len(between.join([*kept, word]).encode()) <= _MOST_HINT_BYTES:
            kept.append(word)
    return between.join(kept)


def _has_sound(wav: bytes) -> bool:
    file = io.BytesIO(wav)
    try:
        header = read_header(file)
    except NotWav:
        raise Refusal("unreadable_file", Message("listening.not_wav")) from None
    samples = file.read(header.size)
    if len(samples) > MAX_SPEECH_SECONDS * header.rate * header.frame_bytes:
        raise too_long()
    return bool(samples.strip(b"\0"))


def too_long() -> Refusal:
    limits = {"seconds": MAX_SPEECH_SECONDS, "megabytes": MAX_WAV_BYTES // 1_000_000}
    return Refusal("body_too_large", Message("listening.too_long", **limits))
