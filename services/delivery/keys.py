"""The names of keys and channels. Keys with the same {tag} share a cluster's slot.

Robots are divided among shards by their ids. A shard's indexes share a slot with its robots, so
one script changes a robot and its indexes together.
"""

from __future__ import annotations

import itertools
import zlib
from typing import NamedTuple

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from services.delivery.policy import FORMAT_VERSION

SHARDS = 64  # part of the format
_INDEXES = ("robots", "strangers", "due", "jobs", "ended", "totals")


def slot_of(key: str | bytes) -> int:
    return key_slot(key.encode() if isinstance(key, str) else key)


def _spread_tags() -> list[str]:
    """One tag in each equal range of slots, so that equal nodes get equal shares."""
    tags: dict[int, str] = {}
    numbers = itertools.count()
    while len(tags) < SHARDS:
        tag = f"r{next(numbers)}"
        tags.setdefault(slot_of(tag) * SHARDS // REDIS_CLUSTER_HASH_SLOTS, tag)
    return [tags[place] for place in range(SHARDS)]


_TAGS = _spread_tags()


class Shard(NamedTuple):
    """One share of the fleet."""

    prefix: str  # the start of its keys
    slot: int  # the slot of all of them
    indexes: tuple[str, ...]  # the keys that its robots share


class Keys:
    """The names under one REDIS_PREFIX."""

    def __init__(self, namespace: str, database: int = 0) -> None:
        self.namespace = namespace
        # Channels, unlike keys, are shared between a server's databases.
        self._events = f"events:{database}"
        self.jobs_channel = f"{namespace}:{FORMAT_VERSION}:jobs:{database}"
        self.shards = [
            Shard(prefix, slot_of(prefix), tuple(prefix + name for name in _INDEXES))
            for prefix in map(self.prefix, _TAGS)
        ]

    def prefix(self, tag: str) -> str:
        return f"{self.namespace}:{FORMAT_VERSION}:{{{tag}}}:"

    def shard(self, name: str) -> Shard:
        return self.shards[zlib.crc32(name.encode()) % SHARDS]

    def channel(self, prefix: str) -> str:
        return prefix + self._events

    def robot_channel(self, robot_id: str) -> str:
        return f"{self.shard(robot_id).prefix}{self._events}:{robot_id}"

    def of_robot(self, robot_id: str) -> tuple[str, ...]:
        """In the order that lua/_records.lua reads them."""
        prefix, _, indexes = self.shard(robot_id)
        return (
            f"{prefix}robot:{robot_id}",
            f"{prefix}queue:{robot_id}",
            f"{prefix}history:{robot_id}",
            f"{prefix}commands:{robot_id}",
            *indexes,
            f"{prefix}{self._events}:{robot_id}",
        )
