"""Acks, sent in order from their own thread, so that motion never waits for the network."""

from __future__ import annotations

import threading
import time
from collections import deque

from robot_agent.backoff import Backoff
from robot_agent.device_report import clock
from robot_agent.journal import Journal, Record
from robot_agent.link import Link, LinkError
from robot_agent.messages import log

_PROGRESS_BURST = 20
_PROGRESS_PER_SECOND = 2
_MAX_QUEUED_ACKS = 40
_MAX_UNSENT_READINGS = 5_000  # as many as the service keeps of one command
_READINGS_PER_ACK = 200


class Reporter:
    """Queues acks, and sends each result until the service confirms it."""

    def __init__(self, link: Link, robot_id: str, journal: Journal, identity: Record) -> None:
        self._link = link
        self._identity = identity
        self._path = f"/ack/{robot_id}"
        self._journal = journal
        self._changed = threading.Condition()
        self._queue = list(journal.unanswered)
        self._answered: list[Record] = []  # The latest command's results.
        # Progress is rate-limited. The newest report that is over the limit waits here.
        self._held: Record | None = None
        self._allowance = float(_PROGRESS_BURST)
        self._counted = time.monotonic()
        # Readings wait apart from the acks, which may be dropped, and go with whichever is sent.
        self._readings: deque[tuple[str, Record]] = deque(maxlen=_MAX_UNSENT_READINGS)

    def send(self, ack: Record) -> None:
        with self._changed:
            self._queue += [self._held, ack] if self._held else [ack]
            self._held = None
            self._changed.notify_all()

    def progress(self, ack: Record) -> None:
        with self._changed:
            was_holding, self._held = self._held, ack
            if self._release_held() or not was_holding:
                self._changed.notify_all()

    def reading(self, command_id: str, reading: Record) -> None:
        with self._changed:
            self._readings.append((command_id, reading))

    def repeat(self, command_id: str) -> None:
        """The service still offers a command that is over here, so it has missed a result."""
        with self._changed:
            if not self._queue:
                self._queue = [ack for ack in self._answered if ack["command_id"] == command_id]
                self._changed.notify_all()

    def flush(self, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._queue, seconds)

    def run(self) -> None:
        backoff = Backoff("ack")
        while True:
            ack = self._next()
            try:
                self._post(ack)
            except LinkError as error:
                if not error.permanent:
                    self._drop_old_progress()
                    backoff.failed(str(error))
                    continue
                log(f"{ack['command_id']}: its report was refused for good: {error}")
            backoff.succeeded()
            if ack["result"] != "started":
                self._journal.answered(ack)
            with self._changed:
                self._queue.remove(ack)
                if len(self._queue) > _MAX_QUEUED_ACKS:
                    self._drop_old_progress()
                self._changed.notify_all()

    def _post(self, ack: Record) -> None:
        command_id = ack["command_id"]
        with self._changed:
            readings = [one for owner, one in self._readings if owner == command_id]
        # They go first, so that a command has them all by the time that it ends.
        while len(readings) > _READINGS_PER_ACK:
            some, readings = readings[:_READINGS_PER_ACK], readings[_READINGS_PER_ACK:]
            carrier = {"command_id": command_id, "step": some[0]["step"], "result": "started"}
            self._exchange(carrier, some)
        self._exchange(ack, readings)
        if ack["result"] != "started" and ack not in self._answered:
            same = [one for one in self._answered if one["command_id"] == ack["command_id"]]
            self._answered = [*same, ack]

    def _exchange(self, ack: Record, readings: list[Record]) -> None:
        body = {**ack, **self._identity}
        if readings:
            body["readings"] = readings
        if readings or "devices" in ack:
            body["sent_at"] = clock()
        reply = self._link.exchange(self._path, body)
        if reply.body.get("status") not in ("success", "not_found"):
            raise LinkError("the reply is not an answer to an ack; check --url")
        if readings:
            sent = set(map(id, readings))
            with self._changed:
                unsent = [one for one in self._readings if id(one[1]) not in sent]
                self._readings = deque(unsent, _MAX_UNSENT_READINGS)

    def _next(self) -> Record:
        with self._changed:
            while not self._queue and not self._release_held():
                self._changed.wait(1 / _PROGRESS_PER_SECOND if self._held else None)
            return self._queue[0]

    def _release_held(self) -> bool:
        now = time.monotonic()
        earned = (now - self._counted) * _PROGRESS_PER_SECOND
        self._allowance, self._counted = min(_PROGRESS_BURST, self._allowance + earned), now
        if self._held is None or self._allowance < 1:
            return False
        self._allowance -= 1
        self._queue.append(self._held)
        self._held = None
        return True

    def _drop_old_progress(self) -> None:
        """Drop each `started` that has a later ack behind it: on a poor link it delays results."""
        with self._changed:
            self._queue[:-1] = [ack for ack in self._queue[:-1] if not _is_outdated(ack)]


def _is_outdated(ack: Record) -> bool:
    """A safe value that is restored after its command's end is told only once."""
    return ack["result"] == "started" and ("progress" in ack or "devices" not in ack)
