"""One turn of a conversation, from the words that came to the reply that is said."""

from __future__ import annotations

import re
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from providers.threadpool import run_short_work
from services.conversation.hearing import simplified
from services.conversation.memory.private_words import is_private
from services.conversation.outcomes import halt_in_words
from services.conversation.phrases import language_of
from services.conversation.reply import Reply, Utterance
from services.conversation.wake_name import COMMON_NAMES, without_name
from services.conversation.wording import sentences
from services.delivery.notes import Notes
from services.delivery.records import Robot
from services.delivery.stops import StoredStop
from services.model import Message, Refusal
from services.usecases.talk.likeliest import likeliest
from services.usecases.talk.parts import Parts
from services.usecases.talk.speaking import say
from services.usecases.talk.stopping import is_only_a_stop, send_stop, stop_reply
from services.usecases.talk.talk import Talk

MAX_MESSAGE_CHARACTERS = 1_000
_CONVERSATION = re.compile("conv_[0-9a-f]{32}")
_REPLAYED_SECONDS = 120
_SHOWN = ("intent", "command_id", "schedule_id", "private", "asks", "asks_password", "halt")

Turn = dict[str, Any]  # the fields of the route's reply


class Messages:
    """Takes messages for any robot."""

    def __init__(self, parts: Parts, talk: Talk) -> None:
        self._parts = parts
        self._talk = talk
        self._replays = Notes(parts.store, "reply", _REPLAYED_SECONDS)

    def likeliest(self, robot: Robot, texts: list[str]) -> str:
        """Of the texts that a recogniser offers for one sentence. Nothing is carried out."""
        return likeliest(self._parts, robot, texts)

    def take(
        self, message: Utterance, admit: Callable[[], None], *, called: bool, speak: bool
    ) -> Turn:
        """`message` is as it was sent. `admit` may refuse it, unless it is a stop."""
        parts = self._parts
        stop = send_stop(parts, message)
        if not (stop and is_only_a_stop(message, stop)):
            _check_text(message.text)
            robot = parts.store.robots.get(message.robot_id)
            sent, message = message, run_short_work(lambda: _as_meant(message, robot))
            stop = stop or (send_stop(parts, message) if message.text != sent.text else None)
        if stop and is_only_a_stop(message, stop):
            known = _CONVERSATION.fullmatch(message.conversation)
            message = replace(message, conversation=message.conversation if known else _new_id())
            stopped = stop_reply(parts, message, stop)
            private = run_short_work(lambda: is_private(message.text[:MAX_MESSAGE_CHARACTERS]))
            with suppress(Refusal):
                self._talk.observe(replace(message, text=message.choose("Stop", "停")), stopped)
            return _turn(message, replace(stopped, private=private)) | _conversation(message)
        message = replace(message, conversation=_checked_conversation(message.conversation))
        admit()
        if stop:  # Its own stop must not overtake it.
            message = replace(message, received_at=time.monotonic())
        once = message.idempotency_key and f"{robot.id} {message.role} {message.idempotency_key}"
        if not (turn := once and self._replays.get(once)):
            reply = _listening(message) if called or not message.text else None
            reply = _after(stop, message, reply or self._talk.answer(message, robot))
            turn = _turn(message, reply) | say(parts, message, reply, by_robot=speak)._asdict()
            if once and (reply.speakable or not reply.private):
                self._replays.put(once, turn)
        return turn | _conversation(message)  # The id opens private facts, so it is never stored.


def _check_text(text: str) -> None:
    if not text.strip():
        raise Refusal("invalid_request", Message("talk.empty"))
    if len(text) > MAX_MESSAGE_CHARACTERS:
        cause = Message("talk.too_long", count=len(text), most=MAX_MESSAGE_CHARACTERS)
        raise Refusal("text_too_long", cause)


def _checked_conversation(given: str) -> str:
    """A client's own id could be guessed, or shared with another client by chance."""
    if given and not _CONVERSATION.fullmatch(given):
        raise Refusal("invalid_request", Message("talk.unknown_conversation"))
    return given or _new_id()


def _new_id() -> str:
    return f"conv_{secrets.token_hex(16)}"


def _as_meant(message: Utterance, robot: Robot) -> Utterance:
    text = (simplified(message.text) if message.heard else message.text).strip()
    names = filter(None, (robot.wake_name, *robot.misheard_as, *COMMON_NAMES))
    rest = without_name(text, names, heard=message.heard)
    return replace(message, text=text if rest is None else rest, language=language_of(rest or text))


def _listening(message: Utterance) -> Reply:
    return Reply(message.choose("I'm listening.", "我在听。"), "listening", asks=True)


def _after(stop: StoredStop | None, message: Utterance, reply: Reply) -> Reply:
    """For a message that opens with a stop, and goes on."""
    if not stop or reply.intent == "stop":
        return reply
    is_news = stop.cancelled and not reply.command_id
    halted = halt_in_words(message, stop.halt, stop.cancelled) if is_news else ""
    return replace(reply, text=sentences(message, halted, reply.text), halt=stop.halt)


def _turn(message: Utterance, reply: Reply) -> Turn:
    fields = {name: getattr(reply, name) for name in _SHOWN}
    halt = reply.halt and reply.halt.model_dump()
    language = language_of(reply.text) if reply.private else message.language  # Digits have none.
    return fields | {"reply": reply.text, "language": language, "halt": halt}


def _conversation(message: Utterance) -> Turn:
    return {"conversation": message.conversation}
