"""A robot model: its actions, and the facts that the choreography's rules need."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable
from difflib import get_close_matches
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    StrictInt,
    field_validator,
    model_validator,
)

from providers.base import ActionCard, ActionClass, Emotion
from providers.language.lexicon import concepts
from services.model import ROBOT_ID_PATTERN, RobotStep
from services.profiles.addresses import Addressed
from services.profiles.devices import Room, Sensor, Skill
from services.profiles.dialect import Dialect
from services.profiles.parameters import DriverLine

Words = tuple[Annotated[str, Field(pattern=r"\S")], ...]

# The rest of a profile that has no actions. An agent sends a blank line nowhere.
_IDLE = {"id": 0, "name": "idle", "name_zh": "待机", "class": "rest", "seconds": 0, "send": " "}


class Action(Addressed):
    """One movement that a robot can make, and the words that call for it."""

    model_config = ConfigDict(frozen=True, extra="forbid", serialize_by_alias=True)

    id: StrictInt = Field(ge=0, le=9999, description="The number that a classic robot receives.")
    name: str = Field(pattern=r"^[a-z][a-z0-9_]*$", description="Its English name, in snake_case.")
    name_zh: str = Field(min_length=1, description="Its Chinese name.")
    action_class: ActionClass = Field(alias="class", description="Its kind, for the rules.")
    seconds: float = Field(ge=0, le=3600, strict=True, description="How long it takes.")
    estimated: bool = Field(False, description="Nobody has timed `seconds` on a robot.")
    moves: StrictInt = Field(0, description="Displacement: forward is positive.")
    steps: StrictInt = Field(2, ge=1, description="Footsteps in one move, for plain commands.")
    finale: bool = Field(False, description="Allowed in a story's last segment only.")
    meaning: str = Field("", description="What it expresses, for a language model.")
    meaning_zh: str = Field("", description="The meaning in Chinese.")
    concepts: Words = Field((), description="Entries of the shipped lexicon that it expresses.")
    cues: Words = Field((), description="Further words that call for it in a story.")
    examples: Words = Field((), description="Sentences that it fits.")
    emotions: tuple[Emotion, ...] = Field((), description="Feelings that it can show.")
    orders: Words = Field((), description="Further ways to ask for it in a plain command.")
    send: DriverLine | None = Field(None, description="What the driver writes; else the id.")
    finish: DriverLine | None = Field(None, description="Written after `seconds`, to end a gait.")

    @field_validator("concepts")
    @classmethod
    def _check_concepts(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            if name not in concepts():
                likely = get_close_matches(name, concepts(), n=1)
                advice = f"did you mean {likely[0]!r}?" if likely else "put other words in `cues`"
                raise ValueError(f"there is no concept {name!r}; {advice}")
        return names

    @model_validator(mode="after")
    def _check_message(self) -> Action:
        self.check_message(self.send or "{}")
        self.check_message(self.finish or "{}")
        return self

    @property
    def line(self) -> str:
        """What the driver writes."""
        return self.send or ("{}" if self.tool else str(self.id))

    def card(self) -> ActionCard:
        return ActionCard(**{name: getattr(self, name) for name in ActionCard.__annotations__})

    def step(self, number: int, segment: int) -> RobotStep:
        return RobotStep(
            step=number,
            action=self.id,
            name=self.name,
            seconds=self.seconds,
            segment=segment,
            send=self.line,
            finish=self.finish,
            binding=self.binding(),
        )


class Profile(BaseModel):
    """A robot model: what it can do, and the rules for putting its actions in order."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format_version: Literal[1] = Field(description="The version of the file format.")
    name: str = Field(pattern=ROBOT_ID_PATTERN, description="What requests and agents call it.")
    title: str = Field("", description="Its name in the console.")
    title_zh: str = Field("", description="The title in Chinese.")
    figure: str = Field("generic", description="The figure that the console draws.")
    stage: Annotated[StrictInt, Field(ge=0)] | None = Field(
        None, description="How many moves from its start the robot may go."
    )
    forbidden_neighbours: tuple[tuple[StrictInt, StrictInt], ...] = Field(
        (), description="Pairs of ids: the second may not directly follow the first."
    )
    bridges: tuple[StrictInt, ...] = Field(
        (), description="Actions that the director may put between others, best first."
    )
    actions: tuple[Action, ...] = Field(description="Its movements; exactly one is the rest.")
    skills: tuple[Skill, ...] = Field((), description="What it can switch or set.")
    sensors: tuple[Sensor, ...] = Field((), description="What it can measure.")
    rooms: tuple[Room, ...] = Field((), description="The places where its devices are.")
    disabled: tuple[str, ...] = Field(
        (), description="The skills and sensors that are left out, because `enabled` is false."
    )
    serial: Dialect | None = Field(None, description="What its serial board says and expects.")

    _disabled_devices: tuple[Skill | Sensor, ...] = PrivateAttr(())

    @model_validator(mode="wrap")
    @classmethod
    def _keep_disabled(cls, document: Any, handler: Callable[[Any], Profile]) -> Profile:
        profile = handler(document)
        if isinstance(document, dict):
            profile._disabled_devices = tuple(
                model.model_validate(one)
                for key, model in (("skills", Skill), ("sensors", Sensor))
                for one in document.get(key, ())
                if isinstance(one, dict) and one.get("enabled") is False
            )
        return profile

    @property
    def disabled_devices(self) -> tuple[Skill | Sensor, ...]:
        """Only so that an order which names one is refused with the cause."""
        return self._disabled_devices

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, document: Any) -> Any:
        if not isinstance(document, dict):
            return document
        lists = [document.get("skills"), document.get("sensors")]
        devices = [one for each in lists if isinstance(each, list) for one in each]
        off = [
            one.get("name")
            for one in devices
            if isinstance(one, dict) and one.get("enabled") is False
        ]
        if devices and not document.get("actions"):
            document = document | {"actions": [_IDLE]}
        return document | {"disabled": off} if off else document

    @field_validator("skills", "sensors")
    @classmethod
    def _leave_out_disabled(cls, devices: tuple[Skill | Sensor, ...]) -> tuple[Skill | Sensor, ...]:
        """Here, so that no grammar, prompt or check can forget to."""
        return tuple(device for device in devices if device.enabled)

    @model_validator(mode="after")
    def _check_devices(self) -> Profile:
        rooms = [room.name for room in self.rooms]
        devices = (*self.skills, *self.sensors)
        names = {device.name for device in devices}.union(self.disabled)
        for device in devices:
            if device.room and device.room not in rooms:
                raise ValueError(f"{device.name}: room: no [[rooms]] is named {device.room!r}")
            if device.part_of and device.part_of not in names:
                raise ValueError(f"{device.name}: part_of: there is no {device.part_of!r}")
        return self

    @model_validator(mode="after")
    def _check_references(self) -> Profile:
        names = [action.name for action in self.actions] + [skill.name for skill in self.skills]
        for field, values in (
            ("actions.id", [action.id for action in self.actions]),
            ("actions.name and skills.name", names),
            ("sensors.name", [sensor.name for sensor in self.sensors]),
            ("rooms.name", [room.name for room in self.rooms]),
        ):
            if repeated := [value for value, count in Counter(values).items() if count > 1]:
                raise ValueError(f"{field}: {repeated[0]} appears twice")
        if sum(action.action_class == "rest" for action in self.actions) != 1:
            raise ValueError('actions.class: exactly one action must be "rest"')
        if self.rest.moves:
            raise ValueError("actions.moves: the rest action may not move the robot")
        neighbours = [one for pair in self.forbidden_neighbours for one in pair]
        for field, ids in (("forbidden_neighbours", neighbours), ("bridges", list(self.bridges))):
            for one in ids:
                if one not in self.by_id or one == self.rest.id:
                    raise ValueError(f"{field}: {one} must be the id of an action other than rest")
        return self

    @cached_property
    def by_id(self) -> dict[int, Action]:
        return {action.id: action for action in self.actions}

    @cached_property
    def rest(self) -> Action:
        return next(action for action in self.actions if action.action_class == "rest")

    @cached_property
    def watched_topics(self) -> list[str]:
        """The MQTT topics on which its devices report."""
        topics = [one.state_topic for one in self.skills] + [one.topic for one in self.sensors]
        for one in (*self.actions, *self.skills, *self.sensors):
            topics += [sign.topic for sign in one.availability]
        return sorted({topic for topic in topics if topic and "{" not in topic})

    @cached_property
    def digest(self) -> str:
        """Changes with anything that can change a plan, which the serial table cannot."""
        return hashlib.sha256(self.model_dump_json(exclude={"serial"}).encode()).hexdigest()
