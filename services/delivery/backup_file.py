"""The backup's file: gzip around JSON lines. The first line is a header, and each other is a key.

It holds values, not Redis's own dumps, so that any Redis can take what any other gave. gzip's
checksum and length show whether the file is whole.
"""

from __future__ import annotations

import gzip
import json
import os
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from services.model import SetupError

_FORMAT = "storymotion-backup"
_FORMAT_VERSION = 1


class Entry(BaseModel):
    """One key. Bytes that are not UTF-8 are written as lone surrogates."""

    key: str  # its name after REDIS_PREFIX, which starts with the store's format
    type: Literal["string", "list", "set", "hash", "zset"]  # Redis's name for its type
    values: list[str]  # as the command that makes such a key takes them
    expires_at: int | None = None  # when it expires, in milliseconds since 1970


class Backup(BaseModel):
    """All that the service had stored at one time."""

    created_at: str  # that time
    entries: list[Entry]  # its keys


def write_backup(path: Path, backup: Backup) -> None:
    """Whatever happens, `path` is the old file or the whole new one. Only its owner can read it."""
    header = {"format": _FORMAT, "format_version": _FORMAT_VERSION, "created_at": backup.created_at}
    try:
        with tempfile.TemporaryDirectory(prefix=".storymotion-", dir=path.parent) as folder:
            draft = Path(folder) / "backup"
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                with gzip.open(file, "wt", encoding="ascii", compresslevel=6) as text:
                    for line in (header, *map(dict, backup.entries)):
                        text.write(json.dumps(line) + "\n")
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise SetupError(f"{path} cannot be written: {error.strerror}.") from None


def read_backup(path: Path) -> Backup:
    """Reads all of it, so that a damaged file is refused before anything is changed."""
    try:
        with path.open("rb") as file:
            # A browser may unpack what it downloads, and the checksum is then gone.
            if file.read(2) != b"\x1f\x8b":
                raise _foreign(path)
        with gzip.open(path) as lines:
            return _parse(path, lines)
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, KeyError):
        raise SetupError(f"{path} is damaged or cut short. Copy it again.") from None
    except OSError as error:
        raise SetupError(f"{path} cannot be read: {error.strerror}.") from None


def _parse(path: Path, lines: Iterable[bytes]) -> Backup:
    rest = iter(lines)
    first = next(rest, b"")
    if not first.startswith(b'{"format": "%s"' % _FORMAT.encode()):
        raise _foreign(path)
    header = json.loads(first)
    if header["format_version"] != _FORMAT_VERSION:
        raise SetupError(f"{path} is from a newer storymotion. Upgrade this one to restore it.")
    return Backup(created_at=header["created_at"], entries=[json.loads(line) for line in rest])


def _foreign(path: Path) -> SetupError:
    return SetupError(f"{path} is not a file as `storymotion backup` writes it.")
