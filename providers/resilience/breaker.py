"""Stops asking a model that is down, so that no segment waits for it."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

from providers.base import ProviderError

# One failure may be chance, or one long reply on a slow board.
FAILURES_TO_OPEN = 2
PAUSE_SECONDS = 15.0


class Breaker:
    """A circuit breaker: after failures it refuses calls for a while, then lets one try."""

    def __init__(self) -> None:
        self._failures = 0
        self._cause = ""
        self._paused_until = 0.0
        self._probing = False

    @property
    def _open(self) -> bool:
        return self._failures >= FAILURES_TO_OPEN

    def check(self) -> None:
        """Raises the failure that opened the breaker, unless a call may go ahead."""
        if self._open and (self._probing or time.monotonic() < self._paused_until):
            raise ProviderError(self._cause, permanent=True)

    @contextmanager
    def call(self) -> Iterator[None]:
        """Wraps a call. Any exception but a ProviderError says nothing about the model."""
        self.check()
        is_probe = self._open
        self._probing |= is_probe
        try:
            yield
        except ProviderError as error:
            self._record(error)
            raise
        else:
            self._failures = 0
        finally:
            if is_probe:
                self._probing = False

    def _record(self, error: ProviderError) -> None:
        if error.one_request:
            self._failures = 0
            return
        self._failures += FAILURES_TO_OPEN if error.permanent else 1
        self._cause = str(error)
        self._paused_until = time.monotonic() + PAUSE_SECONDS
