"""The OpenAPI document, made from the routes' own models."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from importlib.metadata import version
from itertools import groupby
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from services.model import ROBOT_ID_PATTERN, ErrorCode
from services.web.errors import ERRORS, Error
from services.web.routing import Endpoint

Json = dict[str, Any]
SchemaOf = Callable[[Any, JsonSchemaMode], Json]

_FILE = {"type": "string", "format": "binary"}
# The parameters of paths whose names do not say enough.
_IN_PATH = {
    "robot_id": "The robot's id, which you choose. It needs no registration.",
    "profile": "The name of a robot model, from GET /v1/profiles.",
    "sound_id": "The sound's id, as in the `audio` of a `say` step.",
}


def build_document(endpoints: Sequence[Endpoint]) -> Json:
    wanted: list[tuple[Any, JsonSchemaMode]] = [(Error, "serialization")]
    wanted += [(one.reply, "serialization") for one in endpoints if not isinstance(one.reply, str)]
    wanted += [(one.body, "validation") for one in endpoints if one.body]
    references, definitions = TypeAdapter.json_schemas(
        [(model, mode, TypeAdapter(model)) for model, mode in dict.fromkeys(wanted)],
        ref_template="#/components/schemas/{model}",
    )

    def content(model: Any, mode: JsonSchemaMode) -> Json:
        if isinstance(model, str):
            return {model: {}}
        return {"application/json": {"schema": references[model, mode]}}

    paths: dict[str, Json] = {}
    for endpoint in endpoints:
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _operation(endpoint, content)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "storymotion",
            "version": version("storymotion"),
            "description": "Bodies are JSON whatever their Content-Type, and at most 256 KB, "
            "or 2 MB with a plan. "
            "Unknown fields are ignored, and a /v1 reply lists them in `ignored_fields`. "
            "Times are ISO 8601 in UTC.",
        },
        "paths": paths,
        "components": {
            "schemas": definitions["$defs"],
            "securitySchemes": {
                "apiKey": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
                "robotToken": {"type": "http", "scheme": "bearer"},
            },
        },
        "x-errors": {
            code: {"status": status, "description": text} for code, (status, text) in ERRORS.items()
        },
    }


def _operation(endpoint: Endpoint, content: SchemaOf) -> Json:
    summary, _, description = endpoint.description.partition("\n\n")
    success = {"description": "Success.", "content": content(endpoint.reply, "serialization")}
    responses: Json = {str(endpoint.status): success}
    for status, codes in groupby(_errors(endpoint), lambda code: ERRORS[code][0]):
        responses[str(status)] = {
            "description": "\n".join(f"- `{code}`: {ERRORS[code][1]}" for code in codes),
            "content": content(Error, "serialization"),
        }
    operation: Json = {
        "operationId": endpoint.name,
        "tags": [endpoint.tag],
        "summary": summary,
        "description": description,
        "parameters": _parameters(endpoint),
        "responses": responses,
        "x-who": endpoint.who,
    }
    if endpoint.body:
        operation["requestBody"] = {"content": content(endpoint.body, "validation")}
    elif endpoint.upload:
        operation["requestBody"] = {"content": {endpoint.upload: {"schema": _FILE}}}
    if endpoint.who in ("teacher", "pupil"):
        operation["security"] = [{"apiKey": []}, {}]
    elif endpoint.who == "robot":
        operation["security"] = [{"robotToken": []}, {}]
    return operation


def _errors(endpoint: Endpoint) -> list[ErrorCode]:
    codes: set[ErrorCode] = {
        "invalid_request",
        "origin_refused",
        "host_refused",
        "store_unavailable",
        *endpoint.errors,
    }
    if endpoint.who in ("teacher", "pupil"):
        codes.add("api_key_required")
    if endpoint.who in ("teacher", "robot"):
        codes.add("teachers_only")
    if endpoint.who == "robot":
        codes.add("robot_token_required")
    if "{robot_id}" in endpoint.path:
        codes |= {"invalid_robot_id", "not_found"}
    if endpoint.body:
        codes |= {"invalid_json", "body_too_large", "request_timeout"}
    return [code for code in ERRORS if code in codes]


def _parameters(endpoint: Endpoint) -> list[Json]:
    identifier = {"type": "string", "pattern": ROBOT_ID_PATTERN}
    parameters: list[Json] = [
        {
            "name": name,
            "in": "path",
            "required": True,
            "description": _IN_PATH.get(name, f"The {name.removesuffix('_id')}'s id."),
            "schema": identifier,
        }
        for name in re.findall(r"{(\w+)}", endpoint.path)
    ]
    parameters += [
        {"name": name, "in": "header", "description": text, "schema": {"type": "string"}}
        for name, text in endpoint.headers
    ]
    fields = endpoint.query.model_json_schema()["properties"] if endpoint.query else {}
    for name, field in fields.items():
        # A query has no null: an optional parameter is left out.
        schema = field["anyOf"][0] if "anyOf" in field else field
        about = field.get("description", "")
        parameters.append({"name": name, "in": "query", "description": about, "schema": schema})
    return parameters
