"""One subscription for each process, which wakes held polls, event streams and planners."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import NamedTuple

import gevent
from gevent.event import Event
from redis import Redis, RedisError

from services.delivery.outage import cause_of

_log = logging.getLogger(__name__)

JOBS = "*"  # watch this in place of a robot's id to hear of new stories to plan

_PING_SECONDS = 5
_RECONNECT_SECONDS = 0.25
_MAX_UNREAD_EVENTS = 1000


class Failure(NamedTuple):
    """Why the listener hears nothing."""

    cause: str  # in words
    since: float  # on the monotonic clock


class Watch:
    """One waiter's view of a robot's events."""

    __slots__ = ("_woken", "events", "ignore", "missed")

    def __init__(self, ignore: Collection[str], keep_events: bool) -> None:
        self.ignore = ignore
        self.events: deque[str] | None = deque() if keep_events else None
        self.missed = False  # events were lost, so the watcher should read the state again
        self._woken = Event()

    def wait(self, seconds: float) -> bool:
        woken = self._woken.wait(seconds)
        self._woken.clear()
        return woken

    def wake(self, event: str | None = None) -> None:
        if self.events is not None:
            if event is None or len(self.events) >= _MAX_UNREAD_EVENTS:
                self.missed = True
            else:
                self.events.append(event)
        self._woken.set()


class Listener:
    """Receives every event from Redis, and wakes those who watch that robot."""

    def __init__(self, redis: Redis, channel: str) -> None:
        self.failure: Failure | None = None
        self._redis = redis
        self._channel = channel
        self._watches: dict[str, list[Watch]] = {}

    @contextmanager
    def watch(
        self, robot_id: str, *, ignore: Collection[str] = (), keep_events: bool = False
    ) -> Iterator[Watch]:
        """Enter this before reading the state, so that no change falls between the two."""
        watch = Watch(ignore, keep_events)
        watches = self._watches.setdefault(robot_id, [])
        watches.append(watch)
        try:
            yield watch
        finally:
            watches.remove(watch)
            if not watches:
                del self._watches[robot_id]

    def wake_all(self) -> None:
        for watches in self._watches.values():
            for watch in watches:
                watch.wake()

    def run(self) -> None:
        """Listens forever, in a process that gevent has patched."""
        while True:
            try:
                for _ in self._listen():
                    if self.failure:
                        _log.info("Redis is back")
                    self.failure = None
                    self.wake_all()
            except RedisError as error:
                if not self.failure:
                    _log.warning("Redis is unreachable", extra={"cause": type(error).__name__})
                since = self.failure.since if self.failure else monotonic()
                self.failure = Failure(cause_of(error), since)
                gevent.sleep(_RECONNECT_SECONDS)

    def _listen(self) -> Iterator[None]:
        """Yields whenever a subscription begins: what came before it was missed."""
        with self._redis.pubsub() as subscription:
            subscription.subscribe(self._channel)
            pinged = False
            while True:
                message = subscription.get_message(timeout=_PING_SECONDS)
                if message is None:
                    if pinged:
                        raise RedisError("no answer to a ping")
                    subscription.ping()
                elif message["type"] == "subscribe":
                    yield
                elif message["type"] == "message":
                    self._dispatch(*message["data"].decode().split(" ", 2))
                pinged = message is None

    def _dispatch(self, robot_id: str, kind: str, event: str) -> None:
        for watch in self._watches.get(robot_id, ()):
            if kind not in watch.ignore:
                watch.wake(event)
