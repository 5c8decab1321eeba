"""A one-way flag that can be waited for, also together with a file descriptor."""

from __future__ import annotations

import math
import select
import socket
import threading
import time
import weakref
from collections.abc import Sequence
from typing import Callable

from robot_agent.system import LONGEST_SELECT_SECONDS


class Halt:
    """Tells a driver to stop. Not a `threading.Event`, which uses the wall clock before 3.11."""

    def __init__(self) -> None:
        self._set = False
        self._gate = threading.RLock()
        self._reader, self._writer = socket.socketpair()  # Windows cannot `select` on a pipe.
        for end in (self._reader, self._writer):
            weakref.finalize(self, end.close).atexit = False

    def is_set(self) -> bool:
        return self._set

    def wait(self, seconds: float = math.inf) -> bool:
        """Return True as soon as it is set, or False once `seconds` have passed."""
        return bool(readable([self], time.monotonic() + seconds))

    def fileno(self) -> int:
        """Readable once it is set, for `select`."""
        return self._reader.fileno()

    def set(self) -> None:
        if not self._set:
            self._set = True
            self._writer.send(b"!")
        if self._gate.acquire(timeout=1):
            self._gate.release()

    def unless_set(self, begin: Callable[[], object]) -> bool:
        """Call `begin` and return True, unless it is set. Nothing begins after `set` returns."""
        with self._gate:
            if self._set:
                return False
            begin()
            return True


def readable(sources: Sequence[Halt | int], deadline: float) -> list[Halt | int]:
    """Those that can be read, as soon as any can; none at the monotonic `deadline`."""
    while True:
        remaining = max(0, deadline - time.monotonic())
        ready = select.select(sources, [], [], min(remaining, LONGEST_SELECT_SECONDS))[0]
        if ready or not remaining:
            return ready
