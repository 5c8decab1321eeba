"""The `mcp` driver: skills, actions and sensors are the tools of an MCP server."""

from __future__ import annotations

import contextlib
import json
import time

from mcp.types import CallToolResult, TextContent

from robot_agent import routine
from robot_agent.drivers import payloads
from robot_agent.drivers.base import Driver, DriverError, NotSent, Sensor, Step
from robot_agent.drivers.tool_server import Halted, ToolServer, is_read_only, schema_digest
from robot_agent.halt import Halt, readable
from robot_agent.messages import log

_FIRST_START_SECONDS = 60.0  # a server may have to download itself
_LISTING_SECONDS = 12.0


class McpDriver(Driver):
    """Calls a tool only while its schema is the one in the profile."""

    skills = None
    sensors = None

    def __init__(self, server: ToolServer) -> None:
        self._server = server
        try:
            log(f"the MCP server has {len(server.tools(_FIRST_START_SECONDS, Halt()))} tools")
        except NotSent as error:  # A board may start before its server does.
            log(f"{error}. Each step tries again.")

    def perform(self, step: Step, halt: Halt) -> None:
        ends = time.monotonic() + step.seconds
        try:
            with contextlib.suppress(Halted):
                self._call(step, halt)
                readable([halt], ends)
        finally:
            if step.finish:
                self._call(step._replace(send=step.finish), Halt())

    def rest(self, step: Step, halt: Halt) -> None:
        # A profile may give tools to its devices and none to its body.
        if step.binding:
            self.perform(step, halt)

    def read(self, sensor: Sensor, halt: Halt) -> float | str:
        try:
            result = self._call(sensor, halt)
        except Halted:
            return ""
        binding = sensor.binding or {}
        field = binding.get("field")
        answers = [
            (json.dumps(result.structured_content), field or "result"),
            (_text(result), field),
        ]
        for answer, place in answers:
            said = payloads.reading(payloads.value_in(answer, place) or "", binding["values"])
            if (number := routine.number_in(said, sensor.unit)) is not None:
                return number
        # Its words are not passed on, for a person or a model to take as advice.
        raise DriverError(f"the tool gave no number{f' in the field {field}' * bool(field)}")

    def close(self) -> None:
        self._server.close()

    def _call(self, subject: Step | Sensor, halt: Halt) -> CallToolResult:
        binding = subject.binding or {}
        if not (name := binding.get("tool")):
            raise NotSent("the profile gives it no tool, which --driver mcp needs")
        tools = self._server.tools(_LISTING_SECONDS, halt)
        if not (tool := next((one for one in tools if one.name == name), None)):
            raise NotSent(f"the MCP server has no tool {name!r}")
        if schema_digest(tool) != binding["schema_digest"]:
            raise NotSent(
                f"the schema of the tool {name!r} has changed; "
                "run `storymotion discover` again, read what it writes, and update the profile"
            )
        if isinstance(subject, Sensor) and not is_read_only(tool):
            raise NotSent(f"the tool {name!r} is not read-only, so it cannot be a sensor")
        if halt.is_set():
            raise Halted
        result = self._server.call(name, json.loads(subject.send), binding["timeout_seconds"], halt)
        if result.is_error:
            raise DriverError(f"the tool {name!r} answered with an error: {_text(result)!r:.200}")
        return result


def _text(result: CallToolResult) -> str:
    return next((part.text for part in result.content if isinstance(part, TextContent)), "")
