"""The routes of the library."""

from __future__ import annotations

import time

from flask import Response

from services.delivery.commands import QueueOptions
from services.delivery.stories import story_changed
from services.model import ErrorCode
from services.model.stories import SavedStory, StoryContent
from services.usecases.library.transfer import Imported, LibraryFile, export_library, import_library
from services.web.context import admit, fleet, planning, user
from services.web.routing import Routes, idempotency_key
from services.web.schemas.library import (
    CopyBody,
    FindQuery,
    PerformBody,
    ReplacementBody,
    StoriesPage,
    StoriesQuery,
    StoryReceipt,
    VersionQuery,
)
from services.web.schemas.robots import Success
from services.web.schemas.shows import ShowReceipt
from services.web.views.refusals import QUEUEING, SEQUENCE, TEXT

routes = Routes("Library")

_STORIES = "/v1/stories"
_STORY = _STORIES + "/{story_id}"
_ONCE = (("Idempotency-Key", "Sent again, it gets the first answer and does nothing more."),)
_FINDING: tuple[ErrorCode, ...] = ("not_found", "teachers_only")
_CHANGING: tuple[ErrorCode, ...] = (*_FINDING, "story_changed", "story_is_shipped")
_SAVING: tuple[ErrorCode, ...] = ("library_full", "text_too_long", "rate_limited", "overloaded")


@routes.add("GET", _STORIES, who="pupil")
def list_stories(query: StoriesQuery) -> StoriesPage:
    """List or search the library. A pupil gets their own stories and the shipped ones.

    A search ignores case, accents, and whether Chinese is simplified or traditional.
    """
    found, end = fleet().library.search(user(), query.q, query.origin), query.after + query.limit
    return StoriesPage(
        stories=found[query.after : end], total=len(found), next=end if end < len(found) else None
    )


@routes.add(
    "POST", _STORIES, who="pupil", status=201, errors=(*_SAVING, "teachers_only"), headers=_ONCE
)
def save_story(body: StoryContent) -> SavedStory:
    """Save a new story. With a pupil's key, this hands it in."""
    admit()
    return fleet().library.add(user(), body, idempotency_key())


@routes.add("GET", _STORIES + "/find", who="pupil", errors=(*_FINDING, "ambiguous_story"))
def find_story(query: FindQuery) -> SavedStory:
    """The one story with this title, or else with these words in its title."""
    return fleet().library.find(query.title, user())


@routes.add("GET", _STORIES + "/export", media_type="application/json")
def export_stories() -> Response:
    """The whole library as one file, which an import takes as its body."""
    headers = {"Content-Disposition": 'attachment; filename="storymotion-library.json"'}
    return Response(export_library(fleet().library), mimetype="application/json", headers=headers)


@routes.add("POST", _STORIES + "/import", errors=_SAVING)
def import_stories(body: LibraryFile) -> Imported:
    """Add the stories of an exported file, of up to 40 MB. No story is changed or deleted."""
    admit()
    return import_library(fleet().library, body.stories)


@routes.add("GET", _STORY, who="pupil", errors=_FINDING)
def get_story(story_id: str) -> SavedStory:
    """One story, with its settings, plan and cast."""
    return fleet().library.get(user(), story_id)


@routes.add("PUT", _STORY, who="pupil", errors=(*_CHANGING, *_SAVING))
def replace_story(story_id: str, body: ReplacementBody) -> SavedStory:
    """Save over a story, unless someone else has since `version`."""
    admit()
    return fleet().library.replace(user(), story_id, body, body.version)


@routes.add("DELETE", _STORY, who="pupil", errors=_CHANGING)
def delete_story(story_id: str, query: VersionQuery) -> Success:
    """Delete a story."""
    fleet().library.delete(user(), story_id, query.version)
    return Success()


@routes.add(
    "POST", _STORY + "/copy", who="pupil", status=201, errors=(*_FINDING, *_SAVING), headers=_ONCE
)
def copy_story(story_id: str, body: CopyBody) -> SavedStory:
    """Save a copy of a story."""
    admit()
    return fleet().library.copy(user(), story_id, body.title, idempotency_key())


@routes.add(
    "POST",
    _STORY + "/perform",
    status=202,
    errors=(
        *(*TEXT, *SEQUENCE, *QUEUEING, "cast_unavailable", "unknown_character"),
        *("not_found", "story_changed", "invalid_plan", "needs_agent", "command_cancelled"),
    ),
    headers=_ONCE,
)
def perform_story(story_id: str, body: PerformBody) -> StoryReceipt | ShowReceipt:
    """Queue a story on a robot, or without `robot_id` start a show with its cast, if it has one.

    Its saved plan is performed. If that does not fit the robot, the text is planned anew, unless
    the plan was edited: edits are refused, never dropped.
    """
    admit()
    settings = planning().settings
    options = QueueOptions(
        body.robot_id or settings.default_client_id,
        body.ttl_seconds or settings.command_ttl_seconds,
        replace=body.queue == "replace",
        idempotency_key=idempotency_key(),
        received_at=time.monotonic(),
    )
    story = fleet().library.get(user(), story_id)
    if body.version not in (None, story.version):
        raise story_changed()
    if story.cast and not body.robot_id:
        show_id = fleet().story_performer.perform_cast(story, options.idempotency_key)
        return ShowReceipt(show_id=show_id, state="queued")
    command_id = fleet().story_performer.perform(story, options)
    return StoryReceipt(
        command_id=command_id, state="queued", robot_id=options.robot_id, story_id=story_id
    )
