"""A profile's skills and sensors, which commands and routines use."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict


class Skill(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    name_zh: str


class Sensor(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    name_zh: str
    unit: str
