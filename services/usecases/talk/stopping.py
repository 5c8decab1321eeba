"""A message that is a cry to stop. Nothing that could refuse or delay it comes first."""

from __future__ import annotations

import re
from contextlib import suppress

from services.conversation.everyday import topic_of
from services.conversation.outcomes import halt_in_words
from services.conversation.phrases import bare
from services.conversation.reply import Reply, Utterance
from services.conversation.voice_requests import voice_request
from services.conversation.wording import sentences
from services.delivery.commands import QueueOptions
from services.delivery.stops import StoredStop
from services.model import Refusal
from services.orders.mentions import switches_in
from services.orders.stops import is_stop
from services.orders.targets import home_of
from services.usecases.stop import record_stop, stop_if_asked
from services.usecases.talk.following import START_SECONDS, watch_until
from services.usecases.talk.parts import Parts

# What a recogniser makes of 停 alone. Typed, they mean something else.
_SOUNDS_LIKE_STOP = frozenset("听挺亭婷廷庭厅")
_TO_FORGET = re.compile("stop remembering .|你?(?:别|不要)再?记住?..")
_LONGEST_READ = 200  # characters


def send_stop(parts: Parts, message: Utterance) -> StoredStop | None:
    """None unless the message is a stop, or opens with one."""
    return stop_if_asked(
        parts.store, message.robot_id, _cry_in(message), "auto", message.idempotency_key
    )


def is_only_a_stop(message: Utterance, stop: StoredStop) -> bool:
    """Some cries, such as "cancel the timer" and "stop talking so fast", ask for more."""
    text = message.text
    topic = topic_of(text)
    is_an_answer = topic == "no" and not stop.cancelled
    is_about_voice = " so " in bare(text) and voice_request(text)
    asks_more = topic in ("cancel_timer", "cancel_timers") or _TO_FORGET.match(bare(text))
    return is_stop(_cry_in(message)) and not (asks_more or is_an_answer or is_about_voice)


def _cry_in(message: Utterance) -> str:
    said = bare(message.text) if message.heard else ""
    return "停" if said and _SOUNDS_LIKE_STOP.issuperset(said) else message.text


def stop_reply(parts: Parts, message: Utterance, stop: StoredStop) -> Reply:
    """The history gets none of the person's words, which no rule has searched for a secret."""
    store, robot_id = parts.store, message.robot_id
    options = QueueOptions(robot_id, 1, idempotency_key=message.idempotency_key)
    command_id, _ = record_stop(store, parts.catalog, options, message.choose("Stop", "停"))
    halt, advice, timers = stop.halt, "", ""
    with suppress(Refusal):  # The stop is stored, which the person must learn.
        if halt and halt.state == "sent":
            halt = watch_until(
                store,
                robot_id,
                lambda: store.robots.get(robot_id).halt,
                lambda now: not now or now.state != "sent",
                START_SECONDS,
            )
        profile = parts.catalog.get(store.robots.get(robot_id).profile)
        if switches_in(message.text[:_LONGEST_READ], home_of(profile)):
            advice = message.choose(
                'To switch a device off, say "turn off" and its name.',
                "要关掉设备，请说“关掉”和它的名字。",
            )
        timers = _timers_left(parts, message)
    said = sentences(message, halt_in_words(message, halt, stop.cancelled), advice, timers)
    return Reply(said, "stop", command_id, aloud=False, halt=halt)


def _timers_left(parts: Parts, message: Utterance) -> str:
    """A stop cancels no timer, though "never mind" may have been meant for one."""
    schedules = parts.scheduling.keeper.all(message.robot_id) if message.role == "teacher" else []
    if not any(one.state == "active" and not one.cron for one in schedules):
        return ""
    return message.choose(
        'A timer is still set. To end it, say "cancel the timer".',
        "定时还在。要取消它，请说“取消定时”。",
    )
