"""The fixed limits of the product, and those that are set for a robot or a request."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_TEXT_CHARACTERS = 20_000
MAX_SEQUENCE_ACTIONS = 200
MAX_SEGMENTS = 24
MAX_CHARACTERS = 60  # in one story
MAX_NAME_CHARACTERS = 100
MAX_VOICE = 99
MAX_PLAN_SECONDS = 86_400
MAX_ROUTINE_STEPS = 1_000
MAX_TIMES = 10_000
SHORTEST_PERIOD = 0.1
ROBOT_ID_PATTERN = r"^[A-Za-z0-9_.-]{1,64}$"

Seconds = Annotated[float, Field(gt=0, le=MAX_PLAN_SECONDS, allow_inf_nan=False)]
# A number of moves, None for no limit, or "profile" for the profile's own stage.
Stage = Annotated[int, Field(ge=0, le=1000)] | Literal["profile"] | None


class Limits(BaseModel):
    """What was set for one robot or one request. Unset limits take their defaults in stories."""

    model_config = ConfigDict(frozen=True)

    max_seconds: Seconds | None = None  # the longest that a performance may take
    stage: Stage = "profile"  # how far the robot may go from its start
    return_to_start: bool = False  # whether a story ends with a walk back
    disabled_actions: tuple[int, ...] = ()  # the ids that this robot never performs
