"""What the agent must do in another way on Windows."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

# Windows handles a Ctrl-C only once `select` has returned.
LONGEST_SELECT_SECONDS = 0.25 if sys.platform == "win32" else 3600


def try_lock(descriptor: int) -> bool:
    """The lock lasts until the file is closed, so it is never stale."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def sync_folder(folder: Path) -> None:
    """Makes a rename in it outlast a power cut. Windows cannot open a folder."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def end(process: subprocess.Popen[bytes], *, at_once: bool) -> None:
    """Ends a program that leads its own session, with its children. On Windows, it alone."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL if at_once else signal.SIGTERM)
