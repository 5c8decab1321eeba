"""Small things that one request leaves for the next, and that Redis forgets by itself."""

from __future__ import annotations

import json
from typing import Any

from services.delivery.digests import digest
from services.delivery.store import Store

_FORMAT = 1


class Notes:
    """One kind of note, by name. A key holds only the name's digest."""

    def __init__(self, store: Store, kind: str, seconds: int) -> None:
        self._store = store
        self._kind = kind
        self._seconds = seconds

    def put(self, name: str, note: object) -> None:
        stored = json.dumps({"format_version": _FORMAT, "note": note})
        self._store.call("SET", self._key(name), stored, "EX", self._seconds)

    def get(self, name: str) -> Any:
        stored = self._store.call("GET", self._key(name))
        return json.loads(stored)["note"] if stored else None

    def take(self, name: str) -> Any:
        """Of two that take a note at once, one gets it."""
        note = self.get(name)
        return note if note and self._store.call("DEL", self._key(name)) else None

    def _key(self, name: str) -> str:
        return self._store.space(f"note:{digest(name)[:32]}").key(self._kind)
