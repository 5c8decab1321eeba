"""Turns an MCP server's tools into sensors, and into skills that a person has to enable."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import Any

from mcp.types import Tool

from robot_agent.drivers.tool_server import is_read_only, schema_digest
from robot_agent.messages import one_line
from services.profiles.discovery import parameters
from services.profiles.discovery.announcements import Unusable
from services.profiles.discovery.draft import Draft, Fields, Found, slug, unused

Schema = dict[str, Any]

_READINGS = ("number", "integer", "boolean")
_NO_BOUND = 1_000_000  # a profile's number needs a range, which a schema may lack
_LONGEST_MEANING = 120
_TIMEOUT_SECONDS = 10


def add_tools(draft: Draft, tools: Iterable[Tool]) -> None:
    found = []
    for tool in tools:
        try:
            found.append(_read(tool))
        except Unusable as error:
            draft.leave_out(tool.name, error)
        except (AttributeError, KeyError, TypeError) as error:
            draft.leave_out(tool.name, f"its schema is wrong ({error})")
    draft.add(found)


def _read(tool: Tool) -> Found:
    found = Found(tool.name, f"From the tool {tool.name}", fallback="tool")
    address = {
        "tool": tool.name,
        "schema_digest": schema_digest(tool),
        "timeout_seconds": _TIMEOUT_SECONDS,
    }
    if is_read_only(tool) and not tool.input_schema.get("required"):
        found.label = re.sub("^(get|read)_(?=.)", "", slug(tool.name)) or tool.name
        for part, field in _readings(tool.output_schema).items():
            found.sensors[part] = address | {"field": field}
        return found
    if is_read_only(tool):
        found.source += ", which only reads. As a sensor with a fixed `send`, it gives a reading"
    meaning = one_line((tool.description or "").strip().partition("\n")[0])[:_LONGEST_MEANING]
    found.skills[""] = {"enabled": False, "meaning": meaning} | _arguments(tool) | address
    return found


def _readings(schema: Schema | None) -> dict[str, str | None]:
    """The field of each number that it gives, by the end of that sensor's name."""
    if not schema:
        return {"": None}
    properties = schema.get("properties", {})
    fields = [key for key in properties if _plain(properties[key], schema).get("type") in _READINGS]
    if list(properties) == ["result"]:  # How SDKs wrap a bare value. A text may hold a number.
        return {"": None}
    if not fields:
        raise Unusable("it gives no number")
    return {slug(key) or f"value_{number}": key for number, key in enumerate(fields, 1)}


def _arguments(tool: Tool) -> Fields:
    """Optional ones keep the tool's defaults, unless it has no others."""
    schema = tool.input_schema
    properties, required = schema.get("properties", {}), schema.get("required")
    own, pairs = [], []
    taken: set[str] = set()
    for key in required or properties:
        name = unused(slug(key) or "value", taken)
        if parameter := _parameter(name, _plain(properties[key], schema)):
            is_text = parameter.pop("is_text", False)
            own.append(parameter)
            place = f'"{{{name}}}"' if is_text else f"{{{name}}}"
            pairs.append(f"{json.dumps(key, ensure_ascii=False)}: {place}")
        elif required:
            raise Unusable(f"its {key} is not a number, a boolean, a choice or a text")
    return {"parameters": own, "send": "{" + ", ".join(pairs) + "}"}


def _parameter(name: str, schema: Schema) -> Fields | None:
    kind = schema.get("type")
    options = schema.get("enum") or ([schema["const"]] if "const" in schema else [])
    if options and all(isinstance(one, str) for one in options):
        return parameters.choice(name, options) | {"is_text": True}
    if options:
        words = [json.dumps(one) for one in options]
        return {"name": name, "type": "choice", "choices": {word: [] for word in words}}
    if kind in ("integer", "number"):
        step = int(kind == "integer")
        lowest = schema.get("minimum", schema.get("exclusiveMinimum", -_NO_BOUND - step) + step)
        highest = schema.get("maximum", schema.get("exclusiveMaximum", _NO_BOUND + step) - step)
        return parameters.number(name, lowest, highest, whole=bool(step))
    if kind in ("boolean", "string"):
        return {"name": name, "type": kind, "is_text": kind == "string"}
    return None


def _plain(schema: Schema, root: Schema) -> Schema:
    """Without "or null", and with a reference to one of `root`'s definitions followed."""
    ways = [one for one in schema.get("anyOf", ()) if one.get("type") != "null"]
    schema = schema | ways[0] if len(ways) == 1 else schema
    if isinstance(schema.get("type"), list):
        schema = schema | {"type": next((one for one in schema["type"] if one != "null"), None)}
    definitions: Schema = root.get("$defs") or root.get("definitions") or {}
    return {**definitions.get(schema.get("$ref", "").rpartition("/")[2], {}), **schema}
