"""Notices that a Redis's clock has jumped forward, by holding it against one that cannot jump."""

from __future__ import annotations

import logging
import sys
import time
from typing import Any, NamedTuple

_log = logging.getLogger(__name__)

# Both count while the machine sleeps, which is real time: what waited overnight must expire.
_STEADY = getattr(time, "CLOCK_BOOTTIME", None) or getattr(time, "CLOCK_MONOTONIC", 0)
_LEAST_JUMP = 2_000
# By then the sweep has come to every robot that had work.
_REMEMBERED = 600_000


def steady_time() -> int:
    """In milliseconds, as are all times here."""
    if sys.platform == "win32":  # There this one counts sleep too.
        return int(time.monotonic() * 1000)
    return int(time.clock_gettime(_STEADY) * 1000)


class Jump(NamedTuple):
    """Time that Redis's clock shows, and that never passed."""

    before: int  # what was stored before the jump has a time up to this
    by: int  # its length


class Clock:
    """One server's clock, as the replies to this process have shown it."""

    def __init__(self) -> None:
        self._shown: int | None = None  # its time in the latest reply
        self._asked_at = 0  # the steady time at which that call was sent
        self._answered_at = 0  # and at which its reply came
        self._jumps: list[Jump] = []

    def arguments(self, sent: int, *, in_time: bool) -> dict[str, Any]:
        """For lua/_base.lua. A script that runs after `latest` does nothing but tell the time."""
        if self._shown is None:
            return {}
        latest = self._shown + sent - self._asked_at + _LEAST_JUMP
        return {"latest": latest if in_time else None, "jumps": self._jumps or None}

    def note(self, shown: int, sent: int) -> None:
        if self._shown is not None:
            if shown < self._shown and sent < self._answered_at:
                return  # Its reply was overtaken.
            # From the earlier call's start to this one's end, so that no delay looks like a jump.
            by = shown - self._shown - (steady_time() - self._asked_at)
            if by >= _LEAST_JUMP:
                self._jumps.append(Jump(min(shown - by, self._shown + by - 1), by))
                _log.warning("Redis's clock jumped forward", extra={"seconds": by // 1000})
            elif self._jumps and not 0 <= shown - sum(self._jumps[-1]) + _LEAST_JUMP < _REMEMBERED:
                self._jumps = []  # They are old, or the clock has gone back again.
        self._shown, self._asked_at, self._answered_at = shown, sent, steady_time()
