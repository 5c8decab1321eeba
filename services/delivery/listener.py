"""Wakes held polls, event streams and planners. A process hears only what it has a watcher for."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import NamedTuple

import gevent
from gevent.event import Event
from redis import RedisError

from services.delivery.keys import Keys, slot_of
from services.delivery.location import Address
from services.delivery.outage import FailedOver, cause_of
from services.delivery.subscription import Subscription
from services.delivery.topology import Topology
from services.model import Message

_log = logging.getLogger(__name__)

JOBS = "*"  # watch this in place of a robot's id to hear of new stories to plan
# A robot's own reports, which have a channel of their own. lua/_records.lua lists them too.
REPORTS = frozenset({"step", "progress", "presence", "running", "halted", "cue"})

_TEND_SECONDS = 0.25
_LINGER_SECONDS = 5  # between two polls, a robot's channel is kept
_CONFIRM_SECONDS = 1
_MAX_UNREAD_EVENTS = 1000


class Failure(NamedTuple):
    """Why the listener hears nothing."""

    cause: Message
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


class _Channel:
    __slots__ = ("heard", "name", "subscription", "watches")

    def __init__(self, name: bytes) -> None:
        self.name = name
        self.watches: list[Watch] = []
        self.subscription: Subscription | None = None
        self.heard = False  # Redis has confirmed the subscription


class Listener:
    """Subscribes to what is watched, on the primary that publishes it."""

    def __init__(self, topology: Topology, keys: Keys) -> None:
        self.failure: Failure | None = None
        self._topology = topology
        self._keys = keys
        self._channels: dict[bytes, _Channel] = {}
        self._subscriptions: dict[Address, Subscription] = {}
        self._layout = 0  # the topology's, when the channels were last placed
        self._homeless = False  # some channel has no subscription

    @contextmanager
    def watch(
        self, topic: str, *, ignore: Collection[str] = (), keep_events: bool = False
    ) -> Iterator[Watch]:
        """Enter this before reading the state, so that no change falls between the two.

        `topic` is a robot's id, a Space's topic, or JOBS.
        """
        watch = Watch(ignore, keep_events)
        channels = [self._channel(name.encode()) for name in self._names(topic, ignore)]
        for channel in channels:
            channel.watches.append(watch)
        try:
            # A confirmation that comes later wakes the watcher, who then reads the state again.
            while not self.failure and any(one.subscription and not one.heard for one in channels):
                if not watch.wait(_CONFIRM_SECONDS):
                    break
            watch.missed = False
            yield watch
        finally:
            for channel in channels:
                channel.watches.remove(watch)

    def run(self) -> None:
        """Listens forever, in a process that gevent has patched."""
        tidied_at = monotonic()
        try:
            while True:
                try:
                    self._tend()
                except RedisError as error:
                    self._fail(error)
                if self.failure:  # A dead machine takes seconds to fail each call.
                    self._topology.refresh()
                if monotonic() - tidied_at > _LINGER_SECONDS:
                    tidied_at = monotonic()
                    self._drop_unwatched()
                gevent.sleep(_TEND_SECONDS)
        finally:
            gevent.killall([one.task for one in self._subscriptions.values()])

    def _names(self, topic: str, ignore: Collection[str]) -> list[str]:
        if topic == JOBS:
            return [self._keys.jobs_channel]
        if "{" in topic:
            return [topic]
        name = self._keys.robot_channel(topic)
        return [name] if REPORTS.issubset(ignore) else [name, f"{name}/reports"]

    def _channel(self, name: bytes) -> _Channel:
        if name not in self._channels:
            self._channels[name] = _Channel(name)
            self._place(self._channels[name])
        return self._channels[name]

    def _place(self, channel: _Channel) -> None:
        home = self._topology.known_primary(slot_of(channel.name))
        subscription = self._subscriptions.get(home) if home else None
        self._homeless |= subscription is None
        if subscription is not channel.subscription:
            if channel.subscription:
                channel.subscription.remove(channel.name)
            channel.subscription, channel.heard = subscription, False
            if subscription:
                subscription.add(channel.name)

    def _tend(self) -> None:
        """Keeps one subscription on each primary, and each channel on its own primary."""
        primaries = self._topology.primaries()
        for address, subscription in list(self._subscriptions.items()):
            if address not in primaries:
                subscription.task.kill()
            elif subscription.task.ready():
                self._fail(subscription.task.value or RedisError())
            else:
                continue
            del self._subscriptions[address]
        if self.failure and all(
            one in self._subscriptions and self._subscriptions[one].listening for one in primaries
        ):
            _log.info("Redis is back")
            self.failure = None
        for address in set(primaries) - self._subscriptions.keys():
            self._homeless = True
            self._subscriptions[address] = Subscription(
                self._topology.pool(address),
                clustered=self._topology.location.kind == "cluster",
                greeting=f"{self._keys.jobs_channel}/greeting".encode(),
                on_message=self._dispatch,
            )
        if self._homeless or self._layout != self._topology.layout:
            self._homeless, self._layout = False, self._topology.layout
            for channel in self._channels.values():
                self._place(channel)

    def _fail(self, error: RedisError) -> None:
        self._topology.refresh()
        if isinstance(error, FailedOver):  # Only a slot has moved.
            return
        if not self.failure:
            _log.warning("Redis is unreachable", extra={"cause": type(error).__name__})
        self.failure = Failure(cause_of(error), self.failure.since if self.failure else monotonic())

    def _drop_unwatched(self) -> None:
        for channel in [one for one in self._channels.values() if not one.watches]:
            del self._channels[channel.name]
            if channel.subscription:
                channel.subscription.remove(channel.name)

    def _dispatch(self, name: bytes, message: bytes | None) -> None:
        if not (channel := self._channels.get(name)):
            return
        if message is None:
            channel.heard = True
            for watch in channel.watches:
                watch.wake()
        elif channel.watches:
            kind, _, event = message.decode().partition(" ")
            for watch in channel.watches:
                if kind not in watch.ignore:
                    watch.wake(event)
