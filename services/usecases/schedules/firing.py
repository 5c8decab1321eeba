"""Fires the schedules that are due. Every worker does, and each time is fired once."""

from __future__ import annotations

import logging
import time
from contextlib import suppress
from dataclasses import replace

from gevent.pool import Pool

from services.delivery.commands import QueueOptions
from services.delivery.outage import Outage
from services.delivery.records import Robot
from services.delivery.schedules import Schedules
from services.delivery.store import Store
from services.model import Message, Refusal
from services.model.schedules import LATE_SECONDS, Job, StoredOutcome, StoredSchedule
from services.model.users import TEACHER
from services.orders.stops import is_stop
from services.profiles import Catalog
from services.usecases.library.library import Library
from services.usecases.library.perform import StoryPerformer
from services.usecases.schedules.calendar import next_after, zone_named
from services.usecases.schedules.scenes import as_asked
from services.usecases.stop import record_stop, stop_if_asked
from services.usecases.submit import Submitter
from services.usecases.target import target_for

_log = logging.getLogger(__name__)

_AT_ONCE = 20
_LOOK_SECONDS = 2  # while one is active, since the clock may jump
_IDLE_SECONDS = 30  # while none is: a new one is announced


class Firing:
    """A command carries its schedule and time as its idempotency key.

    So when a worker dies, the one that takes over finds the command instead of making another.
    """

    def __init__(
        self,
        store: Store,
        catalog: Catalog,
        submitter: Submitter,
        library: Library,
        performer: StoryPerformer,
    ) -> None:
        self._store = store
        self._schedules = Schedules(store)
        self._catalog = catalog
        self._submitter = submitter
        self._library = library
        self._performer = performer

    def run(self) -> None:
        pool = Pool(_AT_ONCE)
        with self._store.listener.watch(self._schedules.space.topic) as watch:
            while True:
                pool.wait_available()
                pause: float = _LOOK_SECONDS
                try:
                    now, due, following = self._schedules.claim(pool.free_count())
                except Refusal:
                    pass  # The listener reports an outage, once.
                except Exception:
                    _log.exception("schedules cannot be read")
                else:
                    for schedule in due:
                        due_at = time.monotonic() - (now - schedule.due) / 1000
                        pool.spawn(self._fire_logged, schedule, due_at)
                    pause = min(pause, (following - now) / 1000) if following else _IDLE_SECONDS
                watch.wait(max(0, pause))

    def _fire_logged(self, schedule: StoredSchedule, due_at: float) -> None:
        """After any failure the lease runs out, and it is taken up again."""
        try:
            with suppress(Outage):
                self.fire(schedule, due_at)
        except Exception:
            _log.exception("firing interrupted", extra={"schedule_id": schedule.id})

    def fire(self, schedule: StoredSchedule, due_at: float) -> None:
        """`due_at` is its time on the monotonic clock."""
        outcome = self._outcome(schedule, due_at)
        late = max(0, time.monotonic() - due_at - LATE_SECONDS)

        def settle(stored: StoredSchedule) -> StoredSchedule:
            last = stored.last
            if last and last.due == schedule.due and last.result == "sent":
                return stored  # Another worker took over meanwhile.
            if last and last.due > schedule.due and stored.due != schedule.due:
                return stored  # And it has fired again since.
            changes: dict[str, object] = {"last": outcome}
            if not stored.cron:
                changes["state"] = "ended"
            elif stored.due == schedule.due:
                after = schedule.due + round(late * 1000)
                changes["due"] = next_after(stored.cron, zone_named(stored.timezone), after)
            return stored.model_copy(update=changes)

        try:
            self._schedules.change(schedule.id, settle)
        except Refusal as refusal:
            if refusal.code != "not_found":
                raise
        facts = {"schedule_id": schedule.id, "robot_id": schedule.job.robot_id}
        facts |= {"result": outcome.result, "command_id": outcome.command_id or ""}
        level = logging.INFO if outcome.result == "sent" else logging.WARNING
        _log.log(level, "schedule due", extra=facts)

    def _outcome(self, schedule: StoredSchedule, due_at: float) -> StoredOutcome:
        job, due, key = schedule.job, schedule.due, f"{schedule.id} {schedule.due}"
        self._store.stops.catch_up()  # A stop that was kept through an outage comes first.
        robot, earlier = self._store.robots.get_with_replay(job.robot_id, key)
        if earlier:
            return StoredOutcome(due=due, result="sent", command_id=earlier)
        if (left := due_at + LATE_SECONDS - time.monotonic()) < 1:
            return StoredOutcome(due=due, result="missed")
        # With `received_at`, a stop that was sent since its time cancels it.
        options = QueueOptions(
            job.robot_id, left, job.replace, key, pinned=bool(job.profile), received_at=due_at
        )
        try:
            if not job.story_id and stop_if_asked(self._store, robot.id, job.text, job.mode, key):
                options = replace(options, received_at=time.monotonic())
                if is_stop(job.text):
                    command_id, _ = record_stop(self._store, self._catalog, options, job.text)
                    return StoredOutcome(due=due, result="sent", command_id=command_id)
            if robot.stopped:
                return StoredOutcome(due=due, result="robot_stopped")
            if not (robot.online or robot.running):
                return StoredOutcome(due=due, result="robot_away")
            command_id = self._queue(job, robot, options)
        except Outage:
            raise
        except Refusal as refusal:
            if refusal.code in ("robot_stopped", "command_cancelled"):
                return StoredOutcome(due=due, result="robot_stopped")
            return StoredOutcome(
                due=due, result="refused", detail=refusal.message, code=refusal.code
            )
        return StoredOutcome(due=due, result="sent", command_id=command_id)

    def _queue(self, job: Job, robot: Robot, options: QueueOptions) -> str:
        if not job.story_id:
            target = target_for(robot, self._catalog, job.profile, job.limits)
            return self._submitter.text(target, options, job.text, job.mode, job.narrate)
        story = self._library.get(TEACHER, job.story_id)
        if job.story_version not in (None, story.version):
            cause = Message("schedules.story_changed")
            raise Refusal("story_changed", cause)
        return self._performer.perform(as_asked(story, job), options)
