"""Replaces all stored data with a backup's."""

from __future__ import annotations

from contextlib import closing, suppress
from dataclasses import replace

from services.delivery import backups
from services.delivery.backup_file import Backup
from services.delivery.outage import Outage
from services.delivery.store import Store
from services.usecases.hold_old_work import hold_old_work


def restore(store: Store, url: str, backup: Backup) -> int:
    """Returns how many robots there are, all of them stopped.

    The data is made harmless under another prefix first. So the service may be running, and a
    restore that is cut short leaves nothing that could move a robot.
    """
    policy = replace(store.policy, namespace=f"{store.policy.namespace}:restoring")
    with closing(Store(url, policy)) as staging:
        backups.clear(staging)
        try:
            backups.write_entries(staging, backup)
            hold_old_work(staging, also=[one.id for one in store.robots.all() if one.stopped])
            backups.move_in(store, staging, backup)
        finally:
            with suppress(Outage):  # Otherwise the next restore clears it.
                backups.clear(staging)
    # Again in its place, where the robots that are connected hear of it.
    return hold_old_work(store)
