"""Collects a worker's garbage in small steps.

Python collects when enough more objects have been made than freed. Held polls replace each other,
so that moment comes late, when every poll is young, and looking at them all stops the loop for
hundreds of milliseconds.
"""

from __future__ import annotations

import gc
import sys

import gevent

_STEP_SECONDS = 0.2
_GROWTH_BEFORE_A_FULL_COLLECTION = 1.3


class Collector:
    """Runs Python's garbage collector often, so that each run is short."""

    def __init__(self) -> None:
        self._fewest_blocks = sys.getallocatedblocks()

    def step(self) -> None:
        """Looks at what is new since the last step, and at the rest only when memory has grown."""
        gc.collect(1)
        blocks = sys.getallocatedblocks()
        self._fewest_blocks = min(self._fewest_blocks, blocks)
        if blocks > self._fewest_blocks * _GROWTH_BEFORE_A_FULL_COLLECTION:
            gc.collect()
            self._fewest_blocks = sys.getallocatedblocks()

    def run(self) -> None:
        while True:
            gevent.sleep(_STEP_SECONDS)
            self.step()


def collect_in_small_steps() -> None:
    gc.collect()
    gc.freeze()
    gc.disable()
    gevent.spawn(Collector().run)
