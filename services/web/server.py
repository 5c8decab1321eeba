"""gevent's own server, in one process: for `preview`, and for Windows, which has no gunicorn."""

from __future__ import annotations

import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import gevent
from flask import Flask
from gevent.pywsgi import WSGIHandler, WSGIServer

from services.web.connections import CLIENT, connections

MOST_CONNECTIONS = 500
MOST_HELD_POLLS = 300  # which leaves room for consoles, and for a stop


class _Handler(WSGIHandler):
    def read_request(self, raw_requestline: Any) -> Any:
        with suppress(OSError):  # The client has gone, and gevent would print a traceback.
            return super().read_request(raw_requestline)
        return False

    def get_environ(self) -> Any:
        return super().get_environ() | {CLIENT: self.socket}

    def handle_one_response(self) -> None:
        with connections.answering(self.socket):
            super().handle_one_response()


class _Server(WSGIServer):
    handler_class = _Handler

    def handle(self, client: Any, address: Any) -> None:
        # A reply's head and body are written apart, and the body would wait for an ACK.
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with connections.serving(client), suppress(OSError):
            super().handle(client, address)


@contextmanager
def serving(app: Flask, listener: Any) -> Iterator[WSGIServer]:
    """Answers from now on. The server's `serve_forever` returns at Ctrl-C."""
    address = listener.getsockname()[0]
    listener.setblocking(False)
    # The access rules need the listening address in SERVER_NAME; gevent would put a host name.
    server = _Server(listener, app, log=None, error_log=None, environ={"SERVER_NAME": address})
    connections.limit(MOST_CONNECTIONS)
    app.extensions["storymotion.listening"](address)
    for number in (signal.SIGINT, signal.SIGTERM):
        gevent.signal_handler(number, server.close)
    server.start()
    try:
        yield server
    finally:
        server.close()
