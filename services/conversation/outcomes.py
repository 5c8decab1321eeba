"""Says what has really become of an order, a stop or a refusal."""

from __future__ import annotations

import math

from services.conversation.reply import Utterance
from services.conversation.wording import sentences, span_in_words
from services.delivery.halts import Halt
from services.delivery.records import Command, Robot
from services.model import Refusal

# The service's own words for these name routes and settings, which mean nothing to a child.
_REFUSALS = {
    "robot_stopped": (
        "I have been stopped, and do nothing until somebody presses Resume.",
        "我被急停了，要有人按“恢复”才能再动。",
    ),
    "queue_full": (
        'I have too much to do already. Wait, or say "stop".',
        "我要做的事太多了。请等一等，或者说“停”。",
    ),
    "command_cancelled": (
        "I was stopped meanwhile, so I have not done that.",
        "我刚才被叫停了，所以没有做。",
    ),
    "needs_agent": (
        "This robot's firmware can only perform a list of moves, so I cannot do that.",
        "这个机器人的固件只能做一串动作，所以我做不了。",
    ),
}
# These are too long to say, or are for somebody who types.
_NOT_SAID = (
    *("orders.can_do", "orders.can_read", "orders.needs_enabling", "orders.as_a_story"),
    *("orders.unknown_word", "orders.nearest_word", "orders.nearest_name"),
)
_ENDS = {
    "failed": ("That did not work.", "没有成功。"),
    "cancelled": ("That was cancelled before it was done.", "还没做完就被取消了。"),
    "expired": ("I did not start that in time.", "我没能及时开始。"),
    "unconfirmed": ("I do not know whether that was done.", "我不确定有没有做完。"),
}


def has_started(command: Command, robot: Robot) -> bool:
    """Classic firmware reports nothing before the end, and performs whatever it has taken."""
    progress = command.progress
    is_classic = robot.announced is not None and robot.announced.protocol == "classic"
    is_reported = bool(progress.current or progress.done or progress.cues)
    return command.state == "running" and (is_classic or is_reported)


def bad_end(message: Utterance, command: Command) -> str | None:
    if command.state not in _ENDS:
        return None
    cause = command.detail if command.state == "failed" else None
    return sentences(
        message,
        message.choose(*_ENDS[command.state]),
        message.choose(cause, cause.zh) if cause else "",
    )


def why_waiting(message: Utterance, robot: Robot, ttl_seconds: float) -> str:
    """For a command that has not started. `robot` is as it was before that was queued."""
    if not (robot.online or robot.running):
        span = span_in_words(message, ttl_seconds)
        return message.choose(
            "The robot is not connected, so nothing has happened yet. It will if the robot is "
            f"back within {span}.",
            f"机器人没有连上，所以还没有开始。它在 {span}内连上的话就会开始。",
        )
    if robot.is_busy:
        return message.choose(
            "I am busy, so that is queued until I have finished.",
            "我正忙着，已经排上队了，忙完就开始。",
        )
    return message.choose(
        "That is queued, but I have not started yet.", "已经排上队了，不过还没有开始。"
    )


def halt_in_words(message: Utterance, halt: Halt | None, cancelled: int) -> str:
    if halt is None or halt.state == "sent":
        return message.choose(
            "The stop is sent, but the robot has not confirmed it, and may still be moving.",
            "停止指令已发出，但机器人还没有确认，可能还在动。",
        )
    if halt.state == "finishing":
        left = math.ceil(halt.seconds_left or 0)
        return message.choose(
            "The stop is sent, but this robot cannot be interrupted. "
            + (f"It finishes within {left} s." if left else "It has not said that it is still."),
            "停止指令已发出，但这个机器人不能中途打断。"
            + (f"它最多再动 {left} 秒。" if left else "它还没有报告已经停下。"),
        )
    if halt.state == "confirmed":
        return message.choose("I have stopped.", "我停下了。")
    if cancelled:
        return message.choose(
            "I was not moving, and have cancelled what was waiting.",
            "我没有在动，排队的事都取消了。",
        )
    return message.choose("OK. I was not moving.", "好的，我没有在动。")


def refusal_in_words(message: Utterance, refusal: Refusal) -> str:
    if refusal.code in _REFUSALS:
        return message.choose(*_REFUSALS[refusal.code])
    cause = refusal.message.without(*_NOT_SAID)
    return message.choose(cause, cause.zh)
