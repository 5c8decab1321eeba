"""Finds the order in words that only sound like one, and asks where it is in doubt."""

from __future__ import annotations

from dataclasses import replace

from providers.threadpool import run_short_work
from services.conversation.device_questions import asked_about, device_question
from services.conversation.everyday import topic_of
from services.conversation.hearing import Guess, guesses
from services.conversation.reply import Reply, Utterance
from services.conversation.voice_requests import voice_request
from services.conversation.wording import listed
from services.delivery.records import Robot
from services.model import Plan
from services.model.stories import SavedStory
from services.usecases.talk.about import answer_about
from services.usecases.talk.devices import answer_device_question
from services.usecases.talk.order_reader import order_in
from services.usecases.talk.orders import answer_order
from services.usecases.talk.parts import Parts
from services.usecases.talk.voice import answer_voice
from services.usecases.target import Target

_MOST_OFFERED = 2


def answer_misheard(parts: Parts, message: Utterance, robot: Robot) -> Reply | None:
    if not message.heard or robot.profile not in parts.catalog:
        return None
    target = parts.target(robot)
    meanings: dict[object, Guess] = {}
    for guess in run_short_work(lambda: guesses(message.text, target.profile)):
        if any(one.cost < guess.cost for one in meanings.values()):
            break
        if meaning := meaning_of(parts, guess.text, target):
            meanings.setdefault(meaning, guess)
    found = list(meanings.values())
    if len(found) == 1 and found[0].is_sure:
        meant = replace(message, text=found[0].text)
        answerers = (answer_order, answer_voice, answer_device_question, answer_about)
        return next(filter(None, (one(parts, meant, robot) for one in answerers)), None)
    if not found or message.role == "pupil":
        return None
    offers = tuple(one.text for one in found[:_MOST_OFFERED])
    quoted = [message.choose(f'"{one}"', f"“{one}”") for one in offers]
    meant_words = listed(message, quoted, ("or", "还是"))
    said = message.choose(
        f"Did you mean {meant_words}?", f"你是说{meant_words}{'吗' * (len(offers) == 1)}？"
    )
    return Reply(said, "unclear", asks=True, offers=offers)


def meaning_of(parts: Parts, text: str, target: Target) -> object:
    """Equal for texts that the robot would act on in the same way. None if it would not act."""
    order = order_in(parts, text, target)
    if isinstance(order, Plan):
        return str((order.action_sequence, order.routine))
    if order:
        return order.story_id if isinstance(order, SavedStory) else order.job.text
    if wish := voice_request(text):
        return wish
    if (topic := topic_of(text)) in ("time", "date"):
        return topic
    question = device_question(text)
    return tuple((question and asked_about(question, target.profile)) or ()) or None
