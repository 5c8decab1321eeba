"""What one conversation has of the vault: its key for a few minutes, and what waits for that.

Both are in Redis, for any worker. The key is sealed to the conversation's id, which is not there.
"""

from __future__ import annotations

from collections.abc import Sequence

from pydantic import TypeAdapter

from providers.voices.base import Language
from services.conversation.memory.private_requests import Wish
from services.delivery.memories import MemoryRecord
from services.model.memories import Lock
from services.usecases.memory import sealing
from services.usecases.memory.vault import fits

OPEN_MINUTES = 3
_WAITING_SECONDS = 60
_OPEN, _WAITING = "open:1", "waiting:1"  # each with its format's version
_WISHES = TypeAdapter(list[Wish])


class Opening:
    """Making one costs no call."""

    def __init__(self, record: MemoryRecord, conversation: str) -> None:
        self._record = record
        self._conversation = conversation
        self._own_key = sealing.key_from_conversation(conversation)

    def key(self, lock: Lock) -> bytes | None:
        """None once the time is up, or the password has changed."""
        sealed = self._record.note(_OPEN, self._conversation)
        key = bytes.fromhex(sealing.unseal(sealed, self._own_key)) if sealed else None
        return key if key and fits(key, lock) else None

    def open(self, key: bytes) -> None:
        sealed = sealing.seal(key.hex(), sealing.public_key(self._own_key))
        self._record.put_note(_OPEN, self._conversation, sealed, OPEN_MINUTES * 60)

    def close(self) -> None:
        self._record.drop_note(_OPEN, self._conversation)
        self.stop_waiting()

    def waiting_in(self) -> Language | None:
        """The language in which the password has been asked for, if it has."""
        note = self._record.note(_WAITING, self._conversation)
        return ("zh" if note.endswith(" zh") else "en") if note else None

    def wait(self, wishes: Sequence[Wish], lock: Lock, language: Language) -> None:
        """They may hold a fact, so they are sealed like one."""
        sealed = sealing.seal(_WISHES.dump_json(list(wishes)).decode(), lock.public_key)
        note = f"{lock.public_key} {sealed} {language}"
        self._record.put_note(_WAITING, self._conversation, note, _WAITING_SECONDS)

    def take_waiting(self, key: bytes) -> list[Wish]:
        note = self._record.note(_WAITING, self._conversation).split()
        self.stop_waiting()
        is_current = note[:1] == [sealing.public_key(key)]
        return _WISHES.validate_json(sealing.unseal(note[1], key)) if is_current else []

    def stop_waiting(self) -> None:
        self._record.drop_note(_WAITING, self._conversation)
