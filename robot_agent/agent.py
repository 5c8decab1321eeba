"""Starts the agent's threads, watches for silence, and ends everything at rest."""

from __future__ import annotations

import threading
import time
import traceback
from typing import Callable

from robot_agent.halt import Halt
from robot_agent.messages import log
from robot_agent.orders import Orders
from robot_agent.performer import Performer
from robot_agent.poller import Poller
from robot_agent.reporter import Reporter

_FLUSH_SECONDS = 3.0


def supervise(
    orders: Orders,
    poller: Poller,
    performer: Performer,
    reporter: Reporter,
    *,
    silence_seconds: float,
    leave: Halt,
) -> bool:
    """Run until `leave` is set. False if a fault in the agent itself ended it."""
    faulted = Halt()

    def start(work: Callable[[], None]) -> threading.Thread:
        def guarded() -> None:
            try:
                work()
            except Exception:
                faulted.set()
                leave.set()
                traceback.print_exc()

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        return thread

    performing = start(performer.run)
    start(reporter.run)
    start(poller.run)
    while True:
        remaining = orders.heard + silence_seconds - time.monotonic()
        if remaining <= 0:
            orders.halt(f"nothing was heard from the service for {silence_seconds:g} s")
        if leave.wait(remaining if remaining > 0 else silence_seconds / 2):
            break
    poller.close()
    orders.halt("the agent was shut down", close=True)
    performing.join()
    if not reporter.flush(_FLUSH_SECONDS):
        log("some results are not answered yet; the next start sends them")
    return not faulted.is_set()
