"""Gives a message to one answerer after another, until one has a reply."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from services.conversation.outcomes import refusal_in_words
from services.conversation.reply import Reply, Utterance
from services.delivery.records import Robot
from services.model import Refusal

# None leaves the message to the next. A Refusal becomes a reply in the user's language.
Answerer = Callable[[Utterance, Robot], Reply | None]
# Is told of each finished turn that is not private, whoever answered it.
Observer = Callable[[Utterance, Reply], None]

# A client has to act on these, so they are no replies.
_ERRORS = ("teachers_only", "store_unavailable", "overloaded", "rate_limited")


class Talk:
    """Answers messages. A stop is dealt with before any answerer."""

    def __init__(self, answerers: Sequence[Answerer], observers: Sequence[Observer]) -> None:
        self._answerers = answerers
        self._observers = observers

    def answer(self, message: Utterance, robot: Robot) -> Reply:
        replies = (answerer(message, robot) for answerer in self._answerers)
        try:
            reply = next(filter(None, replies), None) or _cannot_answer(message)
        except Refusal as refusal:
            if refusal.code in _ERRORS:
                raise
            reply = Reply(refusal_in_words(message, refusal), "refused")
        self.observe(message, reply)
        return reply

    def observe(self, message: Utterance, reply: Reply) -> None:
        for observer in () if reply.private else self._observers:
            observer(message, reply)


def _cannot_answer(message: Utterance) -> Reply:
    text = message.choose(
        'I cannot answer that. Ask "What can you do?" to hear what I can.',
        "这个我回答不了。问我“你会做什么”，就知道我会些什么。",
    )
    return Reply(text, "unanswered")
