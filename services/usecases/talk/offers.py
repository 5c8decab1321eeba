"""Lets the next message answer "Did you mean …?" or "Shall I tell … or …?"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from services.conversation.everyday import chosen_among, topic_of
from services.conversation.reply import Message, Reply
from services.delivery.notes import Notes
from services.delivery.records import Robot
from services.delivery.store import Store
from services.usecases.talk.talk import Answerer

_OPEN_SECONDS = 30


class Offers:
    """What a reply has offered to do. The next turn takes it or ends it."""

    def __init__(self, store: Store, answerers: Sequence[Answerer]) -> None:
        self._notes = Notes(store, "offer", _OPEN_SECONDS)
        self._answerers = answerers

    def answer(self, message: Message, robot: Robot) -> Reply | None:
        if not (offers := self._notes.take(_name(message))):
            return None
        if topic_of(message.text) == "no":
            return Reply(
                message.choose("OK, please say it again.", "好的，请再说一遍。"),
                "unclear",
                asks=True,
            )
        if not (text := chosen_among(message.text, offers)):
            return None
        meant = replace(message, text=text)
        return next(filter(None, (one(meant, robot) for one in self._answerers)), None)

    def note(self, message: Message, reply: Reply) -> None:
        if reply.offers:
            self._notes.put(_name(message), list(reply.offers))


def _name(message: Message) -> str:
    return f"{message.robot_id} {message.conversation}"
