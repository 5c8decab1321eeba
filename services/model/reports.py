"""What an agent tells of a routine besides its result: readings, devices, and where it is."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_READINGS = 5_000  # of one command; the latest are kept
MAX_DEVICES = 500  # of one robot

SkillState = Literal["sent", "confirmed", "unknown", "restored", "unsafe"]
_Name = Annotated[str, Field(max_length=200)]
_Arguments = Annotated[
    dict[_Name, bool | int | float | Annotated[str, Field(max_length=500)]], Field(max_length=50)
]
AgentTime = Annotated[int, Field(ge=0, le=10**13)]
_WHEN = "When, in milliseconds on the agent's own clock."


class _Reported(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class ReportedReading(_Reported):
    """One reading, as an agent sends it."""

    step: int = Field(1, ge=1, le=1_000_000, description="The step that took it.")
    number: int = Field(ge=1, le=10**9, description="Counts the command's readings, from 1.")
    sensor: _Name = Field(description="The sensor's name.")
    value: float = Field(description="What it read.")
    unit: _Name = Field("", description="The value's unit.")
    at: AgentTime | None = Field(None, description=_WHEN)


class ReportedSkill(_Reported):
    """What a command last did with a skill."""

    arguments: _Arguments = Field(description="The values that it was given.")
    state: SkillState = Field(description="How far those are known to hold.")
    at: AgentTime | None = Field(None, description=_WHEN)


class ReportedDevices(_Reported):
    """All that a command has set so far. A sensor's state is taken from `readings`."""

    skills: dict[_Name, ReportedSkill] = Field(
        {}, max_length=MAX_DEVICES, description="By the skill's name."
    )


class Setting(_Reported):
    """A skill with its values."""

    name: _Name = Field(description="The skill's name.")
    arguments: _Arguments = Field(description="A value for each parameter.")


class Place(_Reported):
    """A routine's first unfinished step."""

    node: str = Field(
        pattern=r"^body\.\d{1,4}(\.(body|then|else)\.\d{1,4}){0,8}$",
        description="Its path in the tree. One past the last step if none is left.",
    )
    passes: list[Annotated[int, Field(ge=0, le=10**9)]] = Field(
        [], max_length=8, description="For each loop around it, from the outside: passes finished."
    )
    held: list[Setting] = Field(
        [],
        max_length=MAX_DEVICES,
        description="What finished steps have left away from its safe value, the oldest first.",
    )
