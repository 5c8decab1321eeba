"""Who may answer a message, in the order in which they are asked."""

from __future__ import annotations

from functools import partial

from services.usecases.memory.memories import Memories
from services.usecases.talk.about import acknowledge, answer_about, answer_courtesy
from services.usecases.talk.asides import answer_without_asides
from services.usecases.talk.devices import answer_device_question
from services.usecases.talk.misheard import answer_misheard
from services.usecases.talk.model import answer_new_story, answer_with_model, keep_turn
from services.usecases.talk.offers import Offers
from services.usecases.talk.orders import answer_order, refuse_order
from services.usecases.talk.parts import Parts
from services.usecases.talk.private_matters import PrivateMatters
from services.usecases.talk.remembering import Remembering
from services.usecases.talk.stories import answer_story, no_such_story
from services.usecases.talk.talk import Answerer, Observer, Talk
from services.usecases.talk.timers import answer_timers
from services.usecases.talk.voice import answer_voice


def build_talk(parts: Parts) -> Talk:
    requests: list[Answerer] = [
        partial(answer_order, parts),
        partial(answer_voice, parts),
        partial(answer_device_question, parts),
        partial(answer_story, parts),
    ]
    offers = Offers(parts.store, requests)
    private = PrivateMatters(parts)
    remembering = Remembering(Memories(parts.store), lambda rest, robot: talk.answer(rest, robot))
    answerers: list[Answerer] = [
        private,
        offers.answer,
        partial(answer_new_story, parts),
        partial(answer_timers, parts),
        remembering.with_preferences(requests),
        remembering,
        partial(answer_about, parts),
        partial(answer_without_asides, [*requests, partial(answer_about, parts), answer_courtesy]),
        partial(answer_misheard, parts),
        partial(refuse_order, parts),
        private.instead_of_password,
        answer_courtesy,
        partial(answer_with_model, parts),
        partial(no_such_story, parts),
        acknowledge,
    ]
    observers: list[Observer] = [offers.note, partial(keep_turn, parts)]
    talk: Talk = Talk(answerers, observers)
    return talk
