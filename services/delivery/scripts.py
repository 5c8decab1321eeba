"""Runs the Lua scripts. Each change is one script, and none is ever retried here."""

from __future__ import annotations

import hashlib
import json
import logging
from dataclasses import asdict
from functools import cache
from importlib import resources
from typing import Any

from redis import ConnectionPool, RedisError
from redis.exceptions import NoScriptError

from services.delivery.connection import SharedConnection
from services.delivery.outage import Outage, cause_of
from services.delivery.policy import FORMAT_VERSION, Policy
from services.model import ErrorCode, Refusal

_log = logging.getLogger(__name__)

_MAIN = "local function main()\n%send\nreturn cjson.encode({main(), published})"
_SHARED = ("_records", "_pacing", "_halts", "_lifecycle", "_compatibility")
_FREQUENT = ("progress", "presence", "cue", "passage")
_LOGGED = ("robot_id", "command_id", "state", "step", "result", "segments")
_REFUSALS: dict[ErrorCode, tuple[str, int | None]] = {
    "robot_stopped": ("The robot is stopped. Resume it first: POST /v1/robots/<id>/resume.", None),
    "stale_stop": ("The robot has been stopped again since that stop_id.", None),
    "queue_full": ("The robot's queue is full. Wait, cancel a command or use replace.", 10),
    "overloaded": ("Too many stories wait to be planned (MAX_PLANNING_BACKLOG).", 5),
    "rate_limited": ("Too many submissions in one minute (RATE_LIMIT_PER_MINUTE).", None),
    "command_cancelled": (
        "The robot was stopped, or its commands were replaced, while this one was being read. "
        "Send it again if it is still wanted.",
        None,
    ),
    "not_found": ("There is no such robot or command, or it has left the history.", None),
    "robot_token_required": (
        "This robot must send its token as Authorization: Bearer. POST /v1/robots/<id>/token "
        "issues one; with REQUIRE_ROBOT_TOKENS=false a robot that has none needs none.",
        None,
    ),
}


@cache
def _source(name: str) -> str:
    return (resources.files("services.delivery") / "lua" / f"{name}.lua").read_text("utf-8")


class Scripts:
    """Runs the scripts in lua/ on one connection, and raises their refusals."""

    def __init__(self, pool: ConnectionPool, policy: Policy) -> None:
        self._connection = SharedConnection(pool)
        prefix = f"{policy.namespace}:{FORMAT_VERSION}:"
        # Channels, unlike keys, are shared between a server's databases.
        self.channel = f"{prefix}events:{pool.connection_kwargs.get('db', 0)}"
        self._policy = json.dumps(asdict(policy) | {"prefix": prefix, "channel": self.channel})
        self._programs: dict[str, tuple[str, str]] = {}

    def run(self, name: str, /, **arguments: object) -> dict[str, Any]:
        """An argument of None is left out. Lua's empty lists come back as empty dicts."""
        given = json.dumps({key: value for key, value in arguments.items() if value is not None})
        try:
            reply, events = json.loads(self._evaluate(name, given))
        except RedisError as error:
            raise Outage(cause_of(error)) from error
        for event in events:
            level = logging.DEBUG if event["type"] in _FREQUENT else logging.INFO
            _log.log(level, event["type"], extra={key: event.get(key) for key in _LOGGED})
        if code := reply.get("refused"):
            message, retry_after = _REFUSALS[code]
            raise Refusal(code, message, retry_after=reply.get("retry_after", retry_after))
        return dict(reply)

    def abandon(self) -> None:
        """Fails the calls that wait for a reply. They may run all the same."""
        self._connection.abandon()

    def _evaluate(self, name: str, arguments: str) -> bytes:
        if name not in self._programs:
            shared = "".join(_source(part) for part in _SHARED)
            own = _MAIN % _source(name)
            self._programs[name] = shared + own, hashlib.sha1((shared + own).encode()).hexdigest()
        source, digest = self._programs[name]
        try:
            return bytes(self._connection.call("EVALSHA", digest, 0, self._policy, arguments))
        except NoScriptError:  # It did not run, so this is no retry.
            return bytes(self._connection.call("EVAL", source, 0, self._policy, arguments))
