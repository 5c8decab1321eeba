"""The MCP tools for shows."""

import time
from typing import Annotated

import anyio
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from services.client.http import Client, Json, Unreachable
from services.client.mcp_threads import in_thread
from services.client.shows import ShowClient, has_ended

_POLL_SECONDS = 0.5
_STEP_FIELDS = ("kind", "role", "at", "seconds", "name", "text")
_Text = Annotated[str, Field(min_length=1, description="A story or a script, Chinese or English.")]
_Cast = Annotated[
    dict[str, str],
    Field(description="A robot's id for each character's name as the text has it, or `narrator`."),
]
_Narrate = Annotated[
    bool, Field(description="Add the words. A robot's speaker says them, or else an open console.")
]


class ShowTools:
    """Each method is one tool, and its docstring is what a host reads."""

    def __init__(self, client: Client) -> None:
        self._shows = ShowClient(client)

    async def preview_show(
        self,
        text: _Text,
        cast: _Cast,
        narrate: _Narrate = False,
        profiles: Annotated[
            dict[str, str] | None, Field(description="A profile for each id that is no real robot.")
        ] = None,
    ) -> Json:
        """Plan a story for several robots, and move nothing. It lists the story's characters."""
        body = {"text": text, "cast": cast, "narrate": narrate, "profiles": profiles or {}}
        plan = await in_thread(lambda: self._shows.plan(**body))
        steps = plan["performance"]["steps"]
        return {name: plan[name] for name in ("cast", "seconds", "degraded")} | {
            "characters": [one["name"] for one in plan["characters"]],
            "steps": [{name: one[name] for name in _STEP_FIELDS if name in one} for one in steps],
        }

    async def start_show(self, text: _Text, cast: _Cast, narrate: _Narrate = False) -> Json:
        """Make several robots perform one story. All must be free. follow_show tells the end."""

        def start() -> Json:
            try:
                return {"show_id": self._shows.start(text=text, cast=cast, narrate=narrate)}
            except Unreachable as error:
                raise ToolError(f"{error} It may have started: see list_robots.") from None

        return await in_thread(start)

    async def follow_show(
        self,
        show_id: str,
        wait_seconds: Annotated[float, Field(ge=0, le=45, description="How long to wait.")] = 20,
    ) -> Json:
        """Wait for a show's end, and report on each robot. While `ended` is false, call again."""
        deadline = time.monotonic() + wait_seconds
        while True:
            show = await in_thread(lambda: self._shows.get(show_id))
            if has_ended(show) or time.monotonic() >= deadline:
                del show["plan"]
                return show | {"ended": has_ended(show)}
            await anyio.sleep(_POLL_SECONDS)

    async def cancel_show(self, show_id: str) -> Json:
        """End a show for all its robots. A classic robot first finishes the moves that it holds."""
        return await in_thread(lambda: self._shows.cancel(show_id))
