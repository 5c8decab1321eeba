"""What every process with a store does besides answering requests."""

from __future__ import annotations

from contextlib import suppress

import gevent

from services.delivery.store import Store
from services.model import Refusal
from services.usecases.planning import PlanningWorker

SWEEP_SECONDS = 1


def start_background(
    store: Store, worker: PlanningWorker, slots: int
) -> list[gevent.Greenlet[..., None]]:
    greenlets = [gevent.spawn(store.listener.run), gevent.spawn(_sweep, store)]
    if slots:
        greenlets.append(gevent.spawn(lambda: worker.run(slots)))
    return greenlets


def _sweep(store: Store) -> None:
    while True:
        gevent.sleep(SWEEP_SECONDS)
        with suppress(Refusal):  # The listener reports an outage, once.
            store.sweep()
