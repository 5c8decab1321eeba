"""The library's stories in Redis. Nothing here expires."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import Any

from services.delivery.store import Store
from services.model import Message, Refusal
from services.model.stories import (
    MAX_LIBRARY_BYTES,
    MAX_STORIES,
    MAX_STORIES_OF_A_PUPIL,
    PUPILS_SHARE,
    STORY_FORMAT,
    SavedStory,
    StorySummary,
)

_KEYS = ["facts", "stories", "summaries", "words", "performed", "counts"]
_BATCH = 50


def no_such_story() -> Refusal:
    return Refusal("not_found", Message("library.unknown"))


def story_changed() -> Refusal:
    return Refusal(
        "story_changed",
        Message("library.changed"),
    )


def library_full() -> Refusal:
    return Refusal(
        "library_full",
        Message(
            "library.full",
            stories=MAX_STORIES,
            megabytes=MAX_LIBRARY_BYTES // 10**6,
            percent=round(PUPILS_SHARE * 100),
        ),
    )


class Stories:
    """Saves, reads, searches and deletes stories, each with the pupil who handed it in."""

    def __init__(self, store: Store) -> None:
        self._space = store.space("stories")

    def save(
        self, story: SavedStory, summary: StorySummary, words: str, *, seen: int, pupil: str | None
    ) -> None:
        """`seen` is the version that this replaces, or 0. `words` is what a search looks in."""
        share = PUPILS_SHARE if pupil else 1
        self._change(
            "save_story",
            id=story.story_id,
            story=story.model_dump_json(),
            summary=summary.model_dump_json(),
            words=words,
            format_version=STORY_FORMAT,
            version=seen,
            next_version=story.version,
            owner=pupil,
            most_stories=MAX_STORIES * share,
            most_bytes=MAX_LIBRARY_BYTES * share,
            most_of_owner=MAX_STORIES_OF_A_PUPIL,
        )

    def delete(self, story_id: str, version: int | None) -> None:
        self._change("delete_story", id=story_id, version=version)

    def get(self, story_id: str) -> SavedStory | None:
        if not (stored := self._call("HGET", "stories", story_id)):
            return None
        story = SavedStory.model_validate_json(stored)
        if performed := self._call("HGET", "performed", story_id):
            story.performed_at = performed.decode()
        return story

    def owner(self, story_id: str) -> str | None:
        """The pupil who handed it in."""
        owner: str | None = json.loads(self._call("HGET", "facts", story_id) or "{}").get("owner")
        return owner

    def summaries(self, pupil: str | None = None) -> list[StorySummary]:
        """Of every story, or of those that one pupil handed in."""
        if pupil:
            facts = self._hash("facts").items()
            own = [story_id for story_id, one in facts if json.loads(one).get("owner") == pupil]
            stored = self._call("HMGET", "summaries", *own) if own else []
        else:
            stored = self._call("HVALS", "summaries")
        performed = self._hash("performed")
        found = [StorySummary.model_validate_json(one) for one in stored if one]
        for summary in found:
            summary.performed_at = performed.get(summary.story_id)
        return found

    def matching(self, story_ids: Sequence[str], terms: Sequence[str]) -> set[str]:
        found: set[str] = set()
        for batch in _batches(story_ids):
            found.update(
                self._space.run("search_stories", ["words"], ids=batch, terms=terms)["ids"]
            )
        return found

    def as_json(self) -> Iterator[bytes]:
        """Each story as it is stored."""
        for batch in _batches(sorted(self._call("HKEYS", "stories"))):
            yield from filter(None, self._call("HMGET", "stories", *batch))

    def has_room_for(self, stories: int, size: int) -> bool:
        used = int(self._call("HGET", "counts", "bytes") or 0)
        count = int(self._call("HLEN", "facts"))
        return count + stories <= MAX_STORIES and used + size <= MAX_LIBRARY_BYTES

    def note_performed(self, story_id: str, when: str) -> None:
        self._call("HSET", "performed", story_id, when)

    def _change(self, script: str, **arguments: object) -> None:
        match self._space.run(script, _KEYS, **arguments).get("fault"):
            case "missing":
                raise no_such_story()
            case "changed":
                raise story_changed()
            case "full":
                raise library_full()
            case "owner_full":
                raise Refusal(
                    "library_full",
                    Message("library.pupil_full", limit=MAX_STORIES_OF_A_PUPIL),
                )

    def _call(self, command: str, name: str, *arguments: Any) -> Any:
        return self._space.call(command, self._space.key(name), *arguments)

    def _hash(self, name: str) -> dict[str, str]:
        flat = [one.decode() for one in self._call("HGETALL", name)]
        return dict(zip(flat[::2], flat[1::2], strict=True))


def _batches(items: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))
