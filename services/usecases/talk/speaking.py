"""Has the robot say a reply, with a gesture if it has nothing else to do."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlencode

from services.conversation.gestures import action_for
from services.conversation.reply import Gesture, Reply, Utterance
from services.delivery.commands import QueueOptions
from services.delivery.content import content_of
from services.delivery.records import Robot
from services.delivery.remarks import send_remark
from services.model import Refusal
from services.model.speaking import USUAL_VOLUME
from services.orders.explicit import plan_sequence
from services.usecases.talk.parts import Parts

_RECORDING_SECONDS = 0.25  # enough to store the words, from which a fetch makes the sound
_GESTURE_TTL_SECONDS = 5  # Later, it would no longer go with the words.


class Speech(NamedTuple):
    """How a reply is said."""

    spoken: bool = False  # the robot says it through its own speaker
    audio: str | None = None  # its sound, in the robot's volume and speed
    seconds: float = 0.0


def say(parts: Parts, message: Utterance, reply: Reply, *, by_robot: bool) -> Speech:
    """The voice makes the sound meanwhile, and whoever fetches it waits for that."""
    if not reply.aloud or (reply.private and not reply.speakable):
        return Speech()
    with suppress(Refusal):  # What the message asked for is done, which the person must learn.
        robot = parts.store.robots.get(message.robot_id)
        recording = parts.recorder.record(
            reply.text,
            deadline=time.monotonic() + _RECORDING_SECONDS,
            story_id=f"reply {time.monotonic()}",
        )
        seconds, spoken = round(recording.timing.seconds / robot.speech_speed, 3), False
        audio = recording.audio and recording.audio + _manner(robot)
        if by_robot and message.role == "teacher":
            since = message.received_at or time.monotonic()
            is_aloud = send_remark(parts.store, robot.id, reply.text, audio, seconds, since)
            spoken = is_aloud and audio is not None
            if reply.gesture and _may_gesture(robot):
                _gesture(parts, message, robot, reply.gesture)
        return Speech(spoken, audio, seconds)
    return Speech()


def _may_gesture(robot: Robot) -> bool:
    """Classic firmware could not break a gesture off, and the released agent speaks no words."""
    return robot.online and "say" in ((robot.announced and robot.announced.kinds) or ())


def _gesture(parts: Parts, message: Utterance, robot: Robot, gesture: Gesture) -> None:
    with suppress(Refusal):  # Its limits rule the gesture out, or it has just been stopped.
        target = parts.target(robot)
        if action := action_for(gesture, target.profile, target.limits):
            plan = plan_sequence([action.id], target.profile, target.limits, catalog=parts.catalog)
            options = QueueOptions(robot.id, _GESTURE_TTL_SECONDS, received_at=message.received_at)
            title = message.choose("A gesture with a reply", "回答时的动作")
            parts.store.commands.submit_if_idle(options, content_of(plan, target.profile), title)


def _manner(robot: Robot) -> str:
    if (robot.volume, robot.speech_speed) == (USUAL_VOLUME, 1):
        return ""
    return "?" + urlencode({"volume": robot.volume, "speed": robot.speech_speed})
