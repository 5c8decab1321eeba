"""A bound on calls at once, with turns shared between stories."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from gevent.event import Event


class FairShare:
    """A semaphore whose waiters are served story by story, so a long one delays no other."""

    def __init__(self, slots: int) -> None:
        self._free = slots
        # In turn order: a story that has been served goes to the back.
        self._waiting: dict[str, deque[Event]] = {}

    @contextmanager
    def slot(self, story_id: str, until: float) -> Iterator[bool]:
        """Yields whether a slot was had before `until`, on time.monotonic()."""
        turn = Event()
        try:
            if self._free:
                self._free -= 1
                turn.set()
            else:
                self._waiting.setdefault(story_id, deque()).append(turn)
                turn.wait(max(0, until - time.monotonic()))
            yield turn.is_set()
        finally:
            # A greenlet that is killed just after it was handed a slot still owns that slot.
            if turn.is_set():
                self._hand_on()
            else:
                self._leave(story_id, turn)

    def _hand_on(self) -> None:
        if not self._waiting:
            self._free += 1
            return
        story_id = next(iter(self._waiting))
        turns = self._waiting.pop(story_id)
        turns.popleft().set()
        if turns:
            self._waiting[story_id] = turns

    def _leave(self, story_id: str, turn: Event) -> None:
        turns = self._waiting[story_id]
        turns.remove(turn)
        if not turns:
            del self._waiting[story_id]
