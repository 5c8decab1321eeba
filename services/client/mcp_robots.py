"""The MCP tools that list, move and stop single robots."""

import time
import uuid
from contextlib import suppress
from itertools import islice
from typing import Annotated

import anyio
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field, StrictInt

from services.client.goal_timeline import goal_lines
from services.client.halting import await_halt
from services.client.http import Client, Json, Unreachable
from services.client.mcp_threads import in_thread
from services.model import ACTIVE_STATES, Mode, Refusal, Seconds, SendMode, SetupError

_RobotId = Annotated[
    str | None, Field(description="An id from list_robots; by default the default robot.")
]
_Text = Annotated[
    str,
    Field(
        min_length=1,
        description="Chinese or English: a story, orders such as 'wave twice, then squat', or a "
        "routine such as 'every 3 seconds, read the voltage'.",
    ),
]
_Mode = Annotated[
    Mode, Field(description="`command` refuses what the robot cannot do; `story` interprets it.")
]
_SendMode = Annotated[
    SendMode,
    Field(
        description="`command` refuses what the robot cannot do; `story` interprets it. With "
        "`goal`, the service's own model works towards the text one step at a time."
    ),
]
_MaxSeconds = Annotated[
    Seconds | None, Field(description="A time limit. It cannot loosen the robot's own.")
]
_Narrate = Annotated[
    bool,
    Field(description="Add a story's words. A robot's speaker says them, or else an open console."),
]
# Hosts commonly give up on a call after 60 s.
_Wait = Annotated[float, Field(ge=0, le=45, description="How long to wait for the command's end.")]
_Replace = Annotated[bool, Field(description="Cancel its other commands first.")]
_Actions = Annotated[
    list[StrictInt | str], Field(min_length=1, description="Action ids from list_robots, in order.")
]

_MOST_PREVIEWS = 50
_MOST_ROBOTS = 100
_POLL_SECONDS = 0.25
_ROBOT_FIELDS = ("id", "profile", "online", "stopped", "queued", "running", "max_seconds", "halt")
_COMMAND_FIELDS = (
    *("command_id", "robot_id", "state", "detail", "kind", "progress"),
    *("action_sequence", "seconds", "complete", "degraded", "retry_of", "readings_taken"),
)


class RobotTools:
    """Each public method is one tool, and its docstring is what a host reads."""

    def __init__(self, client: Client) -> None:
        self._client = client
        # Kept here, since a host's model cannot be trusted to copy a long plan.
        self._previews: dict[str, tuple[str, Json]] = {}

    async def list_robots(self, robot_id: str | None = None) -> Json:
        """List the robots, or one by id, with the actions, skills and sensors of their profiles.

        A robot does not perform its `disabled_actions`.
        """
        return await in_thread(lambda: self._describe_fleet(robot_id))

    async def preview(
        self,
        text: _Text,
        robot_id: _RobotId = None,
        mode: _Mode = "auto",
        max_seconds: _MaxSeconds = None,
        narrate: _Narrate = False,
    ) -> Json:
        """Plan a text within a robot's limits, and move nothing. perform_preview runs it."""
        robot = await self._robot_or_default(robot_id)
        body = {"text": text, "robot_id": robot, "mode": mode, "max_seconds": max_seconds}
        plan = await in_thread(lambda: self._client.plan(**body, narrate=narrate))
        preview_id = f"preview_{uuid.uuid4().hex[:12]}"
        # A stop has no steps to queue: only its text stops the robot.
        source: Json = {"text": text, "mode": mode} if plan["kind"] == "stop" else {"plan": plan}
        command = source | {"max_seconds": max_seconds, "narrate": narrate}
        self._previews[preview_id] = robot, command
        if len(self._previews) > _MOST_PREVIEWS:
            del self._previews[next(iter(self._previews))]
        return {"preview_id": preview_id} | plan

    async def perform(
        self,
        text: _Text,
        robot_id: _RobotId = None,
        mode: _SendMode = "auto",
        max_seconds: _MaxSeconds = None,
        replace: _Replace = False,
        narrate: _Narrate = False,
    ) -> Json:
        """Make a robot perform a text. It returns once queued: follow_command tells the end.

        An order that names a time makes a schedule instead, and `reply` says when it fires.
        """
        robot = await self._robot_or_default(robot_id)
        body = {"text": text, "mode": mode, "max_seconds": max_seconds, "narrate": narrate}
        return await self._submit(robot, body, replace)

    async def perform_preview(self, preview_id: str, replace: _Replace = False) -> Json:
        """Perform the very plan that preview gave, on the robot that it was previewed for.

        It returns once queued: follow_command tells the end.
        """
        if preview_id not in self._previews:
            raise ToolError("That preview_id is unknown or no longer kept. Call preview again.")
        return await self._submit(*self._previews[preview_id], replace)

    async def perform_actions(
        self,
        actions: _Actions,
        robot_id: _RobotId = None,
        max_seconds: _MaxSeconds = None,
        replace: _Replace = False,
    ) -> Json:
        """Make a robot perform a list of actions. follow_command tells the end."""
        robot = await self._robot_or_default(robot_id)
        body = {"action_sequence": actions, "max_seconds": max_seconds}
        return await self._submit(robot, body, replace)

    async def _submit(self, robot: str, body: Json, replace: bool) -> Json:
        queue = "replace" if replace else "append"

        def submit() -> Json:
            try:
                receipt = self._client.submit(robot, **body, queue=queue)
            except Unreachable as error:
                raise ToolError(f"{error} It may have been queued: see list_robots.") from None
            if "halt" in receipt:
                receipt["halt"] = await_halt(self._client, robot, receipt)
            return receipt | {"robot_id": robot, "robot_online": self._is_online(robot)}

        return await in_thread(submit)

    async def follow_command(
        self, command_id: str, robot_id: _RobotId = None, wait_seconds: _Wait = 20
    ) -> Json:
        """Wait for a command's end, and report its state. While `ended` is false, call again."""
        robot = await self._robot_or_default(robot_id)
        deadline = time.monotonic() + wait_seconds
        while True:
            command = await in_thread(lambda: self._client.command(robot, command_id))
            ended = command["state"] not in ACTIVE_STATES
            if ended or time.monotonic() >= deadline:
                break
            await anyio.sleep(_POLL_SECONDS)
        online = await in_thread(lambda: self._client.robot(robot)["online"])
        report = _pick(command, _COMMAND_FIELDS) | {"ended": ended, "robot_online": online}
        if readings := command.get("readings"):
            report["readings"] = [_pick(one, ("at", "sensor", "value", "unit")) for one in readings]
        if command["kind"] == "goal":
            report["timeline"] = [{label: text} for label, text in goal_lines(command)]
        return report

    async def stop(self, robot_id: _RobotId = None) -> Json:
        """Halt a robot and cancel all its commands. It then refuses more until a person resumes it.

        This is no hardware emergency stop. Say that the robot has stopped only if `halt.state` is
        `confirmed` or `idle`; otherwise tell the user `halt.message`. If `robot_online` is false,
        the robot has not heard it: check the id, and tell the user.
        """
        robot = await self._robot_or_default(robot_id)
        reply = await in_thread(lambda: self._client.stop(robot))
        halt = await in_thread(lambda: await_halt(self._client, robot, reply))
        online = await in_thread(lambda: self._is_online(robot))
        return reply | {"halt": halt, "robot_id": robot, "robot_online": online}

    def _is_online(self, robot_id: str) -> bool | None:
        """None if the look-up fails, which must not hide that the request before it succeeded."""
        with suppress(Refusal, SetupError):
            return bool(self._client.without_retries().robot(robot_id)["online"])
        return None

    async def _robot_or_default(self, robot_id: str | None) -> str:
        return robot_id or await in_thread(self._client.default_robot)

    def _describe_fleet(self, robot_id: str | None) -> Json:
        client = self._client
        default, profiles = client.default_robot(), client.profiles()
        found = [] if robot_id else list(islice(client.robots(), _MOST_ROBOTS + 1))
        robots = found[:_MOST_ROBOTS] or [client.robot(robot_id or default)]
        used = sorted({robot["profile"] for robot in robots} & profiles.keys())
        return {
            "default_robot_id": default,
            "robots": [_pick(robot, (*_ROBOT_FIELDS, "disabled_actions")) for robot in robots],
            "more_robots": len(found) > _MOST_ROBOTS,
            "profiles": {name: _abilities(profiles[name]) for name in used},
        }


def _abilities(profile: Json) -> Json:
    fields = {
        "actions": ("id", "name", "name_zh", "meaning", "seconds"),
        "skills": ("name", "name_zh", "meaning", "parameters"),
        "sensors": ("name", "name_zh", "unit"),
    }
    return {kind: [_pick(one, names) for one in profile[kind]] for kind, names in fields.items()}


def _pick(record: Json, names: tuple[str, ...]) -> Json:
    return {name: record.get(name) for name in names}
