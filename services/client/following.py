"""Follows one command by server-sent events, and reconnects when the connection is lost."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import NamedTuple

from services.client.http import Client, Json, Unreachable
from services.model import ACTIVE_STATES, Refusal

PAUSE_SECONDS = 1
GIVE_UP_SECONDS = 300


@dataclass(frozen=True)
class Snapshot:
    """The command and its robot as they are now."""

    command: Json  # as GET /v1/robots/<id>/commands/<command_id> gives it
    robot: Json  # as GET /v1/robots/<id> gives it


class RoutineReport(NamedTuple):
    """Where a routine is."""

    node: str | None  # a path in the routine's tree
    detail: str | None  # the robot's own words, such as a sensor's reading
    repeated: bool = False  # read from the command, so the stream may have told it already


class Cue(NamedTuple):
    """When one step of a story with words or pauses starts."""

    place: int  # its index in the performance's steps
    delay: float  # seconds from now
    aloud: bool  # the robot says these words itself

    @classmethod
    def of(cls, sent: Json) -> Cue:
        return cls(sent["index"], sent["delay"], sent["aloud"])


@dataclass(frozen=True)
class Outage:
    """The service cannot be read for now."""


Update = Snapshot | RoutineReport | Cue | Outage


class Follower:
    """Follows a command. Enter it before submitting, or a routine's first reports are lost."""

    def __init__(self, client: Client, robot_id: str) -> None:
        self._client = client.without_retries()
        self._robot_id = robot_id
        self._stream = ExitStack()
        self._lines: Iterator[bytes] | None = None

    def __enter__(self) -> Follower:
        self._connect()
        return self

    def __exit__(self, *error: object) -> None:
        self._stream.close()

    def updates(self, command_id: str) -> Iterator[Update]:
        """The last is the Snapshot of the ended command."""
        heard, caught_up = time.monotonic(), self._lines is None
        while True:
            try:
                for update in self._while_connected(command_id, caught_up):
                    heard = time.monotonic()
                    yield update
                    if isinstance(update, Snapshot) and _has_ended(update.command):
                        return
            except (Unreachable, Refusal) as error:
                if isinstance(error, Refusal) and error.code != "store_unavailable":
                    raise
                if time.monotonic() - heard > GIVE_UP_SECONDS:
                    raise Unreachable(f"{error} {command_id} was not cancelled.") from None
                yield Outage()
            time.sleep(PAUSE_SECONDS)
            self._connect()
            caught_up = True

    def _connect(self) -> None:
        """Without a stream, as when the service holds too many, it reads once a second."""
        self._stream.close()
        self._lines = None
        with suppress(Unreachable, Refusal), ExitStack() as opening:
            lines = opening.enter_context(self._client.event_lines(self._robot_id))
            # The first snapshot shows that the service has begun to listen.
            if any(line.startswith(b"data:") for line in lines):
                self._lines, self._stream = lines, opening.pop_all()

    def _while_connected(self, command_id: str, caught_up: bool) -> Iterator[Update]:
        with self._stream:
            yield from self._read(command_id, caught_up)
            for line in self._lines or ():
                # A heartbeat or a snapshot has no type.
                event = _event(line) if line.startswith((b"data:", b":")) else None
                if event is None or event.get("command_id") not in (None, command_id):
                    continue
                if event.get("type") == "progress":
                    yield RoutineReport(event.get("node"), event.get("detail"))
                elif event.get("type") == "cue":
                    yield Cue.of(event)
                elif event.get("type") != "passage":
                    yield from self._read(command_id, "type" not in event or _has_ended(event))

    def _read(self, command_id: str, caught_up: bool) -> Iterator[Update]:
        """Until `caught_up`, holds back a routine's end: the stream may have earlier reports."""
        command = self._client.command(self._robot_id, command_id)
        robot, progress = self._client.robot(self._robot_id), command["progress"]
        ended = _has_ended(command)
        if not ended or command["kind"] == "routine":
            yield Snapshot(command | {"state": "running"} if ended else command, robot)
        if caught_up and progress["node"]:
            yield RoutineReport(progress["node"], progress["detail"], repeated=True)
        if ended and (caught_up or command["kind"] != "routine"):
            yield Snapshot(command, robot)


def _event(line: bytes) -> Json | None:
    if line.startswith(b":"):
        return {}
    try:
        return dict(json.loads(line.removeprefix(b"data:")))
    except ValueError:  # cut off by a lost connection
        return None


def _has_ended(record: Json) -> bool:
    return record.get("state") not in (None, *ACTIVE_STATES)
