"""Copies every key under REDIS_PREFIX out of Redis, and back in, on any topology."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timezone

from redis import Redis, RedisError

from services.delivery.backup_file import Backup, Entry
from services.delivery.keys import slot_of
from services.delivery.outage import Outage, cause_of
from services.delivery.policy import FORMAT_VERSION
from services.delivery.scripts import script_source
from services.delivery.store import Store
from services.model import SetupError

# A key of a service whose REDIS_PREFIX merely starts with ours does not match.
_OWN = re.compile(r"\d+:\{[^}]+\}")
_OF_ROBOT = re.compile(r"\d+:\{r\d+\}:(?:robot|queue|history|commands):(.+)")
_WRITE = {"string": "SET", "list": "RPUSH", "set": "SADD", "hash": "HSET", "zset": "ZADD"}
_VALUES_AT_ONCE = 200


def take_backup(store: Store) -> Backup:
    """The service may go on meanwhile. Each slot is read at one moment, so each robot is whole."""
    created_at = datetime.now(timezone.utc).isoformat(timespec="seconds")
    entries = []
    with _outages():
        for slot, names in _by_slot(store, _with_whole_robots(store, _names(store))).items():
            keys = [_key(store, name) for name in names]
            found = _client(store, slot).eval(script_source("read_keys"), len(keys), *keys)
            for name, (kind, expires_at, values) in zip(names, found, strict=True):
                if kind != b"none":
                    entries.append(_entry(name, kind.decode(), expires_at, values))
    return Backup(created_at=created_at, entries=entries)


def is_empty(store: Store) -> bool:
    return not _names(store)


def check_format(backup: Backup) -> None:
    if any(not entry.key.startswith(f"{FORMAT_VERSION}:{{") for entry in backup.entries):
        raise SetupError("The backup is from a newer storymotion. Upgrade this one to restore it.")


def clear(store: Store) -> None:
    with _outages():
        for slot, names in _by_slot(store, _names(store)).items():
            _client(store, slot).unlink(*(_key(store, name) for name in names))


def write_entries(store: Store, backup: Backup) -> None:
    """Into an empty store. `move_in` sets the expiries, so that no key vanishes on the way."""
    entries = {entry.key: entry for entry in backup.entries}
    with _outages():
        for slot, names in _by_slot(store, set(entries)).items():
            with _client(store, slot).pipeline(transaction=False) as pipeline:
                for name in names:
                    entry = entries[name]
                    values = [one.encode(errors="surrogateescape") for one in entry.values]
                    for start in range(0, len(values), _VALUES_AT_ONCE):
                        some = values[start : start + _VALUES_AT_ONCE]
                        pipeline.execute_command(_WRITE[entry.type], _key(store, name), *some)  # type: ignore[no-untyped-call]
                pipeline.execute()


def move_in(store: Store, staging: Store, backup: Backup) -> None:
    """Puts the keys of `staging` in place of the store's own, each slot in one transaction."""
    expiries = {entry.key: entry.expires_at for entry in backup.entries}
    staged = _names(staging)
    with _outages():
        every_name = _with_whole_robots(store, _names(store) | staged)
        for slot, names in _by_slot(store, every_name).items():
            with _client(store, slot).pipeline() as transaction:
                transaction.unlink(*(_key(store, name) for name in names))
                for name in staged.intersection(names):
                    transaction.rename(_key(staging, name), _key(store, name))
                    if expires_at := expiries.get(name):
                        transaction.pexpireat(_key(store, name), expires_at)
                transaction.execute()


def _entry(name: str, kind: str, expires_at: int, values: list[bytes]) -> Entry:
    if kind not in _WRITE:
        raise SetupError(f"The key {name} is a {kind}, which a backup cannot hold.")
    if kind == "zset":  # Redis reads out a member before its score, and takes the score first.
        values[::2], values[1::2] = values[1::2], values[::2]
    texts = [one.decode(errors="surrogateescape") for one in values]
    fields = {"key": name, "type": kind, "values": texts, "expires_at": expires_at or None}
    return Entry.model_validate(fields)


def _key(store: Store, name: str) -> str:
    return f"{store.keys.namespace}:{name}"


def _name(store: Store, key: str) -> str:
    return key.removeprefix(f"{store.keys.namespace}:")


def _names(store: Store) -> set[str]:
    return {name for key in store.scan() if _OWN.match(name := _name(store, key))}


def _with_whole_robots(store: Store, names: set[str]) -> set[str]:
    """A robot's queue comes and goes with its commands, also between a scan and its use."""
    robots = {found[1] for name in names if (found := _OF_ROBOT.fullmatch(name))}
    return names | {_name(store, key) for one in robots for key in store.keys.of_robot(one)}


def _by_slot(store: Store, names: set[str]) -> dict[int, list[str]]:
    slots: dict[int, list[str]] = {}
    for name in sorted(names):
        slots.setdefault(slot_of(_key(store, name)), []).append(name)
    return slots


def _client(store: Store, slot: int) -> Redis:
    return store.topology.client(store.topology.primary(slot))


@contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        raise Outage(cause_of(error)) from error
