"""The kinds of field that several bodies share."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from services.model import (
    MAX_SEQUENCE_ACTIONS,
    MAX_TEXT_CHARACTERS,
    ROBOT_ID_PATTERN,
)

Name = Annotated[str, Field(max_length=64)]
Id = Annotated[str, Field(pattern=ROBOT_ID_PATTERN)]
Text = Annotated[str, Field(description=f"At most {MAX_TEXT_CHARACTERS:,} characters.")]
Actions = Annotated[
    list[int | Name],
    Field(max_length=MAX_SEQUENCE_ACTIONS, description='Action ids; "3" is taken for 3.'),
]
PageSize = Annotated[int, Field(ge=1, le=200, description="The most to return.")]
STAGE_MEANING = (
    "How many moves the robot may go from its start. "
    "`profile` takes the profile's limit, and null lifts it."
)
