"""Pupils' keys. Only their digests are stored."""

from __future__ import annotations

import hmac
import json
import secrets
import time
from typing import Any

from pydantic import BaseModel, Field

from services.delivery.digests import digest
from services.delivery.outage import Outage
from services.delivery.records import Time
from services.delivery.store import Store
from services.model import Message, Refusal
from services.model.users import PUPIL_KEY_PREFIX

MAX_KEYS = 1_000
_FORMAT_VERSION = 1


class PupilKey(BaseModel):
    """A pupil's key, without its secret."""

    key_id: str = Field(description="Names the key, and does not give it away.")
    role: str = Field("pupil", description="What the key may do.")
    name: str = Field(description="The pupil or the class that it is for.")
    created_at: Time = Field(description="When it was made.")


class PupilKeys:
    """Makes, finds, lists and revokes pupils' keys."""

    def __init__(self, store: Store) -> None:
        self._stops = store.stops
        self._space = store.space("pupil_keys")
        self._records = self._space.key("records")
        # So that a pupil's stop is kept like a teacher's while Redis is away.
        self._last_seen: dict[str, bytes] = {}

    def make(self, name: str) -> tuple[str, PupilKey]:
        """Returns the secret too, which nothing can tell afterwards."""
        if self._space.call("HLEN", self._records) >= MAX_KEYS:
            raise Refusal("too_many_keys", Message("access.too_many_keys", limit=MAX_KEYS))
        secret = PUPIL_KEY_PREFIX + secrets.token_hex(16)
        record: dict[str, Any] = {
            "format_version": _FORMAT_VERSION,
            "key_id": _id_of(secret),
            "digest": digest(secret),
            "name": name,
            "created_at": round(time.time() * 1000),
        }
        self._space.call("HSET", self._records, record["key_id"], json.dumps(record))
        return secret, PupilKey.model_validate(record)

    def find(self, secret: str) -> PupilKey | None:
        record = json.loads(self._read(_id_of(secret)) or "null")
        if record and hmac.compare_digest(record["digest"], digest(secret)):
            return PupilKey.model_validate(record)
        return None

    def all(self) -> list[PupilKey]:
        """Newest first."""
        keys = map(PupilKey.model_validate_json, self._space.call("HVALS", self._records))
        return sorted(keys, key=lambda key: (key.created_at, key.key_id), reverse=True)

    def revoke(self, key_id: str) -> None:
        self._last_seen.pop(key_id, None)
        if not self._space.call("HDEL", self._records, key_id):
            raise Refusal("not_found", Message("access.unknown_key"))

    def _read(self, key_id: str) -> bytes | None:
        if self._stops.outage and key_id in self._last_seen:
            return self._last_seen[key_id]
        try:
            record: bytes | None = self._space.call("HGET", self._records, key_id)
        except Outage:
            if key_id not in self._last_seen:
                raise
            return self._last_seen[key_id]
        self._last_seen.pop(key_id, None)
        if record:
            self._last_seen[key_id] = record
            if len(self._last_seen) > MAX_KEYS:
                del self._last_seen[next(iter(self._last_seen))]
        return record


def _id_of(secret: str) -> str:
    return f"key_{digest(secret)[:16]}"
