"""Schedules in Redis: their records, and an index of when each is due."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from services.delivery.store import Store
from services.model import Message, Refusal
from services.model.schedules import MAX_ENDED_SCHEDULES, MAX_SCHEDULES, StoredSchedule

# Short enough that another worker can take over several times before a schedule is late.
_LEASE = 10_000
_KEYS = ("records", "due", "ended")

Change = Callable[[StoredSchedule], StoredSchedule | None]


class Claim(NamedTuple):
    """What is due, on Redis's clock."""

    now: int
    schedules: list[StoredSchedule]  # the caller's to fire, until their lease ends
    next: int | None  # when to ask again; None if no schedule is active


class Schedules:
    """Any number of processes may change and fire them at once."""

    def __init__(self, store: Store) -> None:
        self.space = store.space("schedules")

    def now(self) -> int:
        return self.claim(0).now

    def claim(self, most: int) -> Claim:
        reply = self.space.run("claim_schedules", _KEYS[:2], lease=_LEASE, most=most)
        found = [StoredSchedule.model_validate_json(one) for one in reply["records"]]
        return Claim(int(reply["now"]), found, reply.get("next"))

    def all(self) -> list[StoredSchedule]:
        records = self.space.call("HVALS", self.space.key("records"))
        return [StoredSchedule.model_validate_json(one) for one in records]

    def find(self, schedule_id: str) -> StoredSchedule | None:
        record = self._read(schedule_id)
        return StoredSchedule.model_validate_json(record) if record else None

    def add(self, schedule: StoredSchedule) -> StoredSchedule:
        """Returns the one that has its id already, if one does."""
        if self._put(schedule.id, None, schedule):
            return schedule
        return self.find(schedule.id) or schedule

    def change(self, schedule_id: str, change: Change) -> StoredSchedule | None:
        """`change` returns the new schedule, or None to remove it. It may be called again."""
        while True:
            if not (seen := self._read(schedule_id)):
                raise no_such_schedule()
            old = StoredSchedule.model_validate_json(seen)
            new = change(old)
            if new == old or self._put(schedule_id, seen, new):
                return new

    def _read(self, schedule_id: str) -> str | None:
        record: bytes | None = self.space.call("HGET", self.space.key("records"), schedule_id)
        return record.decode() if record else None

    def _put(self, schedule_id: str, seen: str | None, new: StoredSchedule | None) -> bool:
        reply = self.space.run(
            "put_schedule",
            _KEYS,
            id=schedule_id,
            seen=seen,
            record=new.model_dump_json() if new else None,
            due=new.due if new and new.state == "active" else None,
            ended=bool(new and new.state == "ended"),
            most=MAX_SCHEDULES,
            most_ended=MAX_ENDED_SCHEDULES,
        )
        if "full" in reply:
            cause = Message("schedules.too_many", limit=MAX_SCHEDULES)
            raise Refusal("limit_exceeded", cause)
        return "stored" in reply


def no_such_schedule() -> Refusal:
    return Refusal("not_found", Message("schedules.unknown"))


def pause_restored(store: Store) -> None:
    """Pauses every active schedule, as one whose data is from an earlier time."""

    def pause(one: StoredSchedule) -> StoredSchedule:
        held = one.model_copy(update={"state": "paused", "restored": True})
        return held if one.state == "active" else one

    schedules = Schedules(store)
    for schedule in schedules.all():
        try:
            schedules.change(schedule.id, pause)
        except Refusal as refusal:
            if refusal.code != "not_found":
                raise
