"""The stories that come with storymotion. They are never stored, so an update brings new ones."""

from __future__ import annotations

from functools import cache
from importlib import resources

import tomli

from services.model.stories import SavedStory


@cache
def shipped_stories() -> dict[str, SavedStory]:
    listed = tomli.loads((resources.files(__package__) / "shipped.toml").read_text("utf-8"))
    never = dict.fromkeys(("created_at", "updated_at", "performed_at"))
    facts = {"version": 1, "origin": "shipped", "mode": "story", "narrate": True} | never
    return {
        story_id: SavedStory.model_validate(
            facts | {"story_id": story_id, "title": one["title"], "text": one["text"].strip()}
        )
        for story_id, one in listed.items()
    }
