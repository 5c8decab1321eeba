"""Plans, readings, settings and times, in words that can be said aloud."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

from services.conversation.reply import Utterance
from services.model import Plan
from services.model.steps import Step, plain, spoken
from services.orders.targets import home_of
from services.orders.time_words import WEEKDAYS, WEEKDAYS_ZH
from services.profiles import Profile
from services.profiles.check import sensor_named
from services.profiles.devices import Sensor, Skill

_MOST_STEPS = 4
_UNITS_ZH = {"°C": "度", "V": "伏", "W": "瓦", "A": "安"}
_SPANS = (
    (86_400, "day", "天"),
    (3_600, "hour", "小时"),
    (60, "minute", "分钟"),
    (1, "second", "秒"),
)
_DAYS = {
    -1: ("Yesterday was", "昨天"),
    0: ("Today is", "今天"),
    1: ("Tomorrow is", "明天"),
    2: ("The day after tomorrow is", "后天"),
}
_DAY_PARTS_ZH = ((6, "凌晨"), (9, "早上"), (12, "上午"), (13, "中午"), (18, "下午"), (24, "晚上"))


def sentences(message: Utterance, *said: str) -> str:
    return message.choose(" ", "").join(filter(None, said))


def listed(message: Utterance, items: Sequence[str], last: tuple[str, str] = ("and", "和")) -> str:
    *others, final = items
    if not others:
        return final
    return message.choose(
        f"{', '.join(others)} {last[0]} {final}", f"{'、'.join(others)}{last[1]}{final}"
    )


def steps_in_words(message: Utterance, steps: Sequence[Step]) -> str:
    """Such as "wave twice, then nod". The blocks of a routine are only named."""
    runs = [(words, len(list(run))) for words, run in groupby(_step(message, one) for one in steps)]
    said = [
        message.choose(
            f"{words} {'twice' if times == 2 else f'{times} times'}", f"{words} {times} 次"
        )
        if times > 1
        else words
        for words, times in runs[:_MOST_STEPS]
    ]
    more = message.choose(", and more", "，等等") * (len(runs) > _MOST_STEPS)
    return message.choose(", then ", "，然后").join(said) + more


def plan_in_words(message: Utterance, plan: Plan) -> str:
    performance = plan.performance
    return (
        steps_in_words(message, performance.before_rest or performance.steps) if performance else ""
    )


def _step(message: Utterance, step: Step) -> str:
    inner = next(iter(step.blocks().values()), None)
    words = message.choose(*step.words())
    return (
        f"{words}{message.choose(', ', '，')}{steps_in_words(message, inner)}" if inner else words
    )


def name_of(message: Utterance, profile: Profile, device: Skill | Sensor, place: str = "") -> str:
    """`place` is the room that a tool was given. Many devices may share a Chinese name."""
    if message.language == "en":
        return f"{spoken(device.name)} in the {spoken(place)}" if place else spoken(device.name)
    is_shared = (
        sum(one.name_zh == device.name_zh for one in (*profile.skills, *profile.sensors)) > 1
    )
    room = place or (device.room if is_shared else None)
    room_zh = next((one.name_zh for one in profile.rooms if one.name == room), room)
    return f"{room_zh}的{device.name_zh}" if room else device.name_zh


def the(name: str) -> str:
    """The start of an English sentence about a device."""
    return f"The {name} {'are' if re.search('[^sua]s$', name) else 'is'}"


def amount(message: Utterance, value: float, unit: str) -> str:
    unit = message.choose(unit, _UNITS_ZH.get(unit, unit))
    return f"{plain(round(value, 2))}{' ' * (unit not in ('', '%'))}{unit}"


def reading_in_words(message: Utterance, profile: Profile, name: str, value: float) -> str:
    sensor = sensor_named(name, profile)
    name = name_of(message, profile, sensor)
    word = next((word.lower() for word, number in sensor.values.items() if number == value), None)
    if word and not sensor.unit:
        word_zh = {"on": "开着", "open": "开着", "off": "关着", "closed": "关着"}.get(word)
        return message.choose(f"{the(name)} {word}.", f"{name}{word_zh or f'的状态是 {word}'}。")
    said = amount(message, value, sensor.unit)
    return message.choose(f"{the(name)} {said}.", f"{name}是 {said}。")


def setting_in_words(
    message: Utterance, profile: Profile, skill: Skill, arguments: Mapping[str, Any]
) -> tuple[str, str]:
    """The device's name, and what it is: "on", "at 40%", 开着. That is empty for a button."""
    targets = [one for one in home_of(profile).targets if one.name == skill.name]
    target = next((one for one in targets if one.fixed.items() <= arguments.items()), None)
    if not (target and target.parameter):
        return name_of(message, profile, skill), ""
    name, value = (
        name_of(message, profile, skill, *target.fixed.values()),
        arguments[target.parameter.name],
    )
    if isinstance(value, bool):
        words = ("closed", "open") if target.kinds & {"cover", "valve"} else ("off", "on")
        return name, message.choose(words[value], ("关", "开")[value])
    if isinstance(value, str):
        others = target.parameter.choices.get(value, ())
        chinese = next((one for one in others if not one.isascii()), value)
        return name, message.choose(f"set to {spoken(value)}", f"设为 {chinese} ")
    said = amount(message, value, target.parameter.unit)
    return name, message.choose(f"set to {said}", f"设为 {said}")


def span_in_words(message: Utterance, seconds: float) -> str:
    size, unit, unit_zh = next((one for one in _SPANS if seconds >= one[0]), _SPANS[-1])
    count = max(1, round(seconds / size))
    return message.choose(f"{count} {unit}{'s' * (count != 1)}", f"{count} {unit_zh}")


def time_in_words(message: Utterance, now: datetime) -> str:
    hour = now.hour % 12 or 12
    part = next(word for end, word in _DAY_PARTS_ZH if now.hour < end)
    return message.choose(
        f"It is {hour}:{now.minute:02} {'AM' if now.hour < 12 else 'PM'}.",
        f"现在是{part} {hour} 点{f' {now.minute} 分' if now.minute else '整'}。",
    )


def date_in_words(message: Utterance, today: datetime, days_ahead: int) -> str:
    now, (which, which_zh) = today + timedelta(days_ahead), _DAYS[days_ahead]
    day, month = WEEKDAYS[now.weekday()].title(), f"{now:%B}"
    return message.choose(
        f"{which} {day}, {now.day} {month} {now.year}.",
        f"{which_zh}是 {now.year} 年 {now.month} 月 {now.day} "
        f"日，星期{WEEKDAYS_ZH[now.weekday()]}。",
    )
