"""The long poll, which stays open while the robot moves."""

from __future__ import annotations

import random
import time
from collections.abc import Mapping
from typing import Any, Callable
from urllib.parse import urlencode

from robot_agent import shapes
from robot_agent.backoff import MAX_PAUSE_SECONDS, Backoff
from robot_agent.jobs import JobQueue
from robot_agent.link import Link, LinkError
from robot_agent.messages import log
from robot_agent.reporter import Reporter

# A stop goes unseen until a lost poll times out, so a moving robot uses shorter polls.
_BUSY_WAIT_SECONDS = 5
_MIN_PERIOD_SECONDS = 1.0
_TRY_LATER = (408, 429)
_REPLY = {"version": shapes.TEXT, "stopped": shapes.FLAG, "command": shapes.OBJECT.or_null()}


class Poller:
    """Asks the service what to do, again and again, and passes each reply to the job queue."""

    def __init__(
        self,
        link: Link,
        robot_id: str,
        announced: Mapping[str, str],
        wait: float,
        jobs: JobQueue,
        reporter: Reporter,
        when_idle: Callable[[Link], None],
        on_reply: Callable[[dict[str, Any]], None],
    ) -> None:
        self._link = link
        self._robot_id = robot_id
        self._announced = announced
        self._wait = wait
        self._jobs = jobs
        self._reporter = reporter
        self._when_idle = when_idle
        self._on_reply = on_reply
        self._busy = False
        self._closed = False

    def close(self) -> None:
        """Hang up, or the service would give the next command to this agent as it exits."""
        self._closed = True
        self._link.hang_up()

    def run(self) -> None:
        backoff = Backoff("poll")
        seen = None
        connected = False
        while not self._closed:
            try:
                # Never during a command, where another request could delay a stop.
                if not self._busy:
                    self._when_idle(self._link)
                if self._closed:
                    return
                seen = self._poll(seen)
            except LinkError as error:
                seen = None
                if not self._closed:
                    self._hold_still(error)
                    backoff.failed(str(error))
                continue
            if backoff.succeeded() or not connected:
                connected = True
                log(f"connected as {self._robot_id}")

    def _hold_still(self, error: LinkError) -> None:
        """A refusal is no silence: it shows that a stop could not reach this robot."""
        if 400 <= error.status < 500 and error.status not in _TRY_LATER:
            self._jobs.halt(f"its poll was refused, so no stop could reach it: {error}")
        elif error.status:
            self._jobs.pause(str(error))

    def _poll(self, seen: str | None) -> str | None:
        """Returns the version to wait on next, or None to ask again without waiting."""
        wait = min(self._wait, _BUSY_WAIT_SECONDS) if self._busy else self._wait
        query = {"v": "2", **self._announced, "wait": "0"}
        if seen is None:
            wait = 0
        else:
            query.update(wait=f"{wait:g}", seen=seen)
        sent = time.monotonic()
        reply = self._link.exchange(f"/poll/{self._robot_id}?{urlencode(query)}", wait=wait)
        command = reply.body.get("command")
        if shapes.fault(reply.body, _REPLY) or (
            command is not None and shapes.fault(command, {"command_id": shapes.LINE})
        ):
            raise LinkError("the reply is not version 2 of the poll; check --url")
        if not self._jobs.apply_reply(command, reply.body["stopped"], sent=sent, held=bool(wait)):
            raise LinkError("the reply is an old one: it offers a command that has ended")
        self._on_reply(reply.body)
        self._busy = command is not None
        version: str = reply.body["version"]
        if wait and self._jobs.needs_fresh_expiry:
            return None
        if version == seen:
            if command and self._jobs.idle:
                self._reporter.repeat(command["command_id"])
            slowly = reply.told_to_wait and not self._busy
            period = MAX_PAUSE_SECONDS if slowly else _MIN_PERIOD_SECONDS
            elapsed = time.monotonic() - sent
            if not wait or elapsed < wait / 2:
                time.sleep(max(0, random.uniform(period / 2, period) - elapsed))
        return version
