"""Listing, changing and exporting a robot's memories."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from services.delivery.records import Time
from services.model.memories import MAX_MEMORY_CHARACTERS, PrivateKind
from services.web.schemas.fields import Id

_Password = Annotated[str, Field(min_length=1, max_length=200)]
_Words = Annotated[
    str, Field(max_length=MAX_MEMORY_CHARACTERS, description="The fact, as you would say it.")
]


class MemoriesQuery(BaseModel):
    """Whose memories."""

    robot_id: Id = Field(description="The robot that keeps them.")


class OpenMemory(BaseModel):
    """A lasting fact that a robot's owner has told it."""

    id: str = Field(description="Names the memory.")
    text: str = Field(description="The fact, in the owner's words.")
    topic: str = Field(description="What it is about. A newer fact of this topic replaces it.")
    kept_at: Time = Field(description="When it was said or last edited.")


class PrivateMemory(BaseModel):
    """A fact that is stored encrypted."""

    id: str = Field(description="Names the memory.")
    text: str = Field(description="The fact, in the owner's words.")
    kind: PrivateKind = Field(description="A question opens only the kind that it asks for.")
    kept_at: Time = Field(description="When it was said or last edited.")


class MemoriesReply(BaseModel):
    """What a robot remembers, without what is private."""

    memories: list[OpenMemory] = Field(description="Newest first.")
    has_password: bool = Field(description="Without one, no private fact is kept.")
    private_count: int = Field(description="How many private memories there are.")


class PrivateMemoriesReply(BaseModel):
    """What the password opens."""

    private: list[PrivateMemory] = Field(description="Newest first.")


class MemoriesExport(BaseModel):
    """A robot's memories as a file. Nothing in it is encrypted."""

    format: Literal["storymotion-memories"] = Field(
        "storymotion-memories", description="What the file is."
    )
    format_version: Literal[1] = Field(1, description="The version of its layout.")
    robot_id: str = Field(description="The robot that keeps them.")
    memories: list[OpenMemory] = Field(description="Newest first.")
    private: list[PrivateMemory] | None = Field(description="Null without the password.")


class MemoryEdit(BaseModel):
    """New words for a memory."""

    text: _Words


class PasswordBody(BaseModel):
    """The password of a robot's private memories."""

    password: _Password = Field(description="Case, spaces and punctuation do not count.")


class PrivateMemoryEdit(PasswordBody):
    """New words for a private memory."""

    text: _Words


class NewPasswordBody(BaseModel):
    """A first password, or another."""

    password: _Password = Field(description="It holds at least six digits in a row.")
    old_password: _Password | None = Field(None, description="Needed once one is set.")
