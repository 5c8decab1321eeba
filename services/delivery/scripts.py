"""Runs the Lua scripts. Each change is one script, and nothing is retried behind the caller."""

from __future__ import annotations

import json
import logging
from dataclasses import asdict
from functools import cache
from importlib import resources
from typing import Any

from redis import BlockingConnectionPool, Redis, RedisError
from redis.backoff import NoBackoff
from redis.commands.core import Script
from redis.retry import Retry

from services.delivery.policy import FORMAT_VERSION, Policy
from services.model import ErrorCode, Refusal, SetupError

_log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 3
_LOGGED = ("robot_id", "command_id", "state", "step", "result", "segments")
_REFUSALS: dict[ErrorCode, tuple[str, int | None]] = {
    "robot_stopped": ("The robot is stopped. Resume it first: POST /v1/robots/<id>/resume.", None),
    "stale_stop": ("The robot has been stopped again since that stop_id.", None),
    "queue_full": ("The robot's queue is full. Wait, cancel a command or use replace.", 10),
    "overloaded": ("Too many stories wait to be planned (MAX_PLANNING_BACKLOG).", 5),
    "rate_limited": ("Too many submissions in one minute (RATE_LIMIT_PER_MINUTE).", None),
    "not_found": ("There is no such robot or command, or it has left the history.", None),
    "robot_token_required": (
        "This robot must send its token as Authorization: Bearer. POST /v1/robots/<id>/token "
        "issues one; with REQUIRE_ROBOT_TOKENS=false a robot that has none needs none.",
        None,
    ),
}


def connect(url: str, connections: int) -> Redis:
    """Opens nothing yet, so the service starts before Redis does."""
    try:
        pool = BlockingConnectionPool.from_url(
            url,
            max_connections=connections,
            timeout=_TIMEOUT_SECONDS,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),
            protocol=2,
        )
    except ValueError:
        raise SetupError("REDIS_URL must look like redis://host:6379/0.") from None
    return Redis(connection_pool=pool)


@cache
def _source(name: str) -> str:
    return (resources.files("services.delivery") / "lua" / f"{name}.lua").read_text("utf-8")


class Scripts:
    def __init__(self, redis: Redis, policy: Policy) -> None:
        self.redis = redis
        prefix = f"{policy.namespace}:{FORMAT_VERSION}:"
        # Channels, unlike keys, are shared between a server's databases.
        self.channel = f"{prefix}events:{redis.get_connection_kwargs().get('db', 0)}"
        self._policy = json.dumps(asdict(policy) | {"prefix": prefix, "channel": self.channel})
        self._loaded: dict[str, Script] = {}

    def run(self, name: str, /, **arguments: object) -> dict[str, Any]:
        """An argument of None is left out. Lua's empty lists come back as empty dicts."""
        script = self._loaded.get(name) or self._load(name)
        given = json.dumps({key: value for key, value in arguments.items() if value is not None})
        try:
            reply, events = json.loads(script(args=(self._policy, given)))
        except RedisError as error:
            raise Refusal(
                "store_unavailable",
                f"Redis is not available ({type(error).__name__}). `storymotion doctor` says why.",
                retry_after=1,
            ) from error
        for event in events:
            level = logging.DEBUG if event["type"] in ("progress", "presence") else logging.INFO
            _log.log(level, event["type"], extra={key: event.get(key) for key in _LOGGED})
        if code := reply.get("refused"):
            message, retry_after = _REFUSALS[code]
            raise Refusal(code, message, retry_after=reply.get("retry_after", retry_after))
        return dict(reply)

    def _load(self, name: str) -> Script:
        shared = "".join(_source(part) for part in ("_records", "_life", "_fit"))
        body = (
            f"local function main()\n{_source(name)}end\nreturn cjson.encode({{main(), emitted}})"
        )
        self._loaded[name] = self.redis.register_script(shared + body)
        return self._loaded[name]
