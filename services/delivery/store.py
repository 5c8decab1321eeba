"""The way in to everything that is kept in Redis."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from redis import RedisError

from services.delivery.cached_plans import CachedPlans
from services.delivery.commands import Commands
from services.delivery.connection import Argument
from services.delivery.jobs import Backlog, Jobs
from services.delivery.keys import Keys
from services.delivery.listener import Listener
from services.delivery.migration import Migration
from services.delivery.outage import Outage, cause_of
from services.delivery.policy import Policy
from services.delivery.primaries import Primaries
from services.delivery.recent_writes import RecentWrites
from services.delivery.robot_protocol import RobotProtocol
from services.delivery.robots import Robots
from services.delivery.scripts import Scripts
from services.delivery.space import Space
from services.delivery.stops import Stops
from services.delivery.sweeper import Sweeper
from services.delivery.topology import Topology


class Store:
    """Commands, robots, planning jobs and events in Redis, with counters and caches."""

    def __init__(self, url: str, policy: Policy) -> None:
        self.policy = policy
        self.topology = topology = Topology(url)
        self.keys = keys = Keys(policy.namespace, topology.location.options.get("db", 0))
        recent = RecentWrites(enabled=topology.location.addresses[0].port != 0)
        connect = partial(Scripts, topology, keys, policy, recent)
        self.migration = Migration(connect(), topology)
        self._await_format = self.migration.await_done
        self.scripts = scripts = connect(self._await_format)
        self.listener = Listener(topology, keys)
        backlog = Backlog(scripts)
        self.commands = Commands(scripts, backlog)
        self.robots = Robots(scripts)
        # A stop has a connection of its own, so that it never waits behind a flood of other work.
        urgent = connect(self._await_format)
        self.stops = Stops(
            urgent, self.listener, Primaries(urgent, topology, recent), self._await_format
        )
        polls = connect(self._await_format)
        self.robot_protocol = RobotProtocol(scripts, polls, self.listener, self.stops)
        self.jobs = Jobs(scripts)
        self._sweeper = Sweeper(scripts, policy, backlog)
        self._plans = CachedPlans(scripts, self._sweeper)

    def close(self) -> None:
        self.topology.close()

    def space(self, name: str) -> Space:
        return Space(self.scripts, name)

    def call(self, command: str, key: str | bytes, *arguments: Argument) -> Any:
        """Sends a plain command to the primary that holds its key."""
        return self.scripts.call(command, key, *arguments)

    def scan(self) -> Iterator[str]:
        """Every key under REDIS_PREFIX, perhaps more than once. Never call it in a request."""
        self._await_format()
        try:
            for address in self.topology.primaries():
                found = self.topology.client(address).scan_iter(f"{self.keys.namespace}:*", 1000)
                yield from (key.decode() for key in found)
        except RedisError as error:
            raise Outage(cause_of(error)) from error

    def sweep(self) -> None:
        self._sweeper.sweep()
        self._plans.trim()

    def totals(self) -> dict[str, Any]:
        totals: Counter[str] = Counter()
        counts: Counter[str] = Counter()
        for one in self.scripts.run_on_shards(
            "totals", ("totals", "robots", "due", "jobs")
        ).values():
            totals.update(one.pop("totals"))
            counts.update(one)
        return {"totals": totals, **counts}

    def check_rate_limit(self, client: str, per_minute: int) -> None:
        """Counts one submission, or refuses it. A limit of 0 is no limit."""
        if per_minute:
            self.space(f"client:{client}").run("rate_limit", ["rate"], limit=per_minute)

    def cached_plan(self, digest: str) -> str | None:
        return self._plans.get(digest)

    def cache_plan(self, digest: str, plan: str, *, size: int) -> None:
        self._plans.put(digest, plan, size=size)

    def has_api_key(self) -> bool:
        return self.migration.has_key(self.space("access").key("api_key"))

    def adopt_api_key(self, digest: str) -> str:
        """Returns the digest in force, which is this one if there was none."""
        return str(self.space("access").run("api_key", ["api_key"], digest=digest)["digest"])
