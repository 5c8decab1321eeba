"""One robot's memories in Redis, with the attempts at its password and conversations' notes."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from services.delivery.digests import digest
from services.delivery.store import Store
from services.model.memories import Remembered

_T = TypeVar("_T")


class Attempt(NamedTuple):
    """Whether a password may be tried."""

    left: int = 0  # the attempts after this one
    wait: int = 0  # if it may not, the seconds until it may


class MemoryRecord:
    """Any number of processes may change it at once. Making one costs no call."""

    def __init__(self, store: Store, robot_id: str) -> None:
        self.space = store.space(f"memory:{robot_id}")

    def read(self) -> Remembered:
        return _parse(self._get("record"))

    def change(self, change: Callable[[Remembered], _T]) -> _T:
        """`change` alters the record that it is given. It may be called again."""
        while True:
            seen = self._get("record")
            record = _parse(seen)
            outcome = change(record)
            text = None if record == Remembered() else record.model_dump_json()
            if (text or "").encode() == seen or "stored" in self.space.run(
                "put_memories", ["record"], seen=hashlib.sha1(seen).hexdigest(), record=text
            ):
                return outcome

    def count_attempt(self, most: int, pause_seconds: int) -> Attempt:
        pause = pause_seconds * 1000
        return Attempt(**self.space.run("count_attempt", ["attempts"], most=most, pause=pause))

    def clear_attempts(self) -> None:
        self._delete("attempts")

    def note(self, name: str, conversation: str) -> str:
        return self._get(_note(name, conversation)).decode()

    def put_note(self, name: str, conversation: str, text: str, seconds: int) -> None:
        self.space.call("SET", self.space.key(_note(name, conversation)), text, "EX", seconds)

    def drop_note(self, name: str, conversation: str) -> None:
        self._delete(_note(name, conversation))

    def erase(self) -> None:
        self._delete("record")
        self.clear_attempts()

    def _get(self, name: str) -> bytes:
        return bytes(self.space.call("GET", self.space.key(name)) or b"")

    def _delete(self, name: str) -> None:
        self.space.call("DEL", self.space.key(name))


def _note(name: str, conversation: str) -> str:
    return f"{name}:{digest(conversation)}"


def _parse(stored: bytes) -> Remembered:
    return Remembered.model_validate_json(stored) if stored else Remembered()
