"""Writing down what was said. Neither the sound nor its words are stored or logged."""

from __future__ import annotations

import io
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import gevent

from providers.base import ProviderError
from providers.recognizers.base import Hints, Recognizer
from providers.recognizers.invented import without_inventions
from providers.recognizers.wav import NotWav, read_header
from services.delivery.records import Robot
from services.model import Message, Refusal
from services.model.hearsay import heard
from services.profiles import Profile

MAX_WAV_BYTES = 6_000_000
MAX_SPEECH_SECONDS = 30

_MOST_WAITING = 8
_LONGEST_CRY = 1.5  # seconds, with the silence around it
# Each character of the hints costs time, and Whisper reads only some 220 tokens of them.
_MOST_HINT_BYTES = 300
_FOR_ACTIONS = (("twice", "两次"), ("two times", "三下"), ("steps", "两步"), ("bow", "鞠躬"))
_FOR_SKILLS = (("turn on", "打开"), ("turn off", "关掉"), ("set", "调到"))


class Clip(NamedTuple):
    """A WAV file that is within the limits."""

    wav: bytes
    seconds: float
    has_sound: bool


class Transcriber:
    """Holds a recogniser to its limits."""

    def __init__(self, recognizer: Recognizer, call_seconds: float) -> None:
        self.recognizer = recognizer
        self._call_seconds = call_seconds
        self._waiting = 0

    def warm_up(self) -> None:
        with suppress(ProviderError):  # The first request meets it again, and tells of it.
            self.recognizer.wait_until_loaded()

    def transcribe(self, clip: Clip, hints: Hints) -> list[str]:
        """The likeliest text first; none for silence and noise."""
        if not clip.has_sound:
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
                texts = self.recognizer.transcribe(clip.wav, hints, time.monotonic() + seconds)
        except ProviderError as error:
            failure = Message("listening.failed", cause=heard(str(error), "providers"))
            raise Refusal("recognizer_unavailable", failure, retry_after=2) from None
        finally:
            self._waiting -= 1
        texts = [without_inventions(text, hints) for text in texts]
        return list(filter(None, texts)) if any(texts[:1]) else []


def hints_for(robot: Robot, profile: Profile, clip: Clip) -> Hints:
    if robot.is_busy and clip.seconds <= _LONGEST_CRY:
        return _for_a_cry(robot.wake_name)
    return _for_an_order(robot.wake_name, profile)


def _for_an_order(wake_name: str | None, profile: Profile) -> Hints:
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


def _for_a_cry(wake_name: str | None) -> Hints:
    """Over a robot's voice, Whisper takes a lone "stop" for "stone" unless it expects one."""
    english, chinese = "Stop. Please stop.", "停。停下。停止。别动。"
    if not wake_name:
        return Hints(english, chinese)
    return Hints(
        f"{wake_name}, stop. Please stop." if wake_name.isascii() else english,
        f"{chinese}{wake_name}，你好。",
    )


def _listed(words: Iterable[str], between: str) -> str:
    kept: list[str] = []
    for word in dict.fromkeys(words):
        if len(between.join([*kept, word]).encode()) <= _MOST_HINT_BYTES:
            kept.append(word)
    return between.join(kept)


def read_clip(wav: bytes) -> Clip:
    file = io.BytesIO(wav)
    try:
        header = read_header(file)
    except NotWav:
        raise Refusal("unreadable_file", Message("listening.not_wav")) from None
    samples = file.read(header.size)
    seconds = len(samples) / (header.rate * header.frame_bytes)
    if seconds > MAX_SPEECH_SECONDS:
        raise too_long()
    return Clip(wav, seconds, has_sound=bool(samples.strip(b"\0")))


def too_long() -> Refusal:
    limits = {"seconds": MAX_SPEECH_SECONDS, "megabytes": MAX_WAV_BYTES // 1_000_000}
    return Refusal("body_too_large", Message("listening.too_long", **limits))
