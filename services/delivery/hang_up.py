"""Notices that a robot has closed its held poll. One that waits sends nothing, so a socket that
can be read has been closed."""

from __future__ import annotations

import select
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from socket import socket

import gevent
from gevent.monkey import get_original

_READABLE = 1  # for the event loop


def has_hung_up(connection: socket | None) -> bool:
    if connection is None:
        return False
    if sys.platform == "win32":  # It has no `poll`, and its `select` takes any socket's number.
        return bool(get_original("select", "select")([connection], [], [], 0)[0])
    readable = get_original("select", "poll")()
    readable.register(connection, select.POLLIN)
    return bool(readable.poll(0))


@contextmanager
def on_hang_up(connection: socket | None, wake: Callable[[], None]) -> Iterator[None]:
    if connection is None:
        yield
        return

    def once() -> None:
        watcher.stop()
        wake()

    with closing(gevent.get_hub().loop.io(connection.fileno(), _READABLE)) as watcher:
        watcher.start(once)
        yield
