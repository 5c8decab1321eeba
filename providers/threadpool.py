"""Reads long texts on a thread, one at a time, so that the event loop goes on answering polls."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

import gevent
from gevent.lock import BoundedSemaphore

_T = TypeVar("_T")

# Below this the work takes a few milliseconds, and less than waiting for the thread might.
_LONG_TEXT = 400

_thread_lock = BoundedSemaphore()
_waiting_since: dict[object, float] = {}


def run_in_thread(characters: int, work: Callable[[], _T]) -> _T:
    """`work` only computes: it makes no call that gevent would wait on."""
    if characters < _LONG_TEXT:
        return work()
    _waiting_since[work] = time.monotonic()
    try:
        _thread_lock.acquire()
    finally:
        del _waiting_since[work]
    try:
        outcome: _T | Exception = gevent.get_hub().threadpool.apply(_caught, (work,))
    finally:
        _thread_lock.release()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def longest_wait() -> float:
    """How long the first text in line has waited."""
    now = time.monotonic()
    return now - next(iter(_waiting_since.values()), now)


def _caught(work: Callable[[], _T]) -> _T | Exception:
    """gevent would print an exception, whose message may quote the text."""
    try:
        return work()
    except Exception as error:
        return error
