"""A robot model: its actions, and the facts that the choreography's rules need."""

from __future__ import annotations

import hashlib
from collections import Counter
from difflib import get_close_matches
from functools import cached_property
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictInt, field_validator, model_validator

from providers.base import ActionCard, ActionClass, Emotion
from providers.language.lexicon import concepts
from services.model import ROBOT_ID_PATTERN, RobotStep
from services.profiles.devices import Sensor, Skill

Words = tuple[Annotated[str, Field(pattern=r"\S")], ...]
DriverLine = Annotated[str, Field(pattern=r"^[^\r\n\x00]+$")]


class Action(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", serialize_by_alias=True)

    id: StrictInt = Field(ge=0, le=9999)
    name: str = Field(pattern=r"^[a-z][a-z0-9_]*$")
    name_zh: str = Field(min_length=1)
    action_class: ActionClass = Field(alias="class")
    seconds: float = Field(ge=0, le=3600, strict=True)
    estimated: bool = Field(False, description="Nobody has timed `seconds` on a robot.")
    moves: StrictInt = Field(0, description="Displacement: forward is positive.")
    steps: StrictInt = Field(2, ge=1, description="Footsteps in one move, for plain commands.")
    finale: bool = Field(False, description="Allowed in a story's last segment only.")
    meaning: str = ""
    meaning_zh: str = ""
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

    def card(self) -> ActionCard:
        return ActionCard(**{name: getattr(self, name) for name in ActionCard.__annotations__})

    def step(self, number: int, segment: int) -> RobotStep:
        return RobotStep(
            step=number,
            action=self.id,
            name=self.name,
            seconds=self.seconds,
            segment=segment,
            send=self.send or str(self.id),
            finish=self.finish,
        )


class Profile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format_version: Literal[1]
    name: str = Field(pattern=ROBOT_ID_PATTERN)
    title: str = ""
    title_zh: str = ""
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
    actions: tuple[Action, ...]
    skills: tuple[Skill, ...] = ()
    sensors: tuple[Sensor, ...] = ()

    @model_validator(mode="after")
    def _check_references(self) -> Profile:
        names = [action.name for action in self.actions] + [skill.name for skill in self.skills]
        for field, values in (
            ("actions.id", [action.id for action in self.actions]),
            ("actions.name and skills.name", names),
            ("sensors.name", [sensor.name for sensor in self.sensors]),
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
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()
