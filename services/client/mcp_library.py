"""The MCP tools for the library. None deletes a story or makes a key: a person does those."""

from itertools import islice
from typing import Annotated

from pydantic import Field

from services.client.http import Client, Json
from services.client.library import LibraryClient
from services.client.mcp_threads import in_thread
from services.model import Mode

_MOST_STORIES = 50
_Story = Annotated[
    str, Field(min_length=1, description="A story_id, a title, or words that only one title has.")
]


class LibraryTools:
    """Each method is one tool, and its docstring is what a host reads."""

    def __init__(self, client: Client) -> None:
        self._library = LibraryClient(client)

    async def list_stories(
        self,
        search: Annotated[str, Field(description="Words in a title, author or text.")] = "",
        handed_in: Annotated[bool, Field(description="Only what pupils handed in.")] = False,
    ) -> Json:
        """List or search the library's stories, in Chinese or English, the latest first."""
        stories = self._library.search(search, "pupil" if handed_in else None)
        found = await in_thread(lambda: list(islice(stories, _MOST_STORIES + 1)))
        return {"stories": found[:_MOST_STORIES], "more_stories": len(found) > _MOST_STORIES}

    async def read_story(self, story: _Story) -> Json:
        """Read one story of the library, with its settings, cast and version."""
        return _without_plan(await in_thread(lambda: self._library.get(story)))

    async def save_story(
        self,
        title: str,
        text: str,
        mode: Mode | None = None,
        narrate: bool | None = None,
        cast: Annotated[dict[str, str] | None, Field(description="Character: robot id.")] = None,
        story_id: Annotated[str | None, Field(description="The story to replace.")] = None,
        version: Annotated[int, Field(description="With story_id: the version read.")] = 1,
    ) -> Json:
        """Save a new story in the library, or replace one. A new text drops its edited plan."""
        given = {"title": title, "text": text, "mode": mode, "narrate": narrate, "cast": cast}
        content = {name: value for name, value in given.items() if value is not None}

        def save() -> Json:
            if story_id is None:
                return self._library.add(content)
            return self._library.change(self._library.get(story_id), content | {"version": version})

        return _without_plan(await in_thread(save))

    async def perform_story(
        self,
        story: _Story,
        robot_id: str | None = None,
        replace: Annotated[bool, Field(description="Cancel its other commands first.")] = False,
    ) -> Json:
        """Make a robot perform a story of the library. follow_command tells how it ends.

        Without `robot_id`, a story that has a cast starts a show, for follow_show.
        """

        def perform() -> Json:
            found = self._library.get(story)
            receipt = self._library.perform(found, robot_id or None, replace=replace)
            return receipt | {"title": found["title"]}

        return await in_thread(perform)


def _without_plan(story: Json) -> Json:
    """A plan is long, and would crowd out a host's conversation."""
    return {name: story[name] for name in story if name != "plan"} | {
        "has_plan": bool(story["plan"])
    }
