"""Tries a write on every primary, and gives a new primary the writes that it may have lost."""

from __future__ import annotations

import logging

from gevent.lock import Semaphore

from services.delivery.keys import Shard
from services.delivery.outage import MOVING, Outage
from services.delivery.recent_writes import Note, RecentWrites
from services.delivery.scripts import Scripts
from services.delivery.together import together
from services.delivery.topology import Topology

_log = logging.getLogger(__name__)


class Primaries:
    """What `Stops` must know of the servers before a robot may move."""

    def __init__(self, scripts: Scripts, topology: Topology, recent: RecentWrites) -> None:
        self._scripts = scripts
        self._topology = topology
        self._recent = recent
        self._histories: dict[object, str] = {}  # each primary's replication id
        self._restarts = 0  # how often another history was found at the same address
        # None at first, since a worker that has died may have left notes.
        self._mended: tuple[int, int] | None = None if recent.enabled else (0, 0)
        self._mending = Semaphore()

    @property
    def in_doubt(self) -> bool:
        """Whether a primary was replaced, and has not been given the recent writes yet."""
        return self._mended != (self._topology.failovers, self._restarts)

    def probe(self) -> None:
        """Raises Outage if any primary would refuse a write."""
        topology, shards = self._topology, self._scripts.keys.shards
        if topology.location.kind == "sentinel":
            topology.refresh()  # A replaced primary takes writes for a while, and then drops them.
        one_each = {topology.known_primary(shard.slot): shard for shard in shards}
        together(self._probe, one_each.values())

    def mend(self) -> bool:
        """Applies the recent writes again, if in doubt. True if it did so after a failover."""
        with self._mending:
            if not self.in_doubt:
                return False
            before, state = self._mended, (self._topology.failovers, self._restarts)
            if redone := sum(together(self._redo, self._recent.by_robot().items())):
                _log.warning(
                    "Redis had lost writes, which were made again", extra={"cause": redone}
                )
            self._mended = state
            return state[0] != (before[0] if before else 0)

    def _probe(self, shard: Shard) -> None:
        try:
            reply = self._scripts.run_at(shard.prefix, "probe", [shard.prefix + "probe"])
        except Outage as outage:
            if outage.cause == MOVING:  # Its node answers, and the other shards are not affected.
                return
            raise
        address = self._topology.known_primary(shard.slot)
        if history := reply.get("history"):
            self._restarts += self._histories.get(address, history) != history
            self._histories[address] = history

    def _redo(self, robot: tuple[str, list[Note]]) -> int:
        return int(self._scripts.run("redo", robot=robot[0], notes=robot[1])["redone"])
