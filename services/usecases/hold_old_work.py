"""After data is restored, nothing that it holds may move a robot until a person says so."""

from __future__ import annotations

from collections.abc import Iterable

from services.delivery.schedules import pause_restored
from services.delivery.shows import Shows
from services.delivery.store import Store
from services.model import Message
from services.usecases.shows.end import wind_up


def hold_old_work(store: Store, also: Iterable[str] = ()) -> int:
    """Ends shows, and stops every known robot and those in `also`. Returns how many robots.

    Anything else that can start a robot by itself has to be paused here.
    """
    pause_restored(store)
    robot_ids = {robot.id for robot in store.robots.all()}.union(also)
    shows = Shows(store)
    for show_id in (running := shows.active()):
        shows.end(show_id, "cancelled", Message("ends.restored"))
    store.robots.hold(robot_ids)
    for show_id in filter(shows.find, running):
        wind_up(shows, show_id)
    return len(robot_ids)
