"""A planner's hold on a goal. Whatever it waits for, it notices at once when the goal ends."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from time import monotonic
from typing import NoReturn, TypeVar

import gevent

from services.delivery.content import Content
from services.delivery.goals import Fields, Standing, advance_goal
from services.delivery.jobs import Job
from services.delivery.listener import Watch
from services.delivery.records import Event
from services.delivery.store import Store
from services.model import Message

_T = TypeVar("_T")


class Over(Exception):
    """The goal has ended, has all its steps, or has passed to another planner."""


class Lease:
    """Every method raises Over once there is nothing more for this planner to do."""

    def __init__(self, store: Store, job: Job, watch: Watch, seconds: float) -> None:
        self.deadline = monotonic() + seconds  # when the goal's time is up
        self._store = store
        self._job = job
        self._watch = watch
        self._seconds = seconds

    def write(self, content: Content | None = None, events: Sequence[Fields] = ()) -> Standing:
        standing = advance_goal(self._store, self._job, content=content, events=events)
        if standing is None:
            raise Over
        self.deadline = monotonic() + self._seconds - standing.elapsed
        if standing.elapsed >= self._seconds:
            self.fail(Message("goals.out_of_time", seconds=self._seconds))
        return standing

    def fail(self, cause: Message, events: Sequence[Fields] = ()) -> NoReturn:
        advance_goal(self._store, self._job, events=events, failure=cause)
        raise Over

    def await_results(self) -> dict[int, Event]:
        """Each step's end, once the robot has finished all that it was given."""
        while (results := self.write().results) is None:
            self._pause()
        return results

    def during(self, work: Callable[[], _T]) -> _T:
        """Does the work while the lease is kept. It is abandoned if the goal ends."""

        def outcome() -> _T | Exception:
            # Returned, since gevent would print it with the goal's words.
            try:
                return work()
            except Exception as error:
                return error

        working = gevent.spawn(outcome)
        working.rawlink(lambda _: self._watch.wake())
        try:
            while not working.ready():
                self._pause()
                self.write()
        finally:
            working.kill()
        result: _T | Exception = working.get()
        if isinstance(result, Exception):
            raise result
        return result

    def _pause(self) -> None:
        renewal = self._store.policy.lease / 4000
        self._watch.wait(max(0.01, min(renewal, self.deadline - monotonic())))
