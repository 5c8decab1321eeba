"""The MCP tools for schedules."""

from typing import Annotated

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from services.client.http import Client, Json
from services.client.mcp_threads import in_thread
from services.client.schedules import SchedulesClient
from services.model.program import PROGRAM
from services.model.schedules import Weekday

_MOST_SCHEDULES = 100


class ScheduleTools:
    """Each method is one tool, and its docstring is what a host reads."""

    def __init__(self, client: Client) -> None:
        self._schedules = SchedulesClient(client)

    async def add_schedule(
        self,
        text: Annotated[
            str | None,
            Field(description="Orders, which may say when: 'in ten minutes turn off the fan'."),
        ] = None,
        story: Annotated[str | None, Field(description="Or a library story or scene.")] = None,
        robot_id: str | None = None,
        in_seconds: float | None = None,
        at: Annotated[str | None, Field(description="07:30, or 2030-01-05T07:30.")] = None,
        days: Annotated[list[Weekday] | None, Field(description="With at: repeat on.")] = None,
        timezone: Annotated[str | None, Field(description="The user's, as Asia/Shanghai.")] = None,
    ) -> Json:
        """Have a robot do something later, once or on some days of each week.

        Tell the user `reply`, which says when. If `robot_ready` is false, tell them that too: a
        schedule whose robot is stopped or away at its time is not run.
        """
        what = {"text": text, "story": story, "robot_id": robot_id}
        when = {"in_seconds": in_seconds, "at": at, "days": days, "timezone": timezone}
        return await in_thread(lambda: self._schedules.add(**what, **when))

    async def list_schedules(self, robot_id: str | None = None) -> Json:
        """List the schedules of all robots or of one, each with its next time and last outcome."""
        found = await in_thread(lambda: self._schedules.all(robot_id))
        return {"schedules": found[:_MOST_SCHEDULES], "more": len(found) > _MOST_SCHEDULES}

    async def pause_schedule(self, schedule_id: str) -> Json:
        """Keep a schedule from firing until it is resumed."""
        return await in_thread(lambda: self._schedules.pause(schedule_id))

    async def resume_schedule(self, schedule_id: str) -> Json:
        """Let a paused schedule fire again. One that a restore paused needs a person."""
        found = await in_thread(self._schedules.all)
        if any(one["schedule_id"] == schedule_id and one["restored"] for one in found):
            lift = f"A person can resume it: {PROGRAM} schedules resume {schedule_id}"
            raise ToolError(f"A restore paused it. {lift}")
        return await in_thread(lambda: self._schedules.resume(schedule_id))

    async def remove_schedule(self, schedule_id: str) -> Json:
        """Remove a schedule for good."""
        await in_thread(lambda: self._schedules.remove(schedule_id))
        return {"removed": schedule_id}
