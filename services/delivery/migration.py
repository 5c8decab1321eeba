"""Converts format 1 data, robot by robot. Format 1's list of robots is the list of what is left.

A robot's old keys are deleted only once its new ones are whole, and a robot that exists in format 2
is never written again. So a conversion may be killed anywhere, and several may run at once.
"""

from __future__ import annotations

import logging
from contextlib import suppress
from time import monotonic
from typing import Any

import gevent
from redis import RedisError

from services.delivery.outage import Outage, cause_of
from services.delivery.scripts import Scripts
from services.delivery.space import Space
from services.delivery.together import together
from services.delivery.topology import Topology
from services.model import Message

_log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 10  # Calls wait for a short conversion, and are refused during a long one.
_ROBOTS_AT_ONCE = 50
_COMMANDS_AT_ONCE = 20
_CONVERTING = Message("store.converting")
_IN_USE = Message("store.in_use")
_SHARED = (
    "robots",
    "totals",
    "api_key",
    "plans",
    "plan_order",
    "strangers",
    "due",
    "jobs",
    "ended",
)
_NUMBERS = {
    *("created_at", "planned_at", "handed_at", "reported_at", "expires_at", "ended_at", "given_at"),
    *("number", "ttl", "pinned", "complete", "degraded", "lease", "progress", "score_steps"),
    *("score_ms", "paced", "cued", "origin", "words_end", "given"),
}


class Migration:
    """Holds every call back until the store has no format 1 data."""

    def __init__(self, scripts: Scripts, topology: Topology) -> None:
        self._scripts = scripts
        self._call = scripts.call
        self._topology = topology
        self._old = f"{scripts.keys.namespace}:1:"
        self._done = False
        self._began = 0.0
        self._running: gevent.Greenlet[..., Outage | None] | None = None

    def await_done(self) -> None:
        """The first call starts it."""
        if self._done:
            return
        if self._running is None or self._running.ready():
            self._running, self._began = gevent.spawn(self._attempt), monotonic()
        running = self._running
        running.join(max(0.1, self._began + _PATIENCE_SECONDS - monotonic()))
        if not self._done:
            raise Outage(running.value.cause if running.value else _CONVERTING)

    def has_key(self, key: str) -> bool:
        """Whether the API key is stored, as `key` or in format 1. This converts nothing."""
        return any(self._call("EXISTS", one) for one in (self._old + "api_key", key))

    def _attempt(self) -> Outage | None:
        """Returns its outage, as gevent would print it."""
        try:
            if any(together(lambda name: self._call("EXISTS", self._old + name), _SHARED)):
                self._refuse_if_in_use()
                self._convert()
        except Outage as outage:
            return outage
        self._done = True
        return None

    def _refuse_if_in_use(self) -> None:
        """Every format 1 process listens to one channel. An ACL may forbid the question."""
        channel = f"{self._old}events:{self._topology.location.options.get('db', 0)}"
        try:
            client = self._topology.client(self._topology.primary(0))
        except RedisError as error:
            raise Outage(cause_of(error)) from error
        with suppress(RedisError):
            if client.pubsub_numsub(channel)[0][1]:
                raise Outage(_IN_USE)

    def _convert(self) -> None:
        _log.warning("Converting the store to format 2")
        if key := self._call("GET", self._old + "api_key"):
            Space(self._scripts, "access").run("api_key", ["api_key"], digest=key.decode())
        totals = self._hash("totals")
        submitted = int(totals.get("submitted", 0))
        while ids := self._texts("ZRANGE", "robots", 0, _ROBOTS_AT_ONCE - 1):
            together(lambda robot_id: self._move_robot(robot_id, submitted), ids)
        prefix = self._scripts.keys.shards[0].prefix
        self._scripts.run_at(prefix, "import_totals", [prefix + "totals"], totals=totals)
        for name in _SHARED:  # Cached plans go too: their digests name the older version.
            self._call("UNLINK", self._old + name)
        _log.warning("The store is in format 2")

    def _move_robot(self, robot_id: str, submitted: int) -> None:
        ids = self._texts("ZRANGE", f"history:{robot_id}", 0, -1)
        for start in range(0, len(ids), _COMMANDS_AT_ONCE):
            commands = together(self._read_command, ids[start : start + _COMMANDS_AT_ONCE])
            self._scripts.run("import_robot", robot=robot_id, commands=list(filter(None, commands)))
        last_use = self._call("ZSCORE", self._old + "strangers", robot_id)
        self._scripts.run(
            "import_robot",
            robot=robot_id,
            fields=self._hash(f"robot:{robot_id}") or None,
            queue=self._texts("LRANGE", f"queue:{robot_id}", 0, -1),
            last_use=last_use and float(last_use),
            numbered=submitted,
        )
        together(self._delete_command, ids)
        for kind in ("robot", "queue", "history"):
            self._call("UNLINK", f"{self._old}{kind}:{robot_id}")
        self._call("ZREM", self._old + "robots", robot_id)

    def _read_command(self, command_id: str) -> dict[str, Any] | None:
        if not (stored := self._hash(f"command:{command_id}")):
            return None
        fields: dict[str, Any] = {
            name: float(text) if name in _NUMBERS else text for name, text in stored.items()
        }
        if once := stored.get("once"):
            fields["once"] = "once:" + once.rpartition(":")[2]
        timeline = self._texts("LRANGE", f"timeline:{command_id}", 0, -1)
        return {"id": command_id, "fields": fields, "timeline": timeline}

    def _delete_command(self, command_id: str) -> None:
        if once := self._call("HGET", f"{self._old}command:{command_id}", "once"):
            self._call("UNLINK", once)
        for kind in ("timeline", "command"):
            self._call("UNLINK", f"{self._old}{kind}:{command_id}")

    def _texts(self, command: str, name: str, *arguments: int) -> list[str]:
        return [one.decode() for one in self._call(command, self._old + name, *arguments)]

    def _hash(self, name: str) -> dict[str, str]:
        flat = self._texts("HGETALL", name)
        return dict(zip(flat[::2], flat[1::2], strict=True))
