"""How busy this process is, so that it can refuse new work before a stop has to wait."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

import gevent

from providers.threadpool import longest_wait
from services.model import Message, Refusal
from services.web.connections import connections

_SAMPLE_SECONDS = 0.1
# One long pause (garbage collection, a burst of reconnects) is no overload; several in a row are.
_LATE_SECONDS = 0.25
_LATE_SAMPLES = 3
_LONGEST_READING_WAIT_SECONDS = 1


class Load:
    """Counts held polls and streams, and notices when the event loop falls behind."""

    def __init__(self, max_held: int) -> None:
        self._max_held = max_held
        self._held = 0
        self._late_samples = 0

    @property
    def may_hold(self) -> bool:
        return self._held < self._max_held

    @contextmanager
    def holding(self) -> Iterator[None]:
        self._held += 1
        try:
            yield
        finally:
            self._held -= 1

    def refuse_if_behind(self) -> None:
        late = self._late_samples >= _LATE_SAMPLES
        if late or connections.crowded or longest_wait() > _LONGEST_READING_WAIT_SECONDS:
            raise Refusal("overloaded", Message("web.overloaded"), retry_after=2)

    def run(self) -> None:
        """Measures how late the event loop wakes a sleeper."""
        while True:
            began = time.monotonic()
            gevent.sleep(_SAMPLE_SECONDS)
            late = time.monotonic() - began - _SAMPLE_SECONDS > _LATE_SECONDS
            self._late_samples = self._late_samples + 1 if late else 0
