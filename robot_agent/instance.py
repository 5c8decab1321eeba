"""Tells this agent from one on a copy of its journal, as on a cloned SD card."""

from __future__ import annotations

import hashlib
import re
import socket
from contextlib import suppress
from pathlib import Path

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def instance_of(journal: Path) -> str:
    """The same after a restart of the agent, since only one at a time can lock this journal.

    A copy has another lock file, or runs on another kernel. So does the same board after a reboot:
    the service then waits to see that the earlier agent is gone.
    """
    lock = Path(f"{journal.resolve()}.lock").stat()
    facts = [lock.st_dev, lock.st_ino, socket.gethostname()]
    with suppress(OSError):  # macOS has none.
        facts.append(_BOOT_ID.read_text())
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def host_name() -> str:
    """What people see when two agents claim one robot."""
    return re.sub(r"[^A-Za-z0-9._-]", "", socket.gethostname())[:64]
