"""Sends stops, and knows whether one could get through. While none could, no robot may move on."""

from __future__ import annotations

import logging
import secrets
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any, NamedTuple, TypeVar

import gevent

from services.delivery.digests import digest
from services.delivery.halts import Halt, halt_from
from services.delivery.listener import Listener
from services.delivery.outage import FROZEN, Outage, StopNotStored
from services.delivery.pending_stops import PendingStops, Stop
from services.delivery.primaries import Primaries
from services.delivery.scripts import Scripts
from services.model import Message

_log = logging.getLogger(__name__)

# An outage is noticed within the check's period and its patience: 2 s.
_CHECK_SECONDS = 0.5
_TICK_SECONDS = 0.1
# Counted in turns of the event loop, so that a busy worker does not blame Redis.
_PATIENCE_TICKS = 15
# After an outage, polls wait this long, for every replica to store the stops that it has kept.
_SETTLE_SECONDS = 1.0
# Longer after a failover, since each replica of the service finds the new primary by itself.
_FAILOVER_SETTLE_SECONDS = 5.0

_Reply = TypeVar("_Reply")


class StoredStop(NamedTuple):
    """What a stop did."""

    id: str  # the stop's id
    cancelled: int  # how many commands it ended
    halt: Halt | None  # whether the robot is known to be still


class Stops:
    """Stores stops, keeps those that Redis refuses, and watches that Redis would take one."""

    def __init__(
        self,
        scripts: Scripts,
        listener: Listener,
        primaries: Primaries,
        await_format: Callable[[], None],
    ) -> None:
        self.pending = PendingStops()
        self.outage: Message | None = None  # why a stop could not get through, if it could not
        self.on_outage: Callable[[Message], None] = lambda cause: None  # told of each new cause
        self._scripts = scripts
        self._listener = listener
        self._primaries = primaries
        self._await_format = await_format
        self._failed_at = self._open_at = 0.0

    def send(
        self, robot_id: str, *, latch: bool = True, idempotency_key: str | None = None
    ) -> StoredStop:
        """Cancels the robot's commands, unless `idempotency_key` has made one already."""
        stop = Stop(f"stop_{secrets.token_hex(8)}", robot_id, latch)
        try:
            if self.outage == FROZEN:
                raise Outage(FROZEN)
            reply = self._store(stop, idempotency_key)
        except Outage as outage:
            self.pending.add(stop)
            self._note(outage.cause)
            raise StopNotStored(outage.cause) from None
        return StoredStop(stop.id, reply["cancelled"], halt_from(reply))

    def check(self) -> None:
        """Stores the pending stops. Raises Outage unless a new one would reach a held poll."""
        try:
            self._await_format()  # Here, or a conversion would pass for a frozen Redis.
            _or_give_up(self._primaries.probe)
            if self._primaries.mend():
                self._open_at = monotonic() + _FAILOVER_SETTLE_SECONDS
            for stop in self.pending.all():
                self._store(stop)
                self.pending.remove(stop)
        except Outage as outage:
            self._failed_at = monotonic()
            self._note(outage.cause)
            raise
        # The listener gets a moment to reconnect.
        deaf = self._listener.failure
        if deaf and monotonic() - max(deaf.since, self._failed_at) > _SETTLE_SECONDS:
            self._note(deaf.cause)
            raise Outage(deaf.cause)
        self._note(None)

    def catch_up(self) -> None:
        """Raises Outage during one, and ends it as soon as it can. Otherwise it costs nothing."""
        if self.outage == FROZEN:
            raise Outage(FROZEN)
        if self.outage or self._primaries.in_doubt:
            self.check()

    def await_settled(self) -> None:
        """Call it before a robot is given anything."""
        self.catch_up()
        while (left := self._open_at - monotonic()) > 0:
            gevent.sleep(left)
            self.catch_up()

    def run(self) -> None:
        while True:
            try:
                self.check()
            except Outage:
                gevent.sleep(_TICK_SECONDS)
            else:
                gevent.sleep(_CHECK_SECONDS)

    def _note(self, cause: Message | None) -> None:
        if cause == self.outage:
            return
        self.outage = cause
        if cause:
            _log.warning("Redis cannot store a stop, so robots pause", extra={"cause": cause})
            self.on_outage(cause)
        else:
            _log.info("Redis can store a stop again")
            self._open_at = max(self._open_at, monotonic() + _SETTLE_SECONDS)

    def _store(self, stop: Stop, idempotency_key: str | None = None) -> dict[str, Any]:
        store = partial(
            self._scripts.run,
            "stop",
            robot=stop.robot_id,
            stop_id=stop.id,
            latch=stop.latch,
            idempotency_key=idempotency_key and digest(idempotency_key),
        )
        return _or_give_up(store)


def _or_give_up(call: Callable[[], _Reply]) -> _Reply:
    """Sooner than the connection's time-out. A script may still run later."""

    def attempt() -> _Reply | Outage:
        try:
            return call()
        except Outage as outage:  # gevent would print it.
            return outage

    running = gevent.spawn(attempt)
    for _ in range(_PATIENCE_TICKS):
        running.join(_TICK_SECONDS)
        if running.ready():
            reply: _Reply | Outage = running.get()
            if isinstance(reply, Outage):
                raise reply
            return reply
    raise Outage(FROZEN)
