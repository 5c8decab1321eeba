"""How every MCP tool takes its arguments."""

from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import Tool

_NULL = {"type": "null"}


class StrictServer(MCPServer[Any]):
    """Refuses an unknown argument, and takes null for one that was left out.

    The SDK ignores a misnamed `robot_id`, which would move the default robot.
    """

    async def list_tools(self) -> list[Tool]:
        return [
            tool.model_copy(update={"input_schema": _strict(tool.input_schema)})
            for tool in await super().list_tools()
        ]

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await super().list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := [one for one in arguments if one not in known]):
                raise ToolError(
                    f"Nothing was done: {name} has no argument {', '.join(map(repr, unknown))}. "
                    f"Call it again with only these: {', '.join(known)}."
                )
        given = {one: value for one, value in arguments.items() if value is not None}
        return await super().call_tool(name, given, context)


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    """Some hosts check a call against the schema before they send it."""
    properties = {
        name: one if name in schema.get("required", ()) else _or_null(one)
        for name, one in schema["properties"].items()
    }
    return schema | {"properties": properties, "additionalProperties": False}


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    if _NULL in schema.get("anyOf", ()):
        return schema
    notes = {key: schema[key] for key in ("description", "default") if key in schema}
    return notes | {"anyOf": [{key: schema[key] for key in schema if key not in notes}, _NULL]}
