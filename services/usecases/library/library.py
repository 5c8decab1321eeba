"""Saving, finding, copying and deleting stories, as far as each user may."""

from __future__ import annotations

import re
import secrets
from datetime import datetime, timezone
from functools import cache
from itertools import count

from providers.threadpool import run_in_thread
from services.delivery.digests import digest
from services.delivery.stories import Stories, no_such_story, story_changed
from services.model import MAX_TEXT_CHARACTERS, ErrorCode, Message, Refusal
from services.model.stories import (
    MAX_TITLE_CHARACTERS,
    STORY_ID_PATTERN,
    Origin,
    SavedStory,
    StoryContent,
    StorySummary,
)
from services.model.users import TEACHER, User
from services.usecases.library.shipped import shipped_stories
from services.usecases.library.words import searchable, summary_of, terms_of, title_from

_MOST_NAMED = 5


def now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds")


class Library:
    """A teacher has every story. A pupil has their own, and may read the shipped ones."""

    def __init__(self, stories: Stories) -> None:
        self.stories = stories

    def search(
        self, user: User, search: str = "", origin: Origin | None = None
    ) -> list[StorySummary]:
        """Those with the words in their titles first, then the latest saved, then the shipped."""
        found = self.stories.summaries(user.pupil_id)
        found.sort(key=lambda one: one.updated_at or "", reverse=True)
        found += [summary for summary, _ in _shipped()]
        found = [one for one in found if origin in (None, one.origin)]
        if not search.strip():
            return found
        if not (terms := terms_of(search)):
            return []
        matching = self.stories.matching([one.story_id for one in found], terms) | {
            summary.story_id for summary, words in _shipped() if _has(words, terms)
        }
        found = [one for one in found if one.story_id in matching]
        return sorted(found, key=lambda one: not _has(searchable(one.title), terms))

    def find(self, name: str, user: User = TEACHER, *, handed_in: bool = True) -> SavedStory:
        """The story with this id, else with this title, else with these words in its title.

        `handed_in=False` leaves out the titles of pupils' stories, which nobody may have read yet.
        """
        if re.fullmatch(STORY_ID_PATTERN, name):
            return self.get(user, name)
        terms, whole = terms_of(name), searchable(name)
        titles = [
            (searchable(one.title), one)
            for one in self.search(user)
            if terms and (handed_in or one.origin != "pupil")
        ]
        found = [one for title, one in titles if title == whole] or [
            one for title, one in titles if _has(title, terms)
        ]
        # Whoever saved a shipped story under its own title means their version.
        own = {one.title for one in found if one.origin == "teacher"}
        found = [one for one in found if one.origin != "shipped" or one.title not in own]
        if not found:
            raise Refusal("not_found", Message("library.no_such_title", title=repr(name[:100])))
        if len(found) > 1:
            named = [f"{one.title} ({one.story_id})" for one in found[:_MOST_NAMED]]
            raise Refusal(
                "ambiguous_story", Message("library.ambiguous", count=len(found), titles=named)
            )
        return self.get(user, found[0].story_id)

    def get(self, user: User, story_id: str) -> SavedStory:
        if story := shipped_stories().get(story_id):
            return story
        if not (story := self.stories.get(story_id)):
            raise no_such_story()
        if user.pupil_id and self.stories.owner(story_id) != user.pupil_id:
            raise Refusal("teachers_only", Message("library.not_yours"))
        return story

    def add(self, user: User, content: StoryContent, once: str | None = None) -> SavedStory:
        """However often it is sent with the same `once`, it is added once."""
        token = digest(f"{user.pupil_id} {once}")[:16] if once else secrets.token_hex(8)
        story = SavedStory(
            **dict(_checked(user, content, StoryContent(text=""))),
            story_id=f"story_{token}",
            version=1,
            origin=user.role,
            created_at=(moment := now()),
            updated_at=moment,
            performed_at=None,
        )
        try:
            return self.keep(story, seen=0, pupil=user.pupil_id)
        except Refusal as refusal:
            if refusal.code != "story_changed":
                raise
            return self.get(user, story.story_id)

    def replace(self, user: User, story_id: str, content: StoryContent, seen: int) -> SavedStory:
        old = self._changeable(user, story_id)
        content = _checked(user, content, old)
        if content == old.content():  # Also a save that is sent again since its reply was lost.
            return old
        if seen != old.version:
            raise story_changed()
        facts = {"version": seen + 1, "updated_at": now(), "performed_at": None}
        story = old.model_copy(update=dict(content) | facts)
        return self.keep(story, seen=seen, pupil=user.pupil_id)

    def copy(self, user: User, story_id: str, title: str, once: str | None = None) -> SavedStory:
        content = self.get(user, story_id).content()
        if not title:
            taken = {one.title for one in self.search(user)}
            stem = re.sub(r" \(\d+\)$", "", content.title)[: MAX_TITLE_CHARACTERS - 7]
            title = next(one for n in count(2) if (one := f"{stem} ({n})") not in taken)
        changes = {"title": title} | ({"cast": {}, "stage": "profile"} if user.pupil_id else {})
        return self.add(user, content.model_copy(update=changes), once)

    def delete(self, user: User, story_id: str, seen: int | None = None) -> None:
        self._changeable(user, story_id)
        self.stories.delete(story_id, seen)

    def keep(self, story: SavedStory, *, seen: int, pupil: str | None = None) -> SavedStory:
        """Stores a story as it is, in place of the version `seen`."""
        summary, words = run_in_thread(len(story.text), lambda: (summary_of(story), _words(story)))
        self.stories.save(story, summary, words, seen=seen, pupil=pupil)
        return story

    def _changeable(self, user: User, story_id: str) -> SavedStory:
        if story_id not in shipped_stories():
            return self.get(user, story_id)
        code: ErrorCode = "teachers_only" if user.pupil_id else "story_is_shipped"
        raise Refusal(code, Message("library.shipped"))


def check_text(text: str) -> None:
    if not text.strip():
        raise Refusal("invalid_request", Message("library.empty"))
    if len(text) > MAX_TEXT_CHARACTERS:
        message = Message("profiles.text_too_long", count=len(text), limit=MAX_TEXT_CHARACTERS)
        raise Refusal("text_too_long", message)


def _checked(user: User, content: StoryContent, old: StoryContent) -> StoryContent:
    check_text(content.text)
    changes: dict[str, object] = {
        "title": content.title or title_from(content.text),
        "author": content.author or old.author or user.key_name,
    }
    if user.pupil_id:
        # The teacher performs it with one press, so a pupil chooses no robots and lifts no limit.
        if content.cast not in ({}, old.cast) or content.stage not in ("profile", old.stage):
            raise Refusal("teachers_only", Message("library.teachers_cast"))
        changes |= {"cast": old.cast, "stage": old.stage}
    return content.content().model_copy(update=changes)


@cache
def _shipped() -> list[tuple[StorySummary, str]]:
    return [(summary_of(story), _words(story)) for story in shipped_stories().values()]


def _words(story: SavedStory) -> str:
    return searchable(story.title, story.author, story.text)


def _has(words: str, terms: list[str]) -> bool:
    return all(term in words for term in terms)
