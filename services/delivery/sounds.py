"""The cache of spoken clauses: two shelves, each bounded in bytes, in Redis or in memory."""

from __future__ import annotations

import secrets
from collections import OrderedDict
from collections.abc import Callable, Mapping
from functools import partial
from importlib import resources
from typing import Any, Protocol

from redis import RedisError

from services.delivery.connection import SharedConnection, open_pool
from services.delivery.policy import Policy
from services.model import Refusal

FORMAT_VERSION = 1
# Texts outlive their sounds, so that a sound can be made again. This holds some 90,000 clauses.
_TEXT_BYTES = 32 * 1024 * 1024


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
        self._pool = open_pool(url)
        self._connection = SharedConnection(self._pool)
        self._prefix = prefix = f"{policy.namespace}:speech:{FORMAT_VERSION}"
        self.sounds: Shelf = _RedisShelf(
            self._call, f"{prefix}:sounds", sound_bytes, policy.horizon
        )
        self.texts: Shelf = _RedisShelf(self._call, f"{prefix}:texts", _TEXT_BYTES, policy.horizon)

    def secret(self) -> bytes:
        """What makes ids unguessable. The first replica to ask makes it."""
        self._call("SET", f"{self._prefix}:secret", secrets.token_hex(32), "NX")
        return bytes(self._call("GET", f"{self._prefix}:secret"))

    def close(self) -> None:
        self._pool.disconnect()

    def _call(self, *command: Any) -> Any:
        try:
            return self._connection.call(*command)
        except RedisError as error:
            raise Refusal(
                "store_unavailable",
                f"Redis is not available ({type(error).__name__}). `storymotion doctor` says why.",
                retry_after=1,
            ) from error


class _RedisShelf:
    def __init__(self, call: Callable[..., Any], name: str, most_bytes: int, life: int) -> None:
        script = (resources.files("services.delivery") / "lua/sounds.lua").read_text("utf-8")
        self._run = partial(call, "EVAL", script, 1, name)
        self._life = life
        self._most_bytes = most_bytes

    def get(self, item_id: str, field: str) -> bytes | None:
        value: bytes | None = self._run(item_id, self._life, field)
        return value

    def put(self, item_id: str, fields: Mapping[str, bytes]) -> None:
        self._run(
            item_id,
            self._life,
            self._most_bytes,
            *(part for pair in fields.items() for part in pair),
        )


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
