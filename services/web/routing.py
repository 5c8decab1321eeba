"""Routes whose annotations drive both their validation and the OpenAPI document."""

from __future__ import annotations

import inspect
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, get_type_hints

import gevent
from flask import Flask, Response, request
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from werkzeug.exceptions import ClientDisconnected, RequestEntityTooLarge

from providers.threadpool import run_in_thread
from services.model import ROBOT_ID_PATTERN, ErrorCode, Message, Refusal, outside
from services.model.validation import describe
from services.web.access import KEYED_PATHS, USER, Access, Who, teachers_only
from services.web.connections import CLIENT, SILENCE_SECONDS, connections

MAX_BODY_BYTES = 256 * 1024
_MAX_PLAN_BYTES = 2 * 1024 * 1024  # A narrated plan has a step for each clause.
_KEY_CHARACTERS = 255
_SLOWEST_BYTES_PER_SECOND = 2048

Model = TypeVar("Model", bound=BaseModel)
View = TypeVar("View", bound=Callable[..., Any])

_ROBOT_ID = re.compile(ROBOT_ID_PATTERN)


@dataclass(frozen=True)
class Endpoint:
    """One route: what serves it, and what the OpenAPI document says of it."""

    method: str  # such as GET
    path: str  # with {name} for a parameter
    name: str  # its operation id, and its label in the metrics
    tag: str  # the heading that /docs lists it under
    description: str  # a summary, then perhaps a blank line and more
    reply: Any  # a model, a union of models, or a media type
    who: Who = "teacher"  # who may call it; `pupil` lets in pupils as well as teachers
    body: type[BaseModel] | None = None  # the model of its JSON body
    upload: str | None = None  # the media type of a body that is a file's own bytes
    query: type[BaseModel] | None = None  # the model of its query parameters
    status: int = 200  # the status of a success
    errors: tuple[ErrorCode, ...] = ()  # its own errors, besides those that its path and body imply
    headers: tuple[tuple[str, str], ...] = ()  # request headers, with what each does
    # For a teacher's route that takes a cry to stop. It gets the view's arguments when a pupil
    # calls, and says whether the request is a stop and nothing more.
    is_only_a_stop: Callable[..., bool] | None = None
    view: Callable[..., Any] | None = None  # None where it is answered ahead of Flask


class Routes:
    """A group of endpoints that /docs lists under one heading."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.endpoints: list[Endpoint] = []

    def add(
        self, method: str, path: str, *, media_type: str | None = None, **details: Any
    ) -> Callable[[View], View]:
        """A view takes the path's parameters, and `body` and `query` as the models it names."""

        def register(view: View) -> View:
            hints = get_type_hints(view)
            self.endpoints.append(
                Endpoint(
                    method,
                    path,
                    view.__name__,
                    self.tag,
                    inspect.getdoc(view) or "",
                    reply=media_type or hints["return"],
                    body=hints.get("body"),
                    query=hints.get("query"),
                    view=view,
                    **details,
                )
            )
            return view

        return register


def guard(app: Flask, access: Access, endpoints: Iterable[Endpoint], pages: Iterable[str]) -> None:
    """Checks the key before any view. What is neither an endpoint nor a page is a teacher's."""
    rules: dict[str, Who] = dict.fromkeys(pages, "anyone")
    rules |= {one.name: "pupil" if one.is_only_a_stop else one.who for one in endpoints}

    @app.before_request
    def check_key() -> None:
        if request.endpoint or request.path.startswith(KEYED_PATHS):
            access.permit(request.environ, rules.get(request.endpoint or "", "teacher"))


def mount(app: Flask, endpoint: Endpoint) -> None:
    if endpoint.view:
        rule = endpoint.path.replace("{", "<").replace("}", ">")
        answer = partial(_answer, endpoint, endpoint.view)
        app.add_url_rule(rule, endpoint.name, answer, methods=[endpoint.method])


def check_robot_id(robot_id: str) -> str:
    if not _ROBOT_ID.fullmatch(robot_id):
        raise Refusal("invalid_robot_id", Message("web.wrong_robot_id"))
    return robot_id


def idempotency_key() -> str | None:
    key = request.headers.get("Idempotency-Key") or None
    if key and len(key) > _KEY_CHARACTERS:
        raise Refusal("invalid_request", Message("web.long_idempotency_key", limit=_KEY_CHARACTERS))
    return key


def parse_query(model: type[Model], parameters: Mapping[str, str]) -> Model:
    try:
        return model.model_validate(parameters)
    except ValidationError as error:
        raise Refusal("invalid_request", describe(error)) from None


def _parse(endpoint: Endpoint, arguments: dict[str, Any]) -> list[str]:
    """Adds `query` and `body` to the arguments, and returns the names of unknown fields."""
    if "robot_id" in arguments:
        check_robot_id(arguments["robot_id"])
    if endpoint.query:
        arguments["query"] = parse_query(endpoint.query, request.args.to_dict())
    ignored: list[str] = []
    if endpoint.body:
        arguments["body"], ignored = _parse_body(endpoint.body)
    return ignored


def _parse_a_pupils_stop(endpoint: Endpoint, arguments: dict[str, Any]) -> list[str]:
    try:
        ignored = _parse(endpoint, arguments)
    except Refusal:
        raise teachers_only() from None
    if not (endpoint.is_only_a_stop and endpoint.is_only_a_stop(**arguments)):
        raise teachers_only()
    return ignored


def _answer(endpoint: Endpoint, view: Callable[..., Any], **arguments: Any) -> Response:
    if endpoint.who == "teacher" and request.environ[USER].role == "pupil":
        ignored = _parse_a_pupils_stop(endpoint, arguments)
    else:
        ignored = _parse(endpoint, arguments)
    reply = view(**arguments)
    if isinstance(reply, Response):
        return reply
    text = reply.model_dump_json()
    if ignored and endpoint.path.startswith("/v1/"):  # Classic replies never gain a key.
        text = json.dumps(json.loads(text) | {"ignored_fields": ignored}, ensure_ascii=False)
    return Response(text, endpoint.status, mimetype="application/json")


def read_body() -> bytes:
    """All of the request's body, if it comes in time."""
    size = min(request.content_length or MAX_BODY_BYTES, request.max_content_length or 0)
    seconds = SILENCE_SECONDS + size / _SLOWEST_BYTES_PER_SECOND
    try:
        with (
            connections.receiving(request.environ.get(CLIENT)),
            gevent.Timeout(seconds, TimeoutError),
        ):
            raw = request.get_data()
    except (TimeoutError, ClientDisconnected) as error:  # Werkzeug wraps a socket's errors.
        if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
            raise Refusal("request_timeout", Message("web.slow_body")) from None
        raise
    if len(raw) < (request.content_length or 0):
        raise Refusal("invalid_json", Message("web.cut_body"))
    return raw


def _parse_body(model: type[Model]) -> tuple[Model, list[str]]:
    """Also returns the names of unknown fields.

    The body is JSON whatever its Content-Type says, and an empty one is an empty object.
    A model may name its own limit as `max_bytes`.
    """
    most = getattr(model, "max_bytes", MAX_BODY_BYTES)
    takes_plan = "plan" in model.model_fields
    request.max_content_length = (_MAX_PLAN_BYTES if takes_plan else most) + 1
    raw = read_body() or b"{}"
    # Checked here too, since a chunked body declares no length.
    if len(raw) > (_MAX_PLAN_BYTES if takes_plan and b'"plan"' in raw else most):
        raise RequestEntityTooLarge
    if len(raw) > MAX_BODY_BYTES:
        return run_in_thread(len(raw), partial(_validate, model, raw))
    return _validate(model, raw)


def _validate(model: type[Model], raw: bytes) -> tuple[Model, list[str]]:
    try:
        text = raw.decode(json.detect_encoding(raw))
        parsed = from_json(text, allow_inf_nan=False)
    except UnicodeDecodeError:
        raise Refusal("invalid_json", Message("web.not_utf8")) from None
    except ValueError as error:
        surrogate = "hex escape" in str(error) or "surrogate" in str(error)
        hint = Message("web.broken_escape") if surrogate else None
        raise Refusal(
            "invalid_json", Message("web.not_json", cause=outside(error), more=[hint])
        ) from None
    try:
        body = model.model_validate(parsed, strict=True)
    except ValidationError as error:
        cause = describe(error) if isinstance(parsed, dict) else Message("web.not_an_object")
        raise Refusal("invalid_request", cause) from None
    return body, [name for name in parsed if name not in model.model_fields]
