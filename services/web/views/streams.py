"""What the routes with server-sent events share."""

from __future__ import annotations

from collections.abc import Iterator

from flask import Response

from services.model import Message, Refusal
from services.web.load import Load

HEARTBEAT = ": still here\n\n"
HEARTBEAT_SECONDS = 10


def event_stream(load: Load, messages: Iterator[str]) -> Response:
    if not load.may_hold:
        raise Refusal("overloaded", Message("web.too_many_streams"), retry_after=5)
    return Response(messages, mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})


def message(name: str, data: str) -> str:
    return f"event: {name}\ndata: {data}\n\n"
