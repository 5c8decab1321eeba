"""Robots' open memories: keeping, changing and forgetting them."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from services.conversation.memory.known import Known
from services.conversation.memory.private_words import is_private
from services.conversation.memory.replacing import after
from services.conversation.memory.statements import note
from services.conversation.memory.wording import bare, plain
from services.delivery.memories import MemoryRecord
from services.delivery.store import Store
from services.model import Message, Refusal
from services.model.memories import MAX_MEMORIES, Fact, Memory, Remembered

_T = TypeVar("_T")

# A robot's settings, for each value of Known.pace and Known.loudness.
_SPEECH_SPEEDS = {-1: 0.8, 0: 1.0, 1: 1.2}
_VOLUMES = {-1: 50, 0: 70, 1: 90}


class Memories:
    """Only rules and people write them, never a model."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def record(self, robot_id: str) -> MemoryRecord:
        return MemoryRecord(self._store, robot_id)

    def known(self, robot_id: str) -> Known:
        return Known(self.record(robot_id).read().memories)

    def keep(self, robot_id: str, facts: Sequence[Fact]) -> None:
        """All of them or none."""

        def add(record: Remembered) -> None:
            for fact in facts:
                _put(record, fact, new_id())

        self._change(robot_id, add)

    def edit(self, robot_id: str, memory_id: str, text: str) -> Memory:
        if is_private(text):
            raise Refusal("private_fact", Message("memory.private_fact"))
        if not (words := bare(plain(text))):
            raise Refusal("invalid_request", Message("memory.empty"))
        fact = note(words)

        def replace(record: Remembered) -> Memory:
            record.memories.remove(_find(record, memory_id))
            return _put(record, fact, memory_id)

        return self._change(robot_id, replace)

    def delete(self, robot_id: str, memory_id: str) -> None:
        self._change(robot_id, lambda record: record.memories.remove(_find(record, memory_id)))

    def revise(self, robot_id: str, change: Callable[[Memory], Memory | None]) -> list[Memory]:
        """Returns those that `change` has altered or removed, as they were."""

        def apply(record: Remembered) -> list[Memory]:
            before = record.memories
            record.memories = [new for one in before if (new := change(one))]
            return [one for one in before if one not in record.memories]

        return self._change(robot_id, apply)

    def _change(self, robot_id: str, change: Callable[[Remembered], _T]) -> _T:
        """A wish for another voice goes into the robot's settings, and out again with it."""

        def watched(record: Remembered) -> tuple[Known, _T, Known]:
            return Known(list(record.memories)), change(record), Known(record.memories)

        old, outcome, new = self.record(robot_id).change(watched)
        changed = {one.topic for one in old.memories if one not in new.memories}
        changed |= {one.topic for one in new.memories if one not in old.memories}
        settings: dict[str, object] = {}
        if "pace" in changed:
            settings["speech_speed"] = _SPEECH_SPEEDS[new.pace]
        if "loudness" in changed:
            settings["volume"] = _VOLUMES[new.loudness]
        if settings:
            self._store.robots.configure(robot_id, settings)
        return outcome


def new_id() -> str:
    return f"mem_{secrets.token_hex(8)}"


def now() -> int:
    return round(time.time() * 1000)


def no_such_memory() -> Refusal:
    return Refusal("not_found", Message("memory.not_found"))


def _find(record: Remembered, memory_id: str) -> Memory:
    if found := next((one for one in record.memories if one.id == memory_id), None):
        return found
    raise no_such_memory()


def _put(record: Remembered, fact: Fact, memory_id: str) -> Memory:
    memory = Memory(id=memory_id, kept_at=now(), **fact.model_dump())
    record.memories = [*filter(None, (after(fact, one) for one in record.memories)), memory]
    if len(record.memories) > MAX_MEMORIES:
        raise Refusal("memory_full", Message("memory.full", most=MAX_MEMORIES))
    return memory
