"""Puts the app together."""

from __future__ import annotations

from contextlib import suppress
from functools import cache

import gevent
from flask import Flask, Response, jsonify, request
from gevent import monkey
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.middleware.proxy_fix import ProxyFix

from services.model import Message, Refusal, SetupError, outside
from services.orders.stops import is_stop
from services.runtime.logs import configure_logging
from services.settings import Settings, load_settings
from services.usecases.background import start_background
from services.usecases.transcribe import Transcriber
from services.web import metrics
from services.web.access import Access
from services.web.console import blueprint as console
from services.web.context import EXTENSION, Context
from services.web.errors import render
from services.web.load import Load
from services.web.middleware import ROUTE, PollMiddleware, internal_error
from services.web.openapi import build_document
from services.web.polling import Polling
from services.web.routing import MAX_BODY_BYTES, Routes, guard, mount
from services.web.views import (
    agents,
    audio,
    classic,
    commands,
    devices,
    documents,
    keys,
    library,
    memories,
    messages,
    plans,
    retries,
    robots,
    schedules,
    shows,
    transcriptions,
)
from services.wiring import Fleet, Planning, build_planning, build_recognizer, build_service

_PLANNING_ROUTES = (plans.routes, shows.planning_routes, documents.routes, audio.routes)
_FLEET_ROUTES = (
    commands.routes,
    messages.routes,
    retries.routes,
    robots.routes,
    devices.routes,
    shows.routes,
    library.routes,
    schedules.routes,
    memories.routes,
    transcriptions.routes,
    keys.routes,
    agents.routes,
    classic.routes,
    metrics.routes,
)


def create_app(settings: Settings | None = None) -> Flask:
    """The whole service, with its planners. It runs in a process that gevent has patched."""
    settings = settings or load_settings()
    if not monkey.is_module_patched("socket"):
        raise SetupError(
            "storymotion needs gunicorn's gevent worker, without --preload: "
            "add `-c python:services.gunicorn_conf`, or run `storymotion serve`."
        )
    planning, fleet = build_service(settings)
    is_stop("停")  # Loads its words, so that the first stop does not wait for them.
    app = _assemble(planning, fleet, (*_PLANNING_ROUTES, *_FLEET_ROUTES))
    app.extensions[transcriptions.TRANSCRIBER] = _start_transcriber(settings)
    start_background(fleet.store, fleet.worker, settings.planner_slots)
    gevent.spawn(fleet.show_starter.leaders.run)
    gevent.spawn(fleet.scheduling.firing.run)
    gevent.spawn(app.extensions[EXTENSION].load.run)
    return app


def create_preview_app(settings: Settings) -> Flask:
    """The console and planning alone, with no Redis."""
    return _assemble(build_planning(settings), None, _PLANNING_ROUTES)


def _assemble(planning: Planning, fleet: Fleet | None, groups: tuple[Routes, ...]) -> Flask:
    settings = planning.settings
    configure_logging(settings.log_level)
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES + 1
    app.url_map.merge_slashes = False
    app.json.sort_keys = False  # type: ignore[attr-defined]
    load = Load(settings.max_held_polls)
    app.extensions[EXTENSION] = Context(planning, fleet, load)

    endpoints = [endpoint for group in groups for endpoint in group.endpoints]
    for endpoint in endpoints:
        mount(app, endpoint)
    document = cache(lambda: build_document(endpoints))
    app.add_url_rule("/openapi.json", "openapi", lambda: jsonify(document()))
    app.register_blueprint(console)
    app.register_error_handler(Exception, _error_reply)
    app.after_request(_finish_reply)

    access = Access(settings, fleet.store, fleet.pupil_keys) if fleet else Access(settings, None)
    pages = [name for name in app.view_functions if name.startswith(f"{console.name}.")]
    guard(app, access, endpoints, ["openapi", *pages])

    def listening(address: str) -> None:
        """The server calls this at start, so that a key that must be made is shown at once."""
        with suppress(Refusal):  # If Redis is down, the first request makes the key.
            if access.needs_key(address):
                access.api_key.digest()

    app.extensions[f"{EXTENSION}.listening"] = listening
    inner = app.wsgi_app
    if hops := settings.trusted_proxies:
        inner = ProxyFix(inner, x_for=hops, x_proto=hops)
    polling = Polling(planning, fleet, load) if fleet else None
    app.wsgi_app = PollMiddleware(inner, access, polling)  # type: ignore[method-assign]
    return app


def _start_transcriber(settings: Settings) -> Transcriber | None:
    if not (recognizer := build_recognizer(settings)):
        return None
    transcriber = Transcriber(recognizer, settings.model_timeout_seconds)
    gevent.spawn(transcriber.warm_up)
    return transcriber


def _error_reply(error: Exception) -> Response:
    body, status, headers = render(_as_refusal(error), request.path)
    if isinstance(error, MethodNotAllowed):
        headers.append(("Allow", ", ".join(error.valid_methods or ())))
    return Response(body, status, headers)


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if not isinstance(error, HTTPException):
        return internal_error()
    if error.code == 404:
        return Refusal("not_found", Message("web.no_route"))
    if error.code == 405:
        return Refusal("method_not_allowed", Message("web.wrong_method", method=request.method))
    if error.code == 413:
        return Refusal("body_too_large", Message("web.body_too_large"))
    return Refusal("invalid_request", outside(error.description or error.name))


def _finish_reply(response: Response) -> Response:
    request.environ[ROUTE] = request.endpoint or "other"
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
