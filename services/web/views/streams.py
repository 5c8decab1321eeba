"""What the routes with server-sent events share."""

from __future__ import annotations

from collections.abc import Iterator

from flask import Response

from services.model import Refusal
from services.web.load import Load

HEARTBEAT = ": still here\n\n"
HEARTBEAT_SECONDS = 10


def event_stream(load: Load, messages: Iterator[str]) -> Response:
    if not load.may_hold:
        raise Refusal("overloaded", "Too many streams are open (MAX_HELD_POLLS).", retry_after=5)
    return Response(messages, mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})


def message(name: str, data: str) -> str:
    return f"event: {name}\ndata: {data}\n\n"
