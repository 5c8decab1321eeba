"""After data is restored, nothing that it holds may move a robot until a person says so."""

from __future__ import annotations

from collections.abc import Iterable

from services.delivery.store import Store


def hold_old_work(store: Store, also: Iterable[str] = ()) -> int:
    """Stops every robot that is known, and those in `also`. Returns how many they are.

    Anything else that can start a robot by itself has to be paused here.
    """
    robot_ids = {robot.id for robot in store.robots.all()}.union(also)
    store.robots.hold(robot_ids)
    return len(robot_ids)
