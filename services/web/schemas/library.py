"""Saving, listing and performing the library's stories."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, Field

from services.model import Seconds
from services.model.stories import Origin, StoryContent, StorySummary, Title
from services.web.schemas.commands import Receipt
from services.web.schemas.fields import Id, PageSize

_SEEN = "The version that you have seen. If the story has a newer one, nothing is done."


class StoriesQuery(BaseModel):
    """Which stories to list."""

    q: str = Field("", max_length=200, description="Words to find in a title, author or text.")
    origin: Origin | None = Field(None, description="`pupil` lists what was handed in.")
    after: int = Field(0, ge=0, le=10**6, description="The previous page's `next`.")
    limit: PageSize = 50


class FindQuery(BaseModel):
    """Which story is meant."""

    title: str = Field("", max_length=200, description="Its id, its title, or words of its title.")


class StoriesPage(BaseModel):
    """One page of the library."""

    stories: list[StorySummary] = Field(description="The latest saved first; the shipped last.")
    total: int = Field(description="How many there are on all pages.")
    next: int | None = Field(description="Send it as `after` for the next page; null on the last.")


class ReplacementBody(StoryContent):
    """A story's whole new content."""

    version: int = Field(ge=1, description=_SEEN)


class VersionQuery(BaseModel):
    """Which version of a story is meant."""

    version: int | None = Field(None, ge=1, le=10**9, description=_SEEN)


class CopyBody(BaseModel):
    """What to call a copy."""

    title: Title = Field("", description="By default the story's own, with a number.")


class PerformBody(BaseModel):
    """Where and how a story is performed. The story's own settings hold."""

    robot_id: Id | None = Field(
        None, description="By default the story's cast, or DEFAULT_CLIENT_ID."
    )
    version: int | None = Field(None, ge=1, description=_SEEN)
    queue: Literal["append", "replace"] = Field(
        "append", description="`replace` first cancels the robot's other commands."
    )
    ttl_seconds: Seconds | None = Field(
        None, description="How long it may wait for the robot; by default COMMAND_TTL_SECONDS."
    )


class StoryReceipt(Receipt):
    """The answer to performing a story."""

    robot_id: str = Field(description="The robot whose queue it has joined.")
    story_id: str = Field(description="The story's id.")
