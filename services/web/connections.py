"""Keeps room for a stop: slow requests time out, and silent connections make way for new ones."""

from __future__ import annotations

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any

import gevent

# For a new connection's head, and for any pause within a body. Bad Wi-Fi stalls for less.
SILENCE_SECONDS = 15
_SENDING_SECONDS = 60
_MOST_SPARE = 100
CLIENT = "gunicorn.socket"  # where a request's environ has its connection


class Connections:
    """A process's connections. One whose request is being answered is never closed."""

    def __init__(self) -> None:
        self._limit = float("inf")
        self._open = 0
        # Those that the worker waits to hear from, the longest silent first.
        self._silent: dict[socket.socket, None] = {}
        self._new: dict[socket.socket, float] = {}  # when each that has sent no request came

    @property
    def crowded(self) -> bool:
        """So many requests are being answered that little is left to close."""
        return self._open - len(self._silent) > self._limit * 0.95

    def limit(self, size: int) -> None:
        """Call it before the server accepts anything, with the most that it can hold."""
        self._limit = size - min(_MOST_SPARE, size // 10)
        gevent.spawn(self._close_slow_heads)

    def manage(self, worker: Any) -> None:
        """Takes over a gunicorn worker's connections."""
        handle, handle_request = worker.handle, worker.handle_request

        def serve(listener: socket.socket, client: socket.socket, address: object) -> None:
            with self.serving(client):
                handle(listener, client, address)

        def answer(name: object, request: object, client: socket.socket, peer: object) -> None:
            try:
                with self.answering(client):
                    handle_request(name, request, client, peer)
            except TimeoutError:  # The client does not read its reply.
                raise StopIteration from None  # gunicorn's word for closing the connection

        worker.handle, worker.handle_request = serve, answer
        self.limit(worker.worker_connections)

    @contextmanager
    def receiving(self, client: socket.socket | None) -> Iterator[None]:
        """Around the reading of a body. A pause in it raises TimeoutError."""
        if client is None:  # Under another server.
            yield
            return
        self._silent[client] = None
        client.settimeout(SILENCE_SECONDS)
        try:
            yield
        except BaseException:
            with suppress(OSError):
                client.shutdown(socket.SHUT_RD)  # Or gunicorn would wait for the body's rest.
            raise
        finally:
            self._silent.pop(client, None)
            client.settimeout(_SENDING_SECONDS)

    @contextmanager
    def serving(self, client: socket.socket) -> Iterator[None]:
        """Around a connection's whole life."""
        self._open += 1
        if self._open > self._limit and self._silent:
            self._close(next(iter(self._silent)))
        self._silent[client], self._new[client] = None, monotonic()
        try:
            yield
        finally:
            self._open -= 1
            self._silent.pop(client, None)
            self._new.pop(client, None)

    @contextmanager
    def answering(self, client: socket.socket) -> Iterator[None]:
        """Around one request, from the end of its head."""
        self._silent.pop(client, None)
        self._new.pop(client, None)
        client.settimeout(_SENDING_SECONDS)
        yield
        client.settimeout(None)
        self._silent[client] = None

    def _close_slow_heads(self) -> None:
        while True:
            gevent.sleep(1)
            too_old = monotonic() - SILENCE_SECONDS
            for client in [one for one, since in self._new.items() if since < too_old]:
                self._close(client)

    def _close(self, client: socket.socket) -> None:
        """Its greenlet then reads the end of the stream, and leaves."""
        self._silent.pop(client, None)
        self._new.pop(client, None)
        with suppress(OSError):
            client.shutdown(socket.SHUT_RDWR)


connections = Connections()
