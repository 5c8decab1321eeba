"""What every process with a store does besides answering requests."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import gevent

from services.delivery.store import Store
from services.model import Refusal
from services.usecases.planning_worker import PlanningWorker

SWEEP_SECONDS = 1


def start_background(
    store: Store, worker: PlanningWorker, slots: int
) -> list[gevent.Greenlet[..., None]]:
    loops: list[Callable[[], None]] = [store.listener.run, store.stops.run, partial(_sweep, store)]
    if slots:
        loops.append(partial(worker.run, slots))
    return [gevent.spawn(loop) for loop in loops]


def _sweep(store: Store) -> None:
    while True:
        gevent.sleep(SWEEP_SECONDS)
        with suppress(Refusal):  # The listener reports an outage, once.
            store.sweep()
