"""What a successor needs, besides the request, to go on with a story."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict

from services.choreography.director import DirectorState
from services.choreography.segments import DraftSegment


class Checkpoint(BaseModel):
    model_config = ConfigDict(frozen=True)

    format_version: Literal[1] = 1
    scenes: tuple[DraftSegment, ...]
    progress: DirectorState
    degraded_cause: str | None
