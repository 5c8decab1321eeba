"""Reads orders off the event loop, so that no stop waits for them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import gevent
from gevent.lock import BoundedSemaphore

_T = TypeVar("_T")

# Not the lock that long stories queue for: a short order must not wait behind them.
_lock = BoundedSemaphore()


def run_short_work(work: Callable[[], _T]) -> _T:
    """`work` only computes: it makes no call that gevent would wait on."""

    def caught() -> _T | Exception:
        try:
            return work()
        except Exception as error:  # gevent would print it, and it may quote the text
            return error

    with _lock:
        outcome: _T | Exception = gevent.get_hub().threadpool.apply(caught)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
