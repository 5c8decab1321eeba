"""What every request passes first: access, the headers of every reply, counting, and polls."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Any

from services.model import Message, Refusal
from services.web.access import Access, Environ
from services.web.errors import render
from services.web.metrics import request_counter
from services.web.polling import Polling

_log = logging.getLogger(__name__)

Headers = list[tuple[str, str]]
StartResponse = Callable[..., Any]
WsgiApp = Callable[[Environ, StartResponse], Iterable[bytes]]

ROUTE = "storymotion.route"

_REQUEST_ID = re.compile(r"[!-~]{1,64}")
_EXPOSED = "Retry-After, X-Provider, X-Degraded, X-Degraded-Cause"
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"),
    (
        "Access-Control-Allow-Headers",
        "Content-Type, X-API-Key, X-Pupil, Authorization, Idempotency-Key",
    ),
    ("Access-Control-Allow-Private-Network", "true"),
    ("Access-Control-Max-Age", "600"),
]


def internal_error() -> Refusal:
    _log.exception("request failed")
    return Refusal("internal_error", Message("web.internal_error"))


class PollMiddleware:
    """Checks access, answers polls itself, and passes every other request to Flask."""

    def __init__(self, app: WsgiApp, access: Access, polling: Polling | None) -> None:
        self._app = app
        self._access = access
        self._polling = polling

    def __call__(self, environ: Environ, start_response: StartResponse) -> Iterable[bytes]:
        headers: Headers = []
        # Echoed, so that an agent can tell its reply from one that the network repeated.
        if _REQUEST_ID.fullmatch(request_id := environ.get("HTTP_X_REQUEST_ID", "")):
            headers.append(("X-Request-ID", request_id))

        def start(status: str, own: Headers, exc_info: object = None) -> Any:
            request_counter(environ.get(ROUTE, "other"), status[:3]).inc()
            return start_response(status, own + headers, exc_info)

        try:
            return self._answer(environ, start, headers)
        except Refusal as refusal:
            body, status, own = render(refusal, environ["PATH_INFO"])
        except Exception:
            body, status, own = render(internal_error())
        start(f"{status} {HTTPStatus(status).phrase}", [*own, ("Content-Length", str(len(body)))])
        return [body]

    def _answer(self, environ: Environ, start: StartResponse, headers: Headers) -> Iterable[bytes]:
        # Flask reads "//v1" as "/v1", so the key's guard must too.
        path = environ["PATH_INFO"] = "/" + environ["PATH_INFO"].lstrip("/")
        if origin := self._access.foreign_origin(environ):
            headers += [
                ("Access-Control-Allow-Origin", origin),
                ("Access-Control-Expose-Headers", _EXPOSED),
                ("Vary", "Origin"),
            ]
            if environ["REQUEST_METHOD"] == "OPTIONS":
                start("204 No Content", _PREFLIGHT)
                return []
        self._access.check(environ)
        if not (self._polling and path.startswith("/poll/")):
            return self._app(environ, start)
        environ[ROUTE] = "poll"
        self._access.permit(environ, "robot")
        body = self._polling.answer(environ, headers)
        start(
            "200 OK",
            [
                ("Content-Type", "application/json"),
                ("Content-Length", str(len(body))),
                ("Cache-Control", "no-store"),
            ],
        )
        return [body]
