"""Lets a message build on the last reply: "yes", "the second one", "turn it off"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from services.conversation.everyday import chosen_among, topic_of
from services.conversation.follow_ups import asks_again, with_device, with_story
from services.conversation.reply import Reply, Utterance
from services.delivery.notes import Notes
from services.delivery.records import Robot
from services.delivery.store import Store
from services.usecases.talk.talk import Answerer

_OFFER_SECONDS = 30
_SUBJECT_SECONDS = 600  # a story may take that long


class Offers:
    """What a reply has offered to do, or was about. The next turn takes it up or ends it."""

    def __init__(self, store: Store, answerers: Sequence[Answerer]) -> None:
        self._store = store
        self._offers = Notes(store, "offer", _OFFER_SECONDS)
        self._subjects = Notes(store, "subject", _SUBJECT_SECONDS)
        self._answerers = answerers

    def answer(self, message: Utterance, robot: Robot) -> Reply | None:
        text = None
        if offers := self._offers.take(_name(message)):
            if topic_of(message.text) == "no":
                return Reply(message.choose("OK, I will not.", "好的，那就不做。"), "unclear")
            text = chosen_among(message.text, offers)
        elif subject := self._subjects.take(_name(message)):
            text = self._filled_in(message, **subject)
        if not text:
            return None
        meant = replace(message, text=text)
        return next(filter(None, (one(meant, robot) for one in self._answerers)), None)

    def note(self, message: Utterance, reply: Reply) -> None:
        if reply.intent == "stop":
            self._offers.take(_name(message))
        elif reply.offers:
            self._offers.put(_name(message), list(reply.offers))
        elif reply.subject or (reply.intent == "order" and reply.command_id):
            about = {"intent": reply.intent, "name": reply.subject, "command_id": reply.command_id}
            self._subjects.put(_name(message), about)

    def _filled_in(self, message: Utterance, intent: str, name: str, command_id: str) -> str | None:
        if intent == "story":
            return with_story(message.text, name)
        if intent == "order" and asks_again(message.text):
            title = self._store.commands.get(message.robot_id, command_id).title
            return None if title.endswith("…") else title  # A part of an order is another order.
        return with_device(message.text, name) if name else None


def _name(message: Utterance) -> str:
    return f"{message.robot_id} {message.conversation}"
