"""Pauses between failed attempts, and a log that a flapping network cannot flood."""

from __future__ import annotations

import random
import time

from robot_agent.messages import log

MAX_PAUSE_SECONDS = 3.0
# The same cause is logged again only after this long without a failure.
_QUIET_SECONDS = 60
_MAX_CAUSES = 20


class Backoff:
    """Sleeps longer after each failure in a row, and logs each cause once."""

    def __init__(self, activity: str) -> None:
        self._activity = activity
        self._failures = 0
        self._last_failure = time.monotonic()
        self._causes: set[str] = set()
        self._logged = False

    def failed(self, cause: str) -> None:
        now = time.monotonic()
        if not self._failures and now - self._last_failure > _QUIET_SECONDS:
            self._causes.clear()
        if cause not in self._causes and len(self._causes) < _MAX_CAUSES:
            self._causes.add(cause)
            self._logged = True
            log(f"{self._activity}: {cause.rstrip('.')}. Trying again.")
        longest = min(MAX_PAUSE_SECONDS, 0.05 * 2 ** min(self._failures, 10))
        self._failures, self._last_failure = self._failures + 1, now
        time.sleep(random.uniform(longest / 2, longest))

    def succeeded(self) -> bool:
        """True if this ends an outage that was logged."""
        logged, self._logged, self._failures = self._logged, False, 0
        return logged
