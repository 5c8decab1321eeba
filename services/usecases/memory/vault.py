"""One robot's private memories, and the password that opens them."""

from __future__ import annotations

import hmac
import math
import secrets
from collections.abc import Callable, Collection
from typing import NamedTuple, TypeVar

from services.conversation.memory.digits import SECRET_DIGITS
from services.conversation.memory.private_requests import is_fit_password, password_of, readings_of
from services.conversation.memory.private_words import UNOWNED, mentions, spelled
from services.delivery.digests import digest
from services.delivery.memories import MemoryRecord
from services.model import Message, Refusal
from services.model.memories import (
    MAX_PRIVATE_MEMORIES,
    Lock,
    PrivateKind,
    Remembered,
    SealedMemory,
)
from services.usecases.memory import sealing
from services.usecases.memory.memories import new_id, no_such_memory, now

_T = TypeVar("_T")

MOST_ATTEMPTS = 5
_PAUSE_SECONDS = 15 * 60


class Opened(NamedTuple):
    """A private memory, for someone who has given the password."""

    id: str
    kept_at: int
    kind: PrivateKind
    label: str  # whose it is, or what it is for
    text: str


class Vault:
    """A `key` is what `unlock` returns. It is never stored as it is."""

    def __init__(self, record: MemoryRecord) -> None:
        self.record = record

    def unlock(self, said: str) -> bytes:
        if not (lock := self.record.read().lock):
            raise no_password()
        attempt = self.record.count_attempt(MOST_ATTEMPTS, _PAUSE_SECONDS)
        if attempt.wait:
            raise _too_many(attempt.wait)
        for reading in readings_of(said):
            if fits(key := sealing.key_from_password(reading, lock.salt), lock):
                self.record.clear_attempts()
                return key
        if not attempt.left:
            raise _too_many(_PAUSE_SECONDS)
        raise Refusal("wrong_password", Message("memory.wrong_password", left=attempt.left))

    def set_password(self, said: str, old_key: bytes | None) -> bytes:
        """Seals every fact anew, which also closes every conversation. Returns the new key."""
        check_password(said)
        salt = secrets.token_hex(16)
        key = sealing.key_from_password(password_of(said), salt)
        lock = Lock(salt=salt, public_key=sealing.public_key(key))

        def change(record: Remembered) -> None:
            if record.lock:
                facts = _open_all(record, old_key)
                record.private = [_seal(one, lock) for one in facts]
            record.lock = lock

        self.record.change(change)
        return key

    def has(self, kind: PrivateKind, label: str) -> bool:
        record = self.record.read()
        slot = _slot(kind, label, record.lock) if record.lock else None
        return any(one.slot == slot for one in record.private)

    def keep(self, kind: PrivateKind, label: str, text: str) -> None:
        """Needs no key. It takes the place of an older fact of that kind and label."""
        self.record.change(lambda record: _put(record, Opened(new_id(), now(), kind, label, text)))

    def read(self, key: bytes, kind: PrivateKind | None = None) -> list[Opened]:
        return _open_all(self.record.read(), key, kind)

    def edit(self, key: bytes, memory_id: str, text: str) -> Opened:
        """Its kind and label follow the new words, where they name one."""
        text = " ".join(text.split())
        if not text:
            raise Refusal("invalid_request", Message("memory.empty"))
        named = [one for one in mentions(spelled(text)) if one.statement and one.label != UNOWNED]
        if len(named) > 1:
            raise Refusal("invalid_request", Message("memory.one_fact"))

        def change(record: Remembered, old: list[Opened]) -> Opened:
            kind, label = named[0][:2] if named else (old[0].kind, old[0].label)
            _put(record, new := Opened(memory_id, now(), kind, label, text))
            return new

        return self._take_out(key, [memory_id], change)

    def delete(self, key: bytes, memory_ids: Collection[str]) -> None:
        self._take_out(key, memory_ids, lambda *_: None)

    def erase(self) -> None:
        """The facts and the password. It is all that can be done without the password."""

        def change(record: Remembered) -> None:
            record.private, record.lock = [], None

        self.record.change(change)
        self.record.clear_attempts()

    def _take_out(
        self, key: bytes, ids: Collection[str], then: Callable[[Remembered, list[Opened]], _T]
    ) -> _T:
        def change(record: Remembered) -> _T:
            if not (old := [one for one in _open_all(record, key) if one.id in ids]):
                raise no_such_memory()
            record.private = [one for one in record.private if one.id not in ids]
            return then(record, old)

        return self.record.change(change)


def fits(key: bytes, lock: Lock) -> bool:
    return hmac.compare_digest(sealing.public_key(key), lock.public_key)


def check_password(said: str) -> None:
    if not is_fit_password(said):
        raise Refusal("unfit_password", Message("memory.unfit_password", digits=SECRET_DIGITS))


def no_password() -> Refusal:
    return Refusal("no_password", Message("memory.no_password"))


def _too_many(seconds: int) -> Refusal:
    cause = Message("memory.too_many_attempts", minutes=math.ceil(seconds / 60))
    return Refusal("too_many_attempts", cause, retry_after=seconds)


def _slot(kind: PrivateKind, label: str, lock: Lock) -> str:
    return digest(f"{lock.salt} {kind} {label}")[:16]


def _seal(fact: Opened, lock: Lock) -> SealedMemory:
    return SealedMemory(
        id=fact.id,
        kept_at=fact.kept_at,
        kind=fact.kind,
        slot=_slot(fact.kind, fact.label, lock),
        sealed=sealing.seal(f"{fact.label}\n{fact.text}", lock.public_key),
    )


def _open_all(
    record: Remembered, key: bytes | None, kind: PrivateKind | None = None
) -> list[Opened]:
    if not (key and record.lock and fits(key, record.lock)):
        raise Refusal("wrong_password", Message("memory.needs_password"))
    return [
        Opened(one.id, one.kept_at, one.kind, *sealing.unseal(one.sealed, key).split("\n", 1))
        for one in record.private
        if kind in (None, one.kind)
    ]


def _put(record: Remembered, fact: Opened) -> None:
    if not record.lock:
        raise no_password()
    new = _seal(fact, record.lock)
    record.private = [*(one for one in record.private if one.slot != new.slot), new]
    if len(record.private) > MAX_PRIVATE_MEMORIES:
        raise Refusal("memory_full", Message("memory.full_private", most=MAX_PRIVATE_MEMORIES))
