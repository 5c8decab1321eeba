"""A message to a robot, and the reply that it gets."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from providers.voices.base import Language
from services.delivery.halts import Halt
from services.model.users import UserRole

Intent = Literal[
    "stop",
    "private",
    "order",
    "refused",
    "schedule",
    "voice",
    "device",
    "story",
    "remember",
    "forget",
    "recall",
    "time",
    "name",
    "abilities",
    "status",
    "listening",
    "unclear",
    "chat",
    "made_up_story",
    "unanswered",
]
Gesture = Literal["greet", "agree", "refuse", "happy", "sad", "think"]


@dataclass(frozen=True)
class Utterance:
    """What a person has typed or said to a robot."""

    robot_id: str
    text: str = field(repr=False)  # without the wake name; if heard, in simplified characters
    language: Language  # the language to reply in
    conversation: str = field(repr=False)  # an unguessable id, the same for every turn
    heard: bool = False  # a recogniser wrote the text
    role: UserRole = "teacher"  # a pupil may neither move a robot nor change anything
    timezone: str | None = None  # the sender's IANA time zone, if they gave one
    idempotency_key: str | None = None  # sent again, the same key does nothing twice
    received_at: float | None = None  # on the monotonic clock; a later stop overtakes it

    def choose(self, english: str, chinese: str) -> str:
        return chinese if self.language == "zh" else english


@dataclass(frozen=True)
class Reply:
    """The answer to a message."""

    text: str = field(repr=False)
    intent: Intent
    command_id: str | None = None  # the command that the message made
    # Neither the message nor this may be stored, logged, spoken, cached or sent to a model.
    private: bool = False
    gesture: Gesture | None = None  # what the robot does as it speaks, if it is idle and can
    aloud: bool = True  # false where the robot is to say something else, such as a story
    speakable: bool = False  # with `private`: only the message is secret, so this may be spoken
    asks: bool = False  # the robot waits for an answer
    asks_password: bool = False  # and that answer is the password
    offers: tuple[str, ...] = ()  # the orders among which that answer may choose
    subject: str = ""  # the one device or story that it is about, which "it" may mean next
    schedule_id: str | None = None  # the schedule that the message made
    halt: Halt | None = None  # after a stop, whether the robot is known to be still
