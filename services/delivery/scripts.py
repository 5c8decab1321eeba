"""Runs the Lua scripts. Each change is one script, sent again only if it provably did not run."""

from __future__ import annotations

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cache
from importlib import resources
from typing import Any

from redis import RedisError
from redis.exceptions import NoScriptError

from services.delivery import clocks
from services.delivery.connection import Argument, Link
from services.delivery.keys import Keys, Shard, slot_of
from services.delivery.outage import Outage, cause_of
from services.delivery.policy import Policy
from services.delivery.recent_writes import RecentWrites
from services.delivery.together import attempts
from services.delivery.topology import Topology
from services.model import ErrorCode, Message, Refusal

_log = logging.getLogger(__name__)

_MAIN = "local function main()\n%send\nreturn conclude(main())"
_FOR_ROBOTS = (
    *("_base", "_records", "_clock", "_pacing", "_remarks"),
    *("_halts", "_lifecycle", "_compatibility", "_agents"),
)
_FREQUENT = ("progress", "presence", "cue", "passage", "contested", "remark")
_LOGGED = ("robot_id", "command_id", "state", "step", "result", "segments")
_NAMED = ("robot", "holder")
# For each refusal that a script gives: its message's code, and the seconds to wait.
_REFUSALS: dict[ErrorCode, tuple[str, int | None]] = {
    "robot_stopped": ("robots.stopped", None),
    "stale_stop": ("robots.stopped_again", None),
    "robot_id_in_use": ("robots.in_use", 3),
    "queue_full": ("robots.queue_full", 10),
    "overloaded": ("robots.backlog", 5),
    "rate_limited": ("robots.rate_limited", None),
    "command_cancelled": ("robots.overtaken", None),
    "not_found": ("robots.unknown", None),
    "robot_token_required": ("robots.token_required", None),
}


@cache
def script_source(name: str) -> str:
    return (resources.files("services.delivery") / "lua" / f"{name}.lua").read_text("utf-8")


def _encode(arguments: dict[str, object]) -> str:
    return json.dumps({name: value for name, value in arguments.items() if value is not None})


class Scripts:
    """Runs the scripts in lua/ on one connection to each primary, and raises their refusals.

    An argument of None is left out. Lua's empty lists come back as empty dicts.
    """

    def __init__(
        self,
        topology: Topology,
        keys: Keys,
        policy: Policy,
        recent: RecentWrites,
        await_format: Callable[[], None] = lambda: None,
    ) -> None:
        self.keys = keys
        self._link = Link(topology)
        self._topology = topology
        self._recent = recent
        self._await_format = await_format
        self._clustered = topology.location.kind == "cluster"
        self._policy = asdict(policy) | {
            "jobs_channel": keys.jobs_channel,
            "clustered": self._clustered,
            "may_fail_over": recent.enabled,
        }
        self._programs: dict[str, tuple[str, str]] = {}

    def run(self, name: str, /, *, robot: str, **arguments: object) -> dict[str, Any]:
        """Runs a script on one robot's keys."""
        slot, keys = self.keys.shard(robot).slot, self.keys.of_robot(robot)
        return self._run(name, _FOR_ROBOTS, slot, keys, {"robot": robot, **arguments})

    def run_at(
        self, prefix: str, name: str, keys: Sequence[str], /, **arguments: object
    ) -> dict[str, Any]:
        """Runs a script on keys that share the slot of `prefix`."""
        declared = (*keys, self.keys.channel(prefix))
        return self._run(name, ("_base",), slot_of(prefix), declared, arguments)

    def run_on_shards(
        self, name: str, indexes: Sequence[str], /, *, partial: bool = False, **arguments: object
    ) -> dict[Shard, Any]:
        """Each shard's reply to a script that reads its `indexes` with each_shard.

        With `partial`, shards that cannot be read are left out, unless all are.
        """

        def run(shards: list[Shard]) -> Any:
            keys = [shard.prefix + index for shard in shards for index in indexes]
            return self.run_at(shards[0].prefix, name, keys, width=len(indexes), **arguments)

        groups = [[one] for one in self.keys.shards] if self._clustered else [self.keys.shards]
        found: dict[Shard, Any] = {}
        outage = None
        for group, reply in zip(groups, attempts(run, groups), strict=True):
            if isinstance(reply, Outage):
                outage = reply
            else:
                found.update(zip(group, reply["shards"], strict=True))
        if outage and not (partial and found):
            raise outage
        return found

    def call(self, command: str, key: str | bytes, *arguments: Argument) -> Any:
        """Sends a plain command, whose first argument is a key."""
        self._await_format()
        try:
            return self._link.call(slot_of(key), command, key, *arguments)
        except RedisError as error:
            raise Outage(cause_of(error)) from error

    def abandon(self) -> None:
        """Fails the calls that wait for a reply. They may run all the same."""
        self._link.abandon()

    def _run(
        self,
        name: str,
        shared: Sequence[str],
        slot: int,
        keys: Sequence[str],
        arguments: dict[str, object],
    ) -> dict[str, Any]:
        self._await_format()
        source, digest = self._programs.get(name) or self._assemble(name, shared)
        # A stop is right at any time, however long Redis took to come to it.
        for in_time in (name != "stop", False):
            sent = clocks.steady_time()
            timing = self._topology.clock(slot).arguments(sent, in_time=in_time)
            given: Sequence[Argument] = (len(keys), *keys, _encode(arguments | timing))
            reply, events, notes, now = json.loads(self._evaluate(slot, source, digest, given))
            self._topology.clock(slot).note(now, sent)
            if "clock_in_doubt" not in reply:
                break
        if notes:
            self._recent.add(str(arguments["robot"]), notes)
        for event in events:
            level = logging.DEBUG if event["type"] in _FREQUENT else logging.INFO
            _log.log(level, event["type"], extra={key: event.get(key) for key in _LOGGED})
        if code := reply.get("refused"):
            said, retry_after = _REFUSALS[code]
            message = Message(said, **{key: reply[key] for key in _NAMED if key in reply})
            raise Refusal(code, message, retry_after=reply.get("retry_after", retry_after))
        return dict(reply)

    def _evaluate(self, slot: int, source: str, digest: str, given: Sequence[Argument]) -> Any:
        try:
            try:
                return self._link.call(slot, "EVALSHA", digest, *given)
            except NoScriptError:  # It did not run, so this is no retry.
                return self._link.call(slot, "EVAL", source, *given)
        except RedisError as error:
            raise Outage(cause_of(error)) from error

    def _assemble(self, name: str, shared: Sequence[str]) -> tuple[str, str]:
        """The policy is part of the text, so that no call has to send or decode it."""
        fields = ", ".join(
            f"{field} = {json.dumps(value, ensure_ascii=False)}"
            for field, value in self._policy.items()
        )
        parts = (
            f"local policy = {{{fields}}}\n",
            *map(script_source, shared),
            _MAIN % script_source(name),
        )
        source = "".join(parts)
        self._programs[name] = source, hashlib.sha1(source.encode()).hexdigest()
        return self._programs[name]
