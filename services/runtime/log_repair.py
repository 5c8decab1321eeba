"""Mends the end of the private Redis's append-only log, which a power cut can leave unreadable."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from services.model import SetupError
from services.runtime import stamp
from services.runtime.folder import DataFolder

_NEWEST_PART = re.compile(r"^file (\S+) seq \d+ type i\b", re.MULTILINE)
# Redis logs each script as a transaction, so this ends a change that was written whole.
_END_OF_CHANGE = b"\r\nEXEC\r\n"


class Repair(NamedTuple):
    """What was cut from a damaged log."""

    copy: Path  # the log as it was
    bytes_cut: int  # how much shorter it is now
    lost_changes: bool  # whole changes lay behind the damage, and one may have been a stop

    def __str__(self) -> str:
        lost = "Some of the latest changes are lost. " * self.lost_changes
        return (
            f"Redis's log was damaged, as by a power cut, and has been repaired: its last "
            f"{self.bytes_cut} bytes were cut off. {lost}A copy of it as it was is {self.copy}."
        )


def repair_log(program: str, folder: DataFolder) -> Repair | None:
    """None if the log is sound, or past repair. No Redis may be running on the folder."""
    log = open_log(folder.redis)
    if not log or not log.stat().st_size or _check(program, log):
        return None
    copy = _keep_copy(log, folder.copies)
    if not _check(program, log, "--fix"):
        copy.unlink()
        return None
    with copy.open("rb") as file:
        file.seek(log.stat().st_size)
        cut = file.read()
    if lost_changes := _END_OF_CHANGE in cut.upper():
        stamp.spoil(folder.redis)
    return Repair(copy, len(cut), lost_changes)


def open_log(folder: Path) -> Path | None:
    """The file that was being appended to: Redis 6 has one, and 7 lists its parts in a manifest."""
    log = folder / "appendonly.aof"
    manifest = folder / "appendonlydir" / "appendonly.aof.manifest"
    if manifest.is_file() and (parts := _NEWEST_PART.findall(manifest.read_text("latin-1"))):
        log = manifest.with_name(parts[-1])
    return log if log.is_file() else None


def _check(program: str, log: Path, *options: str) -> bool:
    # redis-check-aof is the server under another name, so this one always has the same version.
    checker = subprocess.run(
        ["redis-check-aof", *options, log.name],
        executable=program,
        cwd=log.parent,
        input=b"y\n",
        capture_output=True,
    )
    return checker.returncode == 0


def _keep_copy(log: Path, folder: Path) -> Path:
    name = None
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        # A board without a clock can have the same time at every start.
        handle, name = tempfile.mkstemp(f"-{log.name}", time.strftime("%Y%m%d-%H%M%S-"), folder)
        with os.fdopen(handle, "wb") as copy, log.open("rb") as original:
            shutil.copyfileobj(original, copy)
            copy.flush()
            os.fsync(handle)
    except OSError as error:
        if name:
            Path(name).unlink()
        raise SetupError(
            f"Redis's log is damaged, and no copy of it can be kept in {folder}: "
            f"{error.strerror}. Make room there, and it is repaired at the next start."
        ) from None
    return Path(name)
