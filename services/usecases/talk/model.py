"""Leaves to a model what no rule has answered. Its words are said, and never read as an order."""

from __future__ import annotations

import logging
from contextlib import suppress
from dataclasses import replace

from providers.base import ConverseRequest, Turn
from providers.threadpool import run_in_thread
from services.conversation.drafts.layers import held_in
from services.conversation.memory.private_words import is_private
from services.conversation.new_story import asks_to_make_up_a_story
from services.conversation.outcomes import bad_end, has_started, why_waiting
from services.conversation.reply import Reply, Utterance
from services.conversation.story_requests import story_request
from services.conversation.wording import sentences
from services.delivery.outage import Outage
from services.delivery.records import Robot
from services.delivery.turns import Turns
from services.orders.advice import has_actions
from services.usecases.memory.memories import Memories
from services.usecases.talk.following import follow
from services.usecases.talk.parts import Parts

_log = logging.getLogger(__name__)

# From a reply such as "The light is on", a model would learn to claim deeds.
_KEPT_INTENTS = ("chat", "made_up_story", "time", "name")


def answer_new_story(parts: Parts, message: Utterance, robot: Robot) -> Reply | None:
    """Comes before the orders, since what a story is to be about may hold an order's words."""
    if not asks_to_make_up_a_story(message.text):
        return None
    if parts.text_planner.provider.converses:
        return _make_up_a_story(parts, message, robot)
    said = message.choose(
        'I cannot make up a story without a language model. Say "tell me a story" for one I know.',
        "没有语言模型，我编不了故事。说“讲个故事”，我就讲一个我会的。",
    )
    return Reply(said, "unanswered")


def answer_with_model(parts: Parts, message: Utterance, robot: Robot) -> Reply | None:
    if not parts.text_planner.provider.converses:
        return None
    if (wish := story_request(message.text)) and not wish.is_title:
        return _make_up_a_story(parts, message, robot)
    turns = tuple(Turn(*one) for one in _turns(parts, message).read())
    request = replace(_request(parts, message, robot), turns=turns)
    if message.role == "teacher":
        known = Memories(parts.store).known(robot.id)
        memories = tuple(known.relevant(message.text))
        request = replace(request, user_name=known.name or "", memories=memories)
    said = _ask(parts, request)
    return Reply(said, "chat", gesture="think") if said else _no_words(message, said)


def keep_turn(parts: Parts, message: Utterance, reply: Reply) -> None:
    if not parts.text_planner.provider.converses:
        return
    with suppress(Outage):  # The reply matters more than the next prompt.
        if reply.intent == "forget":  # An earlier reply may hold what is now forgotten.
            _turns(parts, message).clear()
        elif reply.intent in _KEPT_INTENTS and not is_private(message.text):
            _turns(parts, message).add(message.text, reply.text)


def _turns(parts: Parts, message: Utterance) -> Turns:
    return Turns(parts.store, message.robot_id, f"{message.role} {message.conversation}")


def _request(parts: Parts, message: Utterance, robot: Robot) -> ConverseRequest:
    return ConverseRequest(
        text=message.text,
        language=message.language,
        robot_name=robot.wake_name or "",
        deadline=parts.text_planner.deadline(),
        story_id=f"talk {robot.id}",
    )


def _ask(parts: Parts, request: ConverseRequest) -> str | None:
    """Empty if nothing of the answer may be said, and None if no answer came."""
    answer = parts.text_planner.provider.converse(request)
    if answer.failure:
        _log.warning("A model gave no reply. %s", answer.failure)
    if not (draft := answer.value):
        return None
    return run_in_thread(len(draft.text), lambda: held_in(draft, request))


def _no_words(message: Utterance, said: str | None) -> Reply:
    if said is None:
        text = message.choose(
            "My language model is not answering just now. I can still follow orders.",
            "我的语言模型现在没有回应，不过我仍然可以执行指令。",
        )
    else:
        text = message.choose(
            "I could not come up with anything good. Try asking in another way.",
            "我没想出合适的话来。换个说法再试试吧。",
        )
    return Reply(text, "unanswered")


def _make_up_a_story(parts: Parts, message: Utterance, robot: Robot) -> Reply:
    request = replace(_request(parts, message, robot), wants_story=True)
    story = _ask(parts, request)
    if story == "":  # Stories vary, so a second may be better. Both have one deadline.
        story = _ask(parts, request) or ""
    if not story:
        return _no_words(message, story)
    target = parts.target(robot).kept_to_stage()
    if message.role == "pupil" or not has_actions(target.profile):
        return Reply(story, "made_up_story")
    command_id = parts.submitter.text(target, parts.options(message), story, "story", narrate=True)
    command = follow(parts.store, robot, command_id, to_its_end=False)
    trouble = bad_end(message, command) or ""
    is_under_way = command.state == "done" or has_started(command, robot)
    if not (trouble or is_under_way or (robot.online and not robot.is_busy)):
        trouble = why_waiting(message, robot, parts.command_ttl_seconds)
    return Reply(sentences(message, trouble, story), "made_up_story", command_id, aloud=False)
