"""The way in to everything that is kept in Redis."""

from __future__ import annotations

from typing import Any

from redis import Redis

from services.delivery.commands import Commands
from services.delivery.connection import open_pool
from services.delivery.jobs import Jobs
from services.delivery.listener import Listener
from services.delivery.policy import Policy
from services.delivery.robot_protocol import RobotProtocol
from services.delivery.robots import Robots
from services.delivery.scripts import Scripts
from services.delivery.stops import Stops

_SWEEP_BATCH = 100


class Store:
    """Commands, robots, planning jobs and events on one Redis, with counters and caches."""

    def __init__(self, url: str, policy: Policy) -> None:
        self.policy = policy
        self._pool = open_pool(url)
        self._scripts = Scripts(self._pool, policy)
        self.listener = Listener(Redis(connection_pool=self._pool), self._scripts.channel)
        self.commands = Commands(self._scripts)
        self.robots = Robots(self._scripts)
        # A stop has a connection of its own, so that it never waits behind a flood of other work.
        self.stops = Stops(Scripts(self._pool, policy), self.listener)
        self.robot_protocol = RobotProtocol(
            self._scripts, Scripts(self._pool, policy), self.listener, self.stops
        )
        self.jobs = Jobs(self._scripts)

    def close(self) -> None:
        self._pool.disconnect()

    def sweep(self) -> None:
        while self._scripts.run("sweep", batch=_SWEEP_BATCH)["more"]:
            pass

    def totals(self) -> dict[str, Any]:
        return self._scripts.run("totals")

    def check_rate_limit(self, client: str, per_minute: int) -> None:
        """Counts one submission, or refuses it. A limit of 0 is no limit."""
        if per_minute:
            self._scripts.run("rate_limit", client=client, limit=per_minute)

    def cached_plan(self, digest: str) -> str | None:
        return self._scripts.run("plan_cache", digest=digest).get("plan")

    def cache_plan(self, digest: str, plan: str, *, size: int) -> None:
        self._scripts.run("plan_cache", digest=digest, plan=plan, size=size)

    def adopt_api_key(self, digest: str) -> str:
        """Returns the digest in force, which is this one if there was none."""
        return str(self._scripts.run("api_key", digest=digest)["digest"])
