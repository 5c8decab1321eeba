"""The cache of spoken clauses: two shelves, each bounded in bytes, in Redis or in memory."""

from __future__ import annotations

import secrets
import zlib
from collections import OrderedDict
from collections.abc import Callable, Mapping
from importlib import resources
from typing import Any, Protocol

from redis import RedisError

from services.delivery.connection import Link
from services.delivery.keys import SHARDS, slot_of
from services.delivery.policy import Policy
from services.delivery.topology import Topology
from services.model import Message, Refusal
from services.model.program import PROGRAM

FORMAT_VERSION = 1
# Texts outlive their sounds, so that a sound can be made again. This holds some 90,000 clauses.
_TEXT_BYTES = 32 * 1024 * 1024
_SECTION_BYTES = 16 * 1024 * 1024


class Shelf(Protocol):
    """Items by id. When it is full, it drops those that were used longest ago."""

    def get(self, item_id: str, field: str) -> bytes | None: ...

    def put(self, item_id: str, fields: Mapping[str, bytes]) -> None: ...


class MemorySounds:
    """For `preview` and `plan`, which have no Redis."""

    def __init__(self, sound_bytes: int) -> None:
        self.sounds: Shelf = _MemoryShelf(sound_bytes)
        self.texts: Shelf = _MemoryShelf(_TEXT_BYTES)

    def secret(self) -> bytes:
        return secrets.token_bytes(32)

    def close(self) -> None:
        pass


class RedisSounds:
    """Shared by replicas. It has its own connection, so that no poll waits behind a sound."""

    def __init__(self, url: str, policy: Policy, sound_bytes: int) -> None:
        self._topology = Topology(url)
        self._link = Link(self._topology)
        self._prefix = prefix = f"{policy.namespace}:speech:{FORMAT_VERSION}"
        self.sounds: Shelf = _RedisShelf(
            self._call, f"{prefix}:sounds", sound_bytes, policy.horizon
        )
        self.texts: Shelf = _RedisShelf(self._call, f"{prefix}:texts", _TEXT_BYTES, policy.horizon)

    def secret(self) -> bytes:
        """What makes ids unguessable. The first replica to ask makes it."""
        key = f"{self._prefix}:secret"
        self._call(key, "SET", key, secrets.token_hex(32), "NX")
        return bytes(self._call(key, "GET", key))

    def close(self) -> None:
        self._topology.close()

    def _call(self, key: str, *command: Any) -> Any:
        try:
            return self._link.call(slot_of(key), *command)
        except RedisError as error:
            raise Refusal(
                "store_unavailable",
                Message("store.no_sounds", error=type(error).__name__, program=PROGRAM),
                retry_after=1,
            ) from error


class _RedisShelf:
    """Each item is a key of its own. A large shelf is indexed in sections, each with its share."""

    def __init__(self, call: Callable[..., Any], name: str, most_bytes: int, life: int) -> None:
        self._script = (resources.files("services.delivery") / "lua/sounds.lua").read_text("utf-8")
        self._call = call
        self._name = name
        self._life = life
        self._sections = max(1, min(SHARDS, most_bytes // _SECTION_BYTES))
        self._section_bytes = most_bytes // self._sections

    def get(self, item_id: str, field: str) -> bytes | None:
        value: bytes | None = self._on_item("HGET", item_id, field)
        if value is not None:
            self._use(item_id, len(value))
            self._on_item("PEXPIRE", item_id, self._life)
        return value

    def put(self, item_id: str, fields: Mapping[str, bytes]) -> None:
        # The index comes first, so that an item is never outside the bound.
        if item_id not in self._use(item_id, sum(map(len, fields.values()))):
            self._on_item("HSET", item_id, *(part for pair in fields.items() for part in pair))
            self._on_item("PEXPIRE", item_id, self._life)

    def _use(self, item_id: str, size: int) -> list[str]:
        """Returns the items that had to go."""
        section = f"{self._name}:{{{zlib.crc32(item_id.encode()) % self._sections}}}"
        keys = (f"{section}:used", f"{section}:sizes", f"{section}:none")
        given = (item_id, size, self._life, self._section_bytes)
        reply = self._call(section, "EVAL", self._script, len(keys), *keys, *given)
        dropped = [one.decode() for one in reply]
        for one in dropped:
            self._on_item("UNLINK", one)
        return dropped

    def _on_item(self, command: str, item_id: str, *arguments: object) -> Any:
        key = f"{self._name}:item:{item_id}"
        return self._call(key, command, key, *arguments)


class _MemoryShelf:
    def __init__(self, most_bytes: int) -> None:
        self._items: OrderedDict[str, Mapping[str, bytes]] = OrderedDict()
        self._room = most_bytes

    def get(self, item_id: str, field: str) -> bytes | None:
        if item_id not in self._items:
            return None
        self._items.move_to_end(item_id)
        return self._items[item_id][field]

    def put(self, item_id: str, fields: Mapping[str, bytes]) -> None:
        self._room += _size(self._items.pop(item_id, {})) - _size(fields)
        self._items[item_id] = fields
        while self._room < 0:
            self._room += _size(self._items.popitem(last=False)[1])


def _size(fields: Mapping[str, bytes]) -> int:
    return sum(len(value) + 200 for value in fields.values())  # with what Python adds to each
