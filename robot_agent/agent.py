"""Starts the agent's threads, halts if the service goes silent, and exits at rest."""

from __future__ import annotations

import threading
import time
import traceback
from typing import Callable

from robot_agent.halt import Halt
from robot_agent.jobs import JobQueue
from robot_agent.messages import log
from robot_agent.performer import Performer
from robot_agent.poller import Poller
from robot_agent.reporter import Reporter

_FLUSH_SECONDS = 3.0


def supervise(
    jobs: JobQueue,
    poller: Poller,
    performer: Performer,
    reporter: Reporter,
    *,
    silence_seconds: float,
    shutdown: Halt,
) -> bool:
    """Run until `shutdown` is set. False if a fault in the agent itself ended it."""
    faulted = Halt()

    def start(work: Callable[[], None]) -> threading.Thread:
        def guarded() -> None:
            try:
                work()
            except Exception:
                faulted.set()
                shutdown.set()
                traceback.print_exc()

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        return thread

    performing = start(performer.run)
    start(reporter.run)
    start(poller.run)
    while True:
        remaining = jobs.last_reply_at + silence_seconds - time.monotonic()
        if remaining <= 0:
            jobs.halt(f"nothing was heard from the service for {silence_seconds:g} s")
        if shutdown.wait(remaining if remaining > 0 else silence_seconds / 2):
            break
    poller.close()
    jobs.halt("the agent was shut down", close=True)
    performing.join()
    if not reporter.flush(_FLUSH_SECONDS):
        log("the service has not confirmed some results; they are sent again at the next start")
    return not faulted.is_set()
