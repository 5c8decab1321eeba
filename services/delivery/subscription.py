"""One connection that listens to channels on one primary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import gevent
from gevent.queue import Queue
from redis import ConnectionPool, RedisError
from redis.exceptions import MovedError
from redis.exceptions import TimeoutError as RedisTimeoutError

from services.delivery.outage import FailedOver

# As lua/_base.lua decides it: from version 7 on, a cluster keeps a channel on its slot's node.
_HAS_SHARD_CHANNELS = "return redis.REDIS_VERSION_NUM"


class Subscription:
    """Hands on confirmations and messages until its first failure. Then a new one is needed."""

    def __init__(
        self,
        pool: ConnectionPool,
        *,
        clustered: bool,
        greeting: bytes,
        on_message: Callable[[bytes, bytes | None], None],
    ) -> None:
        self.listening = False
        self._pool = pool
        self._clustered = clustered
        self._greeting = greeting  # a channel with no messages, which shows that it may listen
        self._on_message = on_message  # None in place of a message: the channel is now heard
        self._requests: Queue[tuple[str, bytes]] = Queue()
        self._leaving: Counter[bytes] = Counter()
        self.task = gevent.spawn(self._run)  # ends with the error that ended it

    def add(self, channel: bytes) -> None:
        self._requests.put(("SUBSCRIBE", channel))

    def remove(self, channel: bytes) -> None:
        self._leaving[channel] += 1
        self._requests.put(("UNSUBSCRIBE", channel))

    def _run(self) -> RedisError:
        try:
            connection: Any = self._pool.get_connection()
        except RedisError as error:
            return error
        sender = None
        try:
            sharded = False
            if self._clustered:
                connection.send_command("EVAL", _HAS_SHARD_CHANNELS, 0)
                sharded = bool(connection.read_response())
            connection.send_command("SUBSCRIBE", self._greeting)
            connection.read_response()
            self.listening = True
            sender = gevent.spawn(self._send, connection, sharded)
            while True:
                self._take(*self._read(connection))
        except MovedError:
            return FailedOver()
        except RedisError as error:
            return error
        except (OSError, AttributeError):  # The sender failed, and closed the socket.
            return RedisError("ConnectionError")
        finally:
            self.listening = False
            if sender is not None:
                sender.kill(block=False)
            connection.disconnect()
            self._pool.release(connection)

    def _send(self, connection: Any, sharded: bool) -> None:
        with suppress(RedisError):  # The reader fails too.
            while True:
                requests = [self._requests.get()]
                requests += [self._requests.get() for _ in range(self._requests.qsize())]
                if not self.listening:
                    return
                commands = [
                    (f"S{verb}" if sharded and b"{" in channel else verb, channel)
                    for verb, channel in requests
                ]
                connection.send_packed_command(connection.pack_commands(commands))

    def _read(self, connection: Any) -> Any:
        try:
            return connection.read_response(disconnect_on_error=False)
        except RedisTimeoutError:
            self._requests.put(("PING", b""))
            return connection.read_response(disconnect_on_error=False)

    def _take(self, kind: bytes, channel: bytes, body: Any = None) -> None:
        if kind in (b"message", b"smessage"):
            self._on_message(channel, body)
        elif kind in (b"subscribe", b"ssubscribe"):
            if channel not in self._leaving:
                self._on_message(channel, None)
        elif kind != b"pong":
            if channel not in self._leaving:
                raise FailedOver  # The server let go of the channel, because its slot has moved.
            self._leaving[channel] -= 1
            if not self._leaving[channel]:
                del self._leaving[channel]
