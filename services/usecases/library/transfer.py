"""The whole library as one file, and such a file added to a library."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Literal

import gevent
from pydantic import BaseModel, Field, model_validator

from services.delivery.digests import digest
from services.delivery.stories import library_full
from services.model import Message, Refusal
from services.model.stories import MAX_LIBRARY_FILE_BYTES, MAX_STORIES, STORY_FORMAT, SavedStory
from services.usecases.library.library import Library, check_text
from services.usecases.library.shipped import shipped_stories
from services.usecases.library.words import title_from

_FORMAT = "storymotion-library"


class LibraryFile(BaseModel):
    """A library as it is exported."""

    max_bytes: ClassVar[int] = MAX_LIBRARY_FILE_BYTES

    format: Literal["storymotion-library"] = Field(description="Says what the file is.")
    format_version: Literal[1] = Field(description="The version of that format.")
    stories: list[SavedStory] = Field(max_length=MAX_STORIES, description="All but the shipped.")

    @model_validator(mode="before")
    @classmethod
    def _name_the_cause(cls, sent: Any) -> Any:
        if not isinstance(sent, dict) or sent.get("format") != _FORMAT:
            raise ValueError(Message("library.not_a_library"))
        if isinstance(version := sent.get("format_version"), int) and version > STORY_FORMAT:
            raise ValueError(Message("library.newer_file", version=version))
        return sent


class Imported(BaseModel):
    """What an import did. It never changes or deletes a story."""

    added: int = Field(description="Stories that the library lacked.")
    copies: int = Field(description="Stories that it has in another version. Both are kept.")
    unchanged: int = Field(description="Stories that it has already.")


def export_library(library: Library) -> bytes:
    """One story on each line, so that two exports can be compared."""
    head = f'{{"format":"{_FORMAT}","format_version":{STORY_FORMAT},"stories":[\n'
    return head.encode() + b",\n".join(library.stories.as_json()) + b"\n]}\n"


def import_library(library: Library, stories: Sequence[SavedStory]) -> Imported:
    """Adds nothing if a story is faulty or they do not all fit, nor when it is repeated."""
    new: dict[str, SavedStory] = {}
    copies = size = 0
    for number, sent in enumerate(stories, 1):
        gevent.sleep(0)
        story = _checked(sent, number)
        there = _stored(library, new, story.story_id)
        if there and there.content() != story.content():
            token = digest(story.story_id + story.content().model_dump_json())[:16]
            story.story_id = f"story_{token}"
            there = _stored(library, new, story.story_id)
            copies += there is None
        if there is None:
            new[story.story_id] = story
            size += len(story.model_dump_json().encode())
    if not library.stories.has_room_for(len(new), size):
        raise library_full()
    for story in new.values():
        try:
            library.keep(story, seen=0)
        except Refusal as refusal:
            if refusal.code != "story_changed":  # Else the same file is being imported twice.
                raise
    return Imported(added=len(new) - copies, copies=copies, unchanged=len(stories) - len(new))


def _stored(library: Library, new: dict[str, SavedStory], story_id: str) -> SavedStory | None:
    return new.get(story_id) or shipped_stories().get(story_id) or library.stories.get(story_id)


def _checked(story: SavedStory, number: int) -> SavedStory:
    try:
        check_text(story.text)
    except Refusal as refusal:
        raise Refusal(
            refusal.code, Message("library.in_file", number=number, cause=refusal.message)
        ) from None
    origin = "teacher" if story.origin == "shipped" else story.origin
    title = story.title or title_from(story.text)
    return story.model_copy(update={"origin": origin, "title": title, "performed_at": None})
