"""Reads texts on threads, so that the event loop goes on answering polls and stops."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

import gevent
from gevent import monkey
from gevent.lock import BoundedSemaphore

_T = TypeVar("_T")

_LONG_TEXT = 400

# One text of each kind at a time, so that a short order never waits behind a long story.
_short_turn, _long_turn = BoundedSemaphore(), BoundedSemaphore()
_waiting_since: dict[object, float] = {}


def run_in_thread(characters: int, work: Callable[[], _T]) -> _T:
    """`work` only computes: it makes no call that gevent would wait on."""
    return run_short_work(work) if characters < _LONG_TEXT else _run_in_turn(_long_turn, work)


def run_short_work(work: Callable[[], _T]) -> _T:
    """Each takes milliseconds, but a burst of them would hold up a server's stops for seconds."""
    is_server = monkey.is_module_patched("socket")
    return _run_in_turn(_short_turn, work) if is_server else work()


def longest_wait() -> float:
    """How long the first text in line has waited."""
    now = time.monotonic()
    return now - next(iter(_waiting_since.values()), now)


def _run_in_turn(turn: BoundedSemaphore, work: Callable[[], _T]) -> _T:
    ticket = object()
    _waiting_since[ticket] = time.monotonic()
    try:
        turn.acquire()
    finally:
        del _waiting_since[ticket]
    try:
        outcome: _T | Exception = gevent.get_hub().threadpool.apply(_caught, (work,))
    finally:
        turn.release()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _caught(work: Callable[[], _T]) -> _T | Exception:
    """gevent would print an exception, whose message may quote the text."""
    try:
        return work()
    except Exception as error:
        return error
