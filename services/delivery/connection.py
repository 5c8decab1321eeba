"""One Redis connection that all callers share, by sending whatever waits as one pipeline.

A pool serves only as many calls as it has connections in each turn of the event loop. When
thousands of robots arrive at once the turns grow long, calls time out and are retried, and the
service never catches up. Here a longer turn makes a larger batch, whose writes share one disk sync.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gevent
from gevent.event import AsyncResult
from redis import ConnectionPool, ResponseError
from redis.backoff import NoBackoff
from redis.exceptions import TimeoutError as RedisTimeoutError
from redis.retry import Retry

from services.model import SetupError

_TIMEOUT_SECONDS = 3

RedisCommand = tuple[str | int, ...]


def open_pool(url: str) -> ConnectionPool:
    """Connects to nothing yet, so the service can start before Redis does."""
    try:
        return ConnectionPool.from_url(
            url,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),
            protocol=2,
        )
    except ValueError:
        raise SetupError("REDIS_URL must look like redis://host:6379/0.") from None


class SharedConnection:
    """Sends the calls of many greenlets in batches, and gives each its own reply."""

    def __init__(self, pool: ConnectionPool) -> None:
        self._pool = pool
        self._waiting: list[tuple[RedisCommand, AsyncResult[Any]]] = []
        self._sent: list[tuple[RedisCommand, AsyncResult[Any]]] = []
        self._sending = False

    def call(self, *command: str | int) -> Any:
        result: AsyncResult[Any] = AsyncResult()
        self._waiting.append((command, result))
        if not self._sending:
            self._sending = True
            gevent.spawn_raw(self._send_all)
        if isinstance(reply := result.get(), Exception):
            # A copy: one error shared by a batch would collect every caller's frames.
            raise type(reply)(*reply.args)
        return reply

    def abandon(self) -> None:
        for _, result in self._sent + self._take():
            result.set(RedisTimeoutError())

    def _send_all(self) -> None:
        while batch := self._take():
            self._sent = batch
            try:
                replies = self._exchange([command for command, _ in batch])
            except Exception as error:
                # Those who came meanwhile need not wait out a time-out of their own.
                batch += self._take()
                replies = [error] * len(batch)
            for (_, result), reply in zip(batch, replies, strict=True):
                result.set(reply)
            self._sent = []
        self._sending = False

    def _take(self) -> list[tuple[RedisCommand, AsyncResult[Any]]]:
        taken, self._waiting = self._waiting, []
        return taken

    def _exchange(self, commands: Sequence[RedisCommand]) -> list[Any]:
        connection: Any = self._pool.get_connection()
        replies = []
        try:
            connection.send_packed_command(connection.pack_commands(commands))
            for _ in commands:
                try:
                    replies.append(connection.read_response())
                except ResponseError as error:
                    replies.append(error)
        except BaseException:
            connection.disconnect()  # Replies may still be on their way.
            raise
        finally:
            self._pool.release(connection)
        return replies
