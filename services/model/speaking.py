"""A robot's name and its manner of speaking."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, StringConstraints

USUAL_VOLUME = 70  # the voice as it was recorded
SLOWEST, FASTEST = 0.5, 2.0

WakeName = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=40, pattern=r"^\w[\w .'’·-]*$")
]
Volume = Annotated[int, Field(ge=0, le=100)]
SpeechSpeed = Annotated[float, Field(ge=SLOWEST, le=FASTEST)]
