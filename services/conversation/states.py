"""What is known of a device's state, in words that claim no more than that."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from services.conversation.phrases import bare, either
from services.conversation.reply import Utterance
from services.conversation.wording import name_of, setting_in_words, span_in_words, the
from services.delivery.records import Reading
from services.orders.targets import Target
from services.profiles import Profile
from services.profiles.devices import Parameter, Sensor, Skill

_ASKS_HOW_IT_FEELS = either(r"\b(?:hot|cold|warm|cool|chilly|freezing)\b", "[热冷暖凉]")
# Up to so many degrees Celsius.
_FEELS = (
    (12, "cold", "挺冷的"),
    (18, "cool", "有点凉"),
    (26, "comfortable", "不冷也不热"),
    (30, "warm", "有点热"),
    (50, "hot", "挺热的"),
)


class Setting(Protocol):
    """What a robot last did with a skill."""

    @property
    def arguments(self) -> Mapping[str, Any]: ...
    @property
    def state(self) -> str: ...
    @property
    def age_seconds(self) -> float: ...


class StateSensor(NamedTuple):
    """A skill's state topic, to be read like a sensor."""

    sensor: Sensor
    skill: Skill
    parameter: Parameter

    def in_words(self, message: Utterance, profile: Profile, reading: float) -> str:
        parameter = self.parameter
        value: object = reading / parameter.scale
        if parameter.type == "boolean":
            value = bool(reading)
        elif parameter.choices:
            value = dict(enumerate(parameter.choices)).get(int(reading), str(reading))
        name, state = setting_in_words(message, profile, self.skill, {parameter.name: value})
        return message.choose(f"{the(name)} {state}.", f"{name}{_lasting(state)}。")


def state_sensor(skill: Skill, target: Target) -> StateSensor | None:
    """None for a device that does not report its one value."""
    parameter = target.parameter
    is_plain = parameter and not target.fixed and skill.state in (None, f"{{{parameter.name}}}")
    if not (parameter and is_plain and skill.state_topic and "{" not in skill.state_topic):
        return None
    states: Iterable[bool | str] = parameter.choices or (False, True) * (not parameter.numeric)
    sensor = Sensor(
        name=skill.name,
        name_zh=skill.name_zh,
        topic=skill.state_topic,
        field=skill.state_field,
        values={parameter.written(one, reported=True): at for at, one in enumerate(states)},
        availability=skill.availability,
        timeout_seconds=skill.timeout_seconds,
    )
    return StateSensor(sensor, skill, parameter)


def new_setting(message: Utterance, profile: Profile, skill: Skill, known: Setting) -> str:
    """Only a device that confirms its state is said to be in it."""
    name, state = setting_in_words(message, profile, skill, known.arguments)
    if known.state in ("unknown", "unsafe"):
        return _unknown(message, name)
    if not state:
        return message.choose(f"I have run {name}.", f"已执行{name}。")
    if known.state == "confirmed":
        return message.choose(f"{the(name)} {state}.", f"{name}已经{state}了。")
    if known.state == "restored":
        return message.choose(
            f"To be safe, I have {_did(name, state)}.", f"为了安全，我把{name}{state}了。"
        )
    if skill.topic:  # A broker takes a message whether or not any device is there.
        return message.choose(
            f"The order is sent to have the {name} {state}, but it does not report back.",
            f"已经发出指令把{name}{state}了，但它不会回报状态。",
        )
    return message.choose(f"I have {_did(name, state)}.", f"我把{name}{state}了。")


def last_setting(
    message: Utterance, profile: Profile, skill: Skill, target: Target, known: Setting | None
) -> str:
    if not known or not target.fixed.items() <= known.arguments.items():
        name = name_of(message, profile, skill, *target.fixed.values())
        return message.choose(
            f"I cannot tell about the {name}: it does not report its state, and I have not set it.",
            f"我不知道：{name}不会回报状态，我也还没有设置过它。",
        )
    name, state = setting_in_words(message, profile, skill, known.arguments)
    if known.state in ("unknown", "unsafe"):
        return _unknown(message, name)
    span = span_in_words(message, known.age_seconds)
    return message.choose(
        f"I {_did(name, state)} {span} ago. It does not report its state, so I cannot check.",
        f"我在 {span}前把{name}{state}了。它不会回报状态，所以我没法确认。",
    )


def last_reading(message: Utterance, reading: str, age_seconds: float) -> str:
    span = span_in_words(message, age_seconds)
    then = (
        reading.replace("The ", "the ", 1).replace(" is ", " was ", 1).replace(" are ", " were ", 1)
    )
    return message.choose(f"{span} ago, {then}", f"{span}前，{reading}")


def feel_of(message: Utterance, readings: Sequence[Reading]) -> str:
    """For "is it hot?", which a number alone does not answer."""
    if len(readings) != 1 or not _ASKS_HOW_IT_FEELS.search(bare(message.text)):
        return ""
    value, unit = readings[0].value, readings[0].unit
    celsius = {"°C": value, "°F": (value - 32) / 1.8}.get(unit)
    feels = [one for one in _FEELS if celsius is not None and celsius < one[0]]
    return message.choose(f"That is {feels[0][1]}.", f"{feels[0][2]}。") if feels else ""


def _did(name: str, state: str) -> str:
    if state in ("on", "off"):
        return f"turned the {name} {state}"
    if state in ("open", "closed"):
        return f"{'opened' if state == 'open' else state} the {name}"
    return f"set the {name} {state.removeprefix('set ')}"


def _lasting(state: str) -> str:
    return f"{state}着" if state in ("开", "关") else state.strip()


def _unknown(message: Utterance, name: str) -> str:
    return message.choose(
        f"I do not know what state the {name} is in.", f"我不确定{name}现在是什么状态。"
    )
