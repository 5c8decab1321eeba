"""One connection to each primary that all callers share, by sending what waits as one pipeline.

A pool serves only as many calls as it has connections in each turn of the event loop. When
thousands of robots arrive at once the turns grow long, calls time out and are retried, and the
service never catches up. Here a longer turn makes a larger batch, whose writes share one disk sync.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any

import gevent
import hiredis
from gevent.event import AsyncResult
from redis import ConnectionPool, RedisError, ResponseError
from redis.exceptions import AskError, MovedError, TryAgainError
from redis.exceptions import TimeoutError as RedisTimeoutError

from services.delivery.location import Address
from services.delivery.outage import FailedOver, NotReplicated, is_misdirected
from services.delivery.topology import Topology

_REPLICA_PATIENCE_MS = 700  # Twice this is still less than a stop waits.
_MOVE_PATIENCE_SECONDS = 1

Argument = str | bytes | int | float
_pack: Callable[..., bytes] = hiredis.pack_command  # Its own type allows only one argument.


class Link:
    """One shared connection to each primary."""

    def __init__(self, topology: Topology) -> None:
        self._topology = topology
        self._connections: dict[Address, SharedConnection] = {}

    def call(self, slot: int, *command: Argument) -> Any:
        """Sends it again only if a cluster's node turned it away unread."""
        topology, failovers, deadline = self._topology, self._topology.failovers, 0.0
        while True:
            try:
                return self._connection(topology.primary(slot)).call(*command)
            # An ASK is waited out, not followed: listeners stay on the old node until the end.
            except (AskError, MovedError, TryAgainError) as error:
                deadline = deadline or monotonic() + _MOVE_PATIENCE_SECONDS
                if monotonic() > deadline:
                    raise
                if isinstance(error, MovedError):
                    topology.await_refresh()
                else:
                    gevent.sleep(0.02)
                if topology.failovers != failovers:
                    raise FailedOver from None
            except RedisError as error:
                if is_misdirected(error):
                    topology.refresh()
                raise

    def abandon(self) -> None:
        for connection in self._connections.values():
            connection.abandon()

    def _connection(self, address: Address) -> SharedConnection:
        if address not in self._connections:
            pool, replicas = self._topology.pool(address), self._topology.location.wait_replicas
            self._connections[address] = SharedConnection(pool, replicas)
        return self._connections[address]


class SharedConnection:
    """Sends the calls of many greenlets in batches, and gives each its own reply."""

    def __init__(self, pool: ConnectionPool, wait_replicas: int = 0) -> None:
        self._pool = pool
        self._wait_replicas = wait_replicas
        self._waiting: list[tuple[bytes, AsyncResult[Any]]] = []
        self._sent: list[tuple[bytes, AsyncResult[Any]]] = []
        self._sending = False

    def call(self, *command: Argument) -> Any:
        result: AsyncResult[Any] = AsyncResult()
        # Here, so that a bad argument fails only its own call. redis-py's packer is slower.
        self._waiting.append((_pack(command), result))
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
                replies = self._replicated([command for command, _ in batch])
            except Exception as error:
                # Those who came meanwhile need not wait out a time-out of their own.
                batch += self._take()
                replies = [error] * len(batch)
            for (_, result), reply in zip(batch, replies, strict=True):
                result.set(reply)
            self._sent = []
        self._sending = False

    def _take(self) -> list[tuple[bytes, AsyncResult[Any]]]:
        taken, self._waiting = self._waiting, []
        return taken

    def _replicated(self, commands: Sequence[bytes]) -> list[Any]:
        if not self._wait_replicas:
            return self._exchange(commands)
        wait = _pack(("WAIT", self._wait_replicas, _REPLICA_PATIENCE_MS))
        *replies, copies = self._exchange([*commands, wait])
        if isinstance(copies, int) and copies >= self._wait_replicas:
            return replies
        failure = NotReplicated() if isinstance(copies, int) else copies
        return [reply if isinstance(reply, Exception) else failure for reply in replies]

    def _exchange(self, commands: Sequence[bytes]) -> list[Any]:
        connection: Any = self._pool.get_connection()
        replies = []
        try:
            connection.send_packed_command([b"".join(commands)])
            for _ in commands:
                try:
                    replies.append(connection.read_response())
                except ResponseError as error:
                    replies.append(error)
            if any(isinstance(one, ResponseError) and is_misdirected(one) for one in replies):
                connection.disconnect()  # A managed Redis points its name at the new primary.
        except BaseException:
            connection.disconnect()  # Replies may still be on their way.
            raise
        finally:
            self._pool.release(connection)
        return replies
