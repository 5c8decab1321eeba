"""The plan cache, divided among the shards."""

from __future__ import annotations

from services.delivery.scripts import Scripts
from services.delivery.sweeper import Entry, Sweeper
from services.delivery.together import together


class CachedPlans:
    """Plans by their request's digest. A sweep drops the oldest."""

    def __init__(self, scripts: Scripts, sweeper: Sweeper) -> None:
        self._scripts = scripts
        self._sweeper = sweeper
        self._size: int | None = None  # set while a plan was added since the last trim

    def get(self, digest: str) -> str | None:
        plan = self._scripts.call("HGET", self._scripts.keys.shard(digest).prefix + "plans", digest)
        return plan.decode() if plan else None

    def put(self, digest: str, plan: str, *, size: int) -> None:
        self._change(digest, plan)
        self._size = size

    def trim(self) -> None:
        size, self._size = self._size, None
        if size is not None:
            self._sweeper.trim("plan_order", size, self._drop)

    def _drop(self, entries: list[Entry]) -> int:
        return len(together(lambda entry: self._change(entry.member, None), entries))

    def _change(self, digest: str, plan: str | None) -> None:
        prefix = self._scripts.keys.shard(digest).prefix
        keys = (prefix + "plans", prefix + "plan_order")
        self._scripts.run_at(prefix, "plan_cache", keys, digest=digest, plan=plan)
