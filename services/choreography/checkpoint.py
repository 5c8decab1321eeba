"""What a successor needs, besides the request, to go on with a story. It holds no text."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

from pydantic import ConfigDict

from services.choreography.segments import DraftSegment
from services.choreography.story import Story
from services.model.coded import DEGRADED, Code, Coded, CodeParams, Said


@dataclass(frozen=True)
class DirectorState:
    """How far a story has been directed."""

    index: int = 0  # of the draft segment that is in hand
    start: int = 0  # the position up to which the text is done
    segments: int = 0  # how many have been released
    actions: tuple[int, ...] = ()  # all that were planned
    position: int = 0  # the robot's place on the stage
    seconds: float = 0.0  # when the last move ends
    voice_seconds: float = 0.0  # when the last words end


class Checkpoint(Coded):
    """Stored with each release. The field names are those of format 1."""

    model_config = ConfigDict(frozen=True)
    message_fields: ClassVar[Any] = DEGRADED

    format_version: Literal[1, 2] = 2
    scenes: tuple[DraftSegment, ...]  # the story's draft segments
    progress: DirectorState
    degraded_cause: Said | None  # the first so far
    degraded_code: Code = None
    degraded_params: CodeParams = None


def load_checkpoint(stored: str, story: Story) -> Checkpoint:
    """Format 1 counted in the text as submitted, markup and all, and never cut a segment."""
    saved = Checkpoint.model_validate_json(stored)
    if saved.format_version == 2:
        return saved
    drafts = tuple(draft._replace(end=_position(draft.end, story)) for draft in saved.scenes)
    index = saved.progress.index
    state = replace(saved.progress, start=drafts[index - 1].end if index else 0, segments=index)
    return Checkpoint(scenes=drafts, progress=state, degraded_cause=saved.degraded_cause)


def _position(offset: int, story: Story) -> int:
    """The end of the clause that holds the code point before `offset`."""
    ends = story.clause_ends or [0]
    found = bisect_left(ends, offset, key=lambda end: story.script.span(end, end)[0])
    return ends[min(found, len(ends) - 1)]
