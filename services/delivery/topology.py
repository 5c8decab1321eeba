"""Which primary holds which slot. redis-py's Sentinel and Cluster clients find that out."""

from __future__ import annotations

import logging
from collections import defaultdict
from contextlib import suppress
from time import monotonic
from typing import Any

import gevent
from redis import ConnectionPool, Redis, RedisError, ResponseError
from redis.backoff import NoBackoff
from redis.cluster import ClusterNode, RedisCluster
from redis.exceptions import ClusterDownError, RedisClusterException
from redis.retry import Retry
from redis.sentinel import Sentinel

from services.delivery.clocks import Clock
from services.delivery.location import Address, locate

_log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 3
_ASKING_SECONDS = 1  # shorter, since another server can be asked
_REFRESH_GAP_SECONDS = 0.2


class Topology:
    """The primaries behind REDIS_URL. It connects to nothing yet, so Redis may start later."""

    def __init__(self, url: str) -> None:
        self.location = locate(url)
        self.failovers = 0  # how often a primary was replaced, which can lose its last writes
        self.layout = 0  # rises whenever a slot has another primary
        self._clocks: defaultdict[Address | None, Clock] = defaultdict(Clock)
        self._pools: dict[Address, ConnectionPool] = {}
        self._primary = self.location.addresses[0] if self.location.kind == "single" else None
        self._slots: list[Address | None] = []  # for a cluster
        self._primaries = [self._primary] if self._primary else []
        self._finder: Any = None  # the Sentinel or Cluster client
        self._refreshing: gevent.Greenlet[..., RedisError | None] | None = None
        self._refreshed_at = 0.0

    def primary(self, slot: int) -> Address:
        if not (found := self.known_primary(slot)):
            self.await_refresh()
            if not (found := self.known_primary(slot)):
                raise ClusterDownError("no node serves the slot")
        return found

    def known_primary(self, slot: int) -> Address | None:
        return self._slots[slot] if self._slots else self._primary

    def clock(self, slot: int) -> Clock:
        return self._clocks[self.known_primary(slot)]

    def primaries(self) -> list[Address]:
        if not self._primaries:
            self.await_refresh()
        return self._primaries

    def pool(self, address: Address) -> ConnectionPool:
        if address not in self._pools:
            place = address._asdict() if address.port else {"path": address.host}
            options = self._options(_TIMEOUT_SECONDS) | place
            self._pools[address] = ConnectionPool(retry=Retry(NoBackoff(), 0), **options)
        return self._pools[address]

    def client(self, address: Address) -> Redis:
        return Redis(connection_pool=self.pool(address))

    def refresh(self) -> gevent.Greenlet[..., RedisError | None]:
        """Asks again, in the background. Callers share one inquiry."""
        if self._refreshing is None or self._refreshing.ready():
            self._refreshing = gevent.spawn(self._refresh)
        return self._refreshing

    def await_refresh(self) -> None:
        if error := self.refresh().get():
            raise type(error)(*error.args)

    def close(self) -> None:
        if self._refreshing is not None:
            self._refreshing.kill()
        for pool in self._pools.values():
            pool.disconnect()
        if self._finder is not None:
            for client in getattr(self._finder, "sentinels", [self._finder]):
                client.close()

    def _options(self, timeout: float) -> dict[str, Any]:
        timeouts = {"socket_timeout": timeout, "socket_connect_timeout": timeout}
        return {**timeouts, "protocol": 2, **self.location.options}

    def _finder_options(self) -> dict[str, Any]:
        """A client, unlike a pool, is told of TLS with `ssl`."""
        options = self._options(_ASKING_SECONDS)
        options.pop("db", None)
        return options | {"ssl": True} if options.pop("connection_class", None) else options

    def _refresh(self) -> RedisError | None:
        """Returns its error, as gevent would print it. What was known stays."""
        gevent.sleep(max(0, self._refreshed_at + _REFRESH_GAP_SECONDS - monotonic()))
        before = self._primary, self._slots
        try:
            if self.location.kind == "cluster":
                self._slots = self._ask_cluster()
            elif self.location.kind == "sentinel":
                self._primary = self._ask_sentinels()
            else:
                self._primary = self._ask_server()
        except RedisError as error:
            return error
        except RedisClusterException as error:
            cause = error.__cause__
            return cause if isinstance(cause, RedisError) else RedisError(str(error))
        except TypeError:
            return RedisError("unknown option")
        finally:
            self._refreshed_at = monotonic()
        if before != (self._primary, self._slots):
            self._note_change()
        return None

    def _note_change(self) -> None:
        before = self._primaries
        self._primaries = sorted(filter(None, {self._primary, *self._slots}))
        self.layout += 1
        for gone in set(before) - set(self._primaries):
            _log.warning("A Redis primary was replaced", extra={"cause": str(gone)})
            self.failovers += 1
            self.pool(gone).disconnect(inuse_connections=False)

    def _ask_cluster(self) -> list[Address | None]:
        if self._finder is None:
            self._finder = RedisCluster(
                startup_nodes=[ClusterNode(*one) for one in self.location.addresses],  # type: ignore[no-untyped-call]
                require_full_coverage=False,
                **self._finder_options(),
            )
        else:
            # The URL's names outlast the addresses that the nodes had.
            self._finder.nodes_manager.initialize(self.location.addresses)
        slots: list[Address | None] = [None] * 16384
        addresses = {one.name: Address(one.host, one.port) for one in self._finder.get_nodes()}
        for slot, nodes in self._finder.nodes_manager.slots_cache.items():
            slots[slot] = addresses[nodes[0].name]
        return slots

    def _ask_sentinels(self) -> Address:
        if self._finder is None:
            options = self._finder_options() | {"username": None, "password": None}
            options |= self.location.sentinel_login | {"retry": Retry(NoBackoff(), 0)}
            self._finder = Sentinel(self.location.addresses, sentinel_kwargs=options)
        return Address(*self._finder.discover_master(self.location.primary_name))

    def _ask_server(self) -> Address:
        """One that has been made a replica names its primary."""
        [address] = self.location.addresses
        role: dict[str, Any] = {}
        with suppress(ResponseError):  # An ACL may forbid the question.
            role = self.client(address).info("replication") if address.port else {}
        if role.get("master_link_status") == "up":
            return Address(str(role["master_host"]), role["master_port"])
        return address
