"""What is stored with a goal, so that any planner can go on with it."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel

from services.model import Limits


class StoredGoal(BaseModel):
    """What was asked for."""

    format_version: Literal[1] = 1
    text: str
    profile: str
    limits: Limits
    seconds: float  # the most that it may take, from when the robot takes it
    skills: list[str]  # those of the profile that the robot has
    sensors: list[str]


class Turn(BaseModel):
    """The first step of one proposal."""

    order: str  # in the model's words
    step: int | None = None  # its number among the robot's steps, unless it was refused
    refusal: str = ""
    travels: bool = False  # it moves the robot from its place


class Checkpoint(BaseModel):
    """Where the planner is. The robot's results are in the timeline, and the steps in the plan."""

    format_version: Literal[1] = 1
    given: int  # how many steps the robot has been given
    readings: list[int]  # the numbers of those that took the latest readings
    rounds: int = 0  # how often a plan was asked for
    questions: int = 0  # the same, and the questions about a step's wording
    unanswered: int = 0  # the latest rounds that brought no usable reply
    plan: list[str] = []  # the latest proposal
    turns: list[Turn] = []
