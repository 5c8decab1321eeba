"""Lets a user's processes on one machine find a model that one of them has already started."""

from __future__ import annotations

import hashlib
import os
import socket
import stat
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Meeting(NamedTuple):
    """At most one is set. With neither, the caller starts a model that is its own alone."""

    joined: socket.socket | None = None  # a connection to the model that runs
    listener: socket.socket | None = None  # for the model that the caller must start


def meet(arguments: list[str]) -> Meeting:
    """`arguments` start the model's program, and so say which model it is."""
    if sys.platform == "win32":  # It has no service, so no second worker.
        return Meeting()
    import fcntl

    folder = Path(tempfile.gettempdir(), f"storymotion-models-{os.getuid()}")
    with suppress(OSError):  # A model that is held twice is better than none.
        folder.mkdir(mode=0o700, exist_ok=True)
        if _is_private(folder):
            with (folder / "lock").open("ab") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                return _join_or_listen(folder / _name(arguments))
    return Meeting()


def _is_private(folder: Path) -> bool:
    found = folder.lstat()
    return stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077


def _name(arguments: list[str]) -> str:
    """Another installation, or this one before an upgrade, has a model of its own."""
    code = Path(__file__)
    changed = max(one.stat().st_mtime_ns for one in code.parent.rglob("*.py"))
    hub = sorted(one for one in os.environ.items() if one[0].startswith("HF_"))
    return hashlib.sha256(ascii((code, changed, arguments, hub)).encode()).hexdigest()[:16]


def _join_or_listen(path: Path) -> Meeting:
    nobody = suppress(FileNotFoundError, ConnectionRefusedError)
    with socket.socket(socket.AF_UNIX) as attempt, nobody:
        attempt.connect(str(path))
        return Meeting(joined=attempt.dup())
    path.unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        listener.listen()
        return Meeting(listener=listener.dup())
