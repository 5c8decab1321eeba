"""Lists, pauses, resumes and removes schedules."""

from __future__ import annotations

from contextlib import suppress

from services.delivery.schedules import Schedules, no_such_schedule
from services.delivery.store import Store
from services.delivery.together import together
from services.model import ACTIVE_STATES, Refusal
from services.model.schedules import StoredOutcome, StoredSchedule
from services.usecases.schedules.calendar import next_after, zone_named

_ORDER = ("active", "paused", "ended")


class ScheduleKeeper:
    """What it returns has the state of the last command, as far as the history still knows it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._schedules = Schedules(store)

    def all(self, robot_id: str | None = None) -> list[StoredSchedule]:
        """The soonest first, then those that are paused, then the latest that ended."""
        found = [one for one in self._schedules.all() if robot_id in (None, one.job.robot_id)]
        found.sort(
            key=lambda one: (
                _ORDER.index(one.state),
                -one.due if one.state == "ended" else one.due,
                one.id,
            )
        )
        return together(self._with_command, found)

    def get(self, schedule_id: str) -> StoredSchedule:
        if not (schedule := self._schedules.find(schedule_id)):
            raise no_such_schedule()
        return self._with_command(schedule)

    def pause(self, schedule_id: str) -> StoredSchedule:
        def pause(one: StoredSchedule) -> StoredSchedule:
            return one.model_copy(update={"state": "paused"}) if one.state == "active" else one

        self._schedules.change(schedule_id, pause)
        return self.get(schedule_id)

    def resume(self, schedule_id: str) -> StoredSchedule:
        """What fell due while it was paused is not made up for."""
        now = self._schedules.now()

        def resume(one: StoredSchedule) -> StoredSchedule:
            if one.state != "paused":
                return one
            changes: dict[str, object] = {"state": "active", "restored": False}
            if one.cron:
                after = max(now, one.last.due if one.last else now)
                changes["due"] = next_after(one.cron, zone_named(one.timezone), after)
            elif one.due <= now:
                missed = StoredOutcome(due=one.due, result="missed")
                changes |= {"state": "ended", "last": missed}
            return one.model_copy(update=changes)

        self._schedules.change(schedule_id, resume)
        return self.get(schedule_id)

    def remove(self, schedule_id: str) -> None:
        self._schedules.change(schedule_id, lambda _: None)

    def _with_command(self, schedule: StoredSchedule) -> StoredSchedule:
        last = schedule.last
        if not last or not last.command_id or last.state:
            return schedule
        with suppress(Refusal):  # It has left the history, or its robot's shard is down.
            command = self._store.commands.get(schedule.job.robot_id, last.command_id)
            seen = last.model_copy(update={"state": command.state}).saying(detail=command.detail)
            schedule = schedule.model_copy(update={"last": seen})
            if command.state not in ACTIVE_STATES:
                self._schedules.change(
                    schedule.id,
                    lambda one: one.model_copy(update={"last": seen}) if one.last == last else one,
                )
        return schedule
