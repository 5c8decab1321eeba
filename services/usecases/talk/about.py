"""Answers questions about the time, and about the robot itself."""

from __future__ import annotations

from datetime import datetime

from services.conversation.everyday import ability_asked, days_ahead, topic_of
from services.conversation.reply import Gesture, Reply, Utterance
from services.conversation.wording import (
    date_in_words,
    listed,
    name_of,
    plan_in_words,
    sentences,
    time_in_words,
)
from services.delivery.records import Robot
from services.model import Plan
from services.model.steps import spoken
from services.orders.advice import has_actions
from services.usecases.talk.order_reader import order_in
from services.usecases.talk.parts import Parts
from services.usecases.target import Target

_MOST_NAMED = 5
_COURTESIES: dict[str, tuple[str, str, Gesture]] = {
    "hello": ("Hello!", "你好！", "greet"),
    "thanks": ("You are welcome.", "不客气。", "agree"),
    "goodbye": ("Goodbye!", "再见！", "greet"),
}


def answer_about(parts: Parts, message: Utterance, robot: Robot) -> Reply | None:
    topic = topic_of(message.text)
    if topic in ("time", "date"):
        now = datetime.now(parts.scheduling.maker.zone(message.timezone))
        if topic == "time":
            return Reply(time_in_words(message, now), "time")
        return Reply(date_in_words(message, now, days_ahead(message.text)), "time")
    if topic == "bare_timer":
        said = message.choose(
            "I have no alarm or reminder, so I have set none. I can carry out an order later: "
            'add "in five minutes" to it.',
            "我没有闹钟和提醒，所以没有设。不过我可以过一会儿再执行命令：在命令前面加上“五分钟后”就行。",
        )
        return Reply(said, "refused")
    if topic == "name":
        return Reply(_name(message, robot), "name", gesture="greet")
    if topic == "abilities":
        return Reply(_abilities(message, parts.target(robot)), "abilities")
    if topic == "doing":
        return Reply(_doing(message, robot), "status")
    if not (asked := ability_asked(message.text)) or robot.profile not in parts.catalog:
        return None
    plan = order_in(parts, asked, parts.target(robot))
    if not isinstance(plan, Plan) or plan.kind == "stop" or "了" in asked:
        return None
    what = plan_in_words(message, plan)
    said = message.choose(f"I can. Shall I {what}?", f"我会。要我{what}吗？")
    return Reply(said, "abilities", asks=True, offers=(asked,))


def answer_courtesy(message: Utterance, robot: Robot) -> Reply | None:
    if not (found := _COURTESIES.get(topic_of(message.text) or "")):
        return None
    return Reply(message.choose(*found[:2]), "chat", gesture=found[2])


def acknowledge(message: Utterance, robot: Robot) -> Reply | None:
    """A yes or a no that answers nothing, where there is no model to make sense of it."""
    is_answer = topic_of(message.text) in ("yes", "no")
    return Reply(message.choose("OK.", "好的。"), "chat") if is_answer else None


def _name(message: Utterance, robot: Robot) -> str:
    if name := robot.wake_name:
        return message.choose(f"My name is {name}. I am a robot.", f"我叫{name}，是一个机器人。")
    return message.choose(
        'I am a robot, and have not been given a name yet. You can call me "robot".',
        "我是一个机器人，还没有名字。你可以叫我“机器人”。",
    )


def _abilities(message: Utterance, target: Target) -> str:
    profile = target.profile
    actions = [
        message.choose(spoken(one.name), one.name_zh)
        for one in profile.actions
        if one is not profile.rest and one.id not in target.limits.disabled_actions
    ]
    kinds = (
        (actions, "My moves are {}.", "我会{}。"),
        (
            [name_of(message, profile, one) for one in profile.skills if not one.part_of],
            "I can control the {}.",
            "我能控制{}。",
        ),
        (
            [name_of(message, profile, one) for one in profile.sensors],
            "I can read the {}.",
            "我能读取{}。",
        ),
    )
    said = [
        message.choose(*forms).format(_some(message, names)) for names, *forms in kinds if names
    ]
    stories = message.choose("tell stories, ", "讲故事、") * has_actions(profile)
    rest = message.choose(
        f"I can {stories}do things later, tell the time and remember things.",
        f"我还能{stories}定时做事、报时和记事情。",
    )
    return sentences(message, *said, rest)


def _some(message: Utterance, names: list[str]) -> str:
    if len(names) <= _MOST_NAMED + 1:
        return listed(message, names)
    others = len(names) - _MOST_NAMED
    return listed(
        message, [*names[:_MOST_NAMED], message.choose(f"{others} more", f"另外 {others} 种")]
    )


def _doing(message: Utterance, robot: Robot) -> str:
    if robot.stopped:
        return message.choose("Nothing. I have been stopped.", "什么也没做，我被急停了。")
    if not robot.online:
        return message.choose("The robot is not connected.", "机器人没有连上。")
    if robot.is_busy:
        return message.choose(
            "I am still busy with what I was asked to do.", "我还在做刚才交给我的事。"
        )
    return message.choose("I have nothing to do, and am ready.", "我现在没事做，随时可以开始。")
