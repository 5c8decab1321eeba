"""Tries the rules again without the words that only say to whom, or for whom, a message is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from services.conversation.reply import Reply, Utterance
from services.conversation.wake_name import COMMON_NAMES, without_asides
from services.delivery.records import Robot
from services.usecases.talk.talk import Answerer


def answer_without_asides(
    answerers: Sequence[Answerer], message: Utterance, robot: Robot
) -> Reply | None:
    """A model gets the whole text, since the name may be its point: "my friend is Maya"."""
    names = filter(None, (robot.wake_name, *robot.misheard_as, *COMMON_NAMES))
    if not (text := without_asides(message.text, names)):
        return None
    meant = replace(message, text=text)
    return next(filter(None, (one(meant, robot) for one in answerers)), None)
