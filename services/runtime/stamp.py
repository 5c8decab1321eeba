"""Notices that the private Redis's files were replaced by a copy, which may lack a later stop.

Each start makes an empty file, and stores its name and its time of change in Redis. No copy keeps
that time, and the log of an earlier run names a file that is gone.
"""

from __future__ import annotations

import os
import secrets
from pathlib import Path

from redis import Redis

# Outside every REDIS_PREFIX, so that no backup holds it.
_KEY = "storymotion-folder-stamp-1"
_PREFIX = "stamp-"
_RENAME_SECONDS = 30  # Redis renames a log soon after writing it


def is_copy(folder: Path, redis: Redis) -> bool:
    """False for a new folder, and for one from before stamps."""
    present = {_describe(path) for path in _stamps(folder)}
    stored = redis.get(_KEY)
    return stored not in present if stored else bool(present)


def spoil_if_put_back(folder: Path, log: Path) -> None:
    """rsync leaves the stamp alone, but gives the log an earlier time than it was written at."""
    found = log.stat()
    if _stamps(folder) and found.st_ctime - found.st_mtime > _RENAME_SECONDS:
        spoil(folder)


def renew(folder: Path, redis: Redis) -> None:
    """The old stamp goes last, so that a crash on the way does not look like a copy."""
    old = _stamps(folder)
    redis.set(_KEY, _describe(_new_stamp(folder)))
    for path in old:
        path.unlink()


def spoil(folder: Path) -> None:
    """Makes `is_copy` true until the next `renew`."""
    old = _stamps(folder)
    _new_stamp(folder)
    for path in old:
        path.unlink()


def _stamps(folder: Path) -> list[Path]:
    return list(folder.glob(f"{_PREFIX}*"))


def _new_stamp(folder: Path) -> Path:
    path = folder / f"{_PREFIX}{secrets.token_hex(8)}"
    with path.open("xb") as file:
        os.fsync(file.fileno())
    return path


def _describe(stamp: Path) -> bytes:
    return os.fsencode(f"{stamp.name} {stamp.stat().st_ctime_ns}")
