"""The robot's side of the store: poll and ack, classic and version 2."""

from __future__ import annotations

import hashlib
import json
import math
import re
from dataclasses import dataclass
from socket import socket
from time import monotonic
from typing import Any, NamedTuple

from services.delivery.digests import digest
from services.delivery.hang_up import has_hung_up, on_hang_up
from services.delivery.listener import REPORTS, Listener, Watch
from services.delivery.outage import FROZEN, Outage
from services.delivery.policy import MEMBER_WAIT_SECONDS
from services.delivery.records import Announcement, iso_time
from services.delivery.scripts import Scripts
from services.delivery.stops import Stops
from services.model import Message, Refusal

_CLASSIC = Announcement(protocol="classic").model_dump_json(exclude_none=True)
_PASSAGE = re.compile(r"(\w+)-([1-9][0-9]{0,5})")

# An agent gives a poll up 4 s after its `wait`.
_CONTEST_SECONDS = 3


class _Polled(NamedTuple):
    assignment: dict[str, Any]  # the reply
    again_in: float  # the seconds after which it changes without any event
    admitted: bool  # the caller runs the robot
    awaited: str | None  # the agent that has to answer, or not, before there is a reply
    in_show: bool  # its command is a part in a show


@dataclass(frozen=True)
class Caller:
    """Who polls or acks."""

    robot_id: str  # the robot that it claims to be
    token: str | None = None  # its bearer token, if it sent one
    agent: str | None = None  # the id of the agent's journal; None for classic firmware
    instance: str | None = None  # which copy of that journal, if the agent says
    name: str | None = None  # where a polling agent is, for people

    def arguments(self) -> dict[str, Any]:
        return {
            "robot": self.robot_id,
            "token": self.token and digest(self.token),
            "owner": f"agent:{self.agent}" if self.agent else "classic",
            "instance": self.instance,
        }


def _speech(reply: dict[str, Any]) -> dict[str, Any]:
    """Only an agent that announces `remark` gets these."""
    stored = {"volume": reply.get("volume"), "speed": reply.get("speech_speed")}
    voice = {name: json.loads(text) for name, text in stored.items() if text}
    remark = dict(sorted(reply.get("remark", {}).items()))  # Lua's order must not alter the version
    return {name: one for name, one in (("voice", voice), ("remark", remark)) if one}


class RobotProtocol:
    """Hands commands to robots, and takes their reports."""

    def __init__(self, scripts: Scripts, polls: Scripts, listener: Listener, stops: Stops) -> None:
        self._run = scripts.run
        self._polls = polls  # for version 2 polls, which are safe to abandon
        self._listener = listener
        self._stops = stops
        self._moving: set[Watch] = set()  # the held polls of robots that have a command
        stops.on_outage = self._pause_robots

    def poll_classic(self, caller: Caller) -> dict[str, Any] | None:
        self._stops.await_settled()
        command = self._run("poll", **caller.arguments(), announced=_CLASSIC).get("command")
        if not command:
            return None
        command_id, actions = command["id"], json.loads(command["sequence"])
        if "given" in command:
            # Firmware may ignore an id that it has seen, so each passage has its own.
            command_id += f"-{command['done'] + 1}"
            actions = actions[command["done"] : command["given"]]
        return {
            "command_id": command_id,
            "action_sequence": actions,
            "emotion": command["emotion"],
            "created_at": iso_time(command["created_at"]),
        }

    def poll(self, caller: Caller, announcement: Announcement) -> dict[str, Any]:
        return self._poll(caller, announcement).assignment

    def _poll(self, caller: Caller, announcement: Announcement, admitted: bool = False) -> _Polled:
        announced = announcement.model_dump_json(exclude_none=True)
        reply = self._polls.run(
            "poll", **caller.arguments(), announced=announced, name=caller.name, admitted=admitted
        )
        stored = reply.get("command", {})
        command = stored and {
            "command_id": stored["id"],
            "profile": stored["profile"],
            "complete": stored["complete"] == 1,
            **{
                one: json.loads(stored[one])
                for one in ("steps", "routine", "rest", "performance")
                if one in stored
            },
        }
        if "given" in stored:
            command["complete"] &= stored["given"] == len(command["steps"])
            del command["steps"][stored["given"] :]
        if "shown" in stored and "performance" in stored:
            del command["performance"][stored["shown"] :]
        assignment = {"stopped": reply["stopped"], "command": command or None} | _speech(reply)
        version = hashlib.blake2b(json.dumps(assignment).encode(), digest_size=8).hexdigest()
        if command:
            command["expires_in"] = stored["expires_in"] / 1000
        if "remark" in reply:
            assignment["remark"]["age"] = reply["remark_age"] / 1000
        return _Polled(
            # Only a new request shows that the agent is alive, and another version brings one.
            {"version": "poll-anew" if reply.get("asked") else version, **assignment},
            reply.get("again_in", math.inf) / 1000,
            "contested" not in reply,
            None if reply.get("idle") else reply.get("holder"),
            "shown" in stored,
        )

    def _poll_in_turn(
        self, caller: Caller, announcement: Announcement, watch: Watch, admitted: bool = False
    ) -> _Polled:
        """A newcomer waits here to learn whether the agent before it is gone."""
        give_up = monotonic() + _CONTEST_SECONDS
        while (polled := self._poll(caller, announcement, admitted)).awaited:
            if (left := give_up - monotonic()) <= 0:
                raise Refusal(
                    "robot_id_in_use",
                    Message("robots.just_in_use", holder=polled.awaited, robot=caller.robot_id),
                    retry_after=1,
                )
            watch.wait(min(left, polled.again_in))
        return polled

    def hold(
        self,
        caller: Caller,
        announcement: Announcement,
        *,
        seen: str,
        wait: float,
        connection: socket | None,
    ) -> dict[str, Any]:
        """Polls until the reply's version differs from `seen`, or `wait` seconds have passed."""
        deadline = monotonic() + wait
        # A robot's own reports do not change what it should be doing.
        with (
            self._listener.watch(caller.robot_id, ignore=REPORTS) as watch,
            on_hang_up(connection, watch.wake),
        ):
            try:
                self._stops.await_settled()
                polled = self._poll_in_turn(caller, announcement, watch)
                assignment, again_in, admitted, _, in_show = polled
                if in_show:
                    deadline = min(deadline, monotonic() + MEMBER_WAIT_SECONDS)
                while assignment["version"] == seen and (left := deadline - monotonic()) > 0:
                    if assignment["command"]:
                        self._moving.add(watch)
                        self._stops.catch_up()  # An outage may have been noticed meanwhile.
                    if not (watch.wait(min(left, again_in)) or assignment["command"]):
                        break
                    self._stops.await_settled()
                    # A command belongs to whoever is handed it: give none to a closed connection.
                    if has_hung_up(connection):
                        self._polls.run("leave", **caller.arguments())
                        break
                    polled = self._poll_in_turn(caller, announcement, watch, admitted)
                    assignment, again_in, admitted, *_ = polled
                return assignment
            except Outage:
                if not (stops := self._stops.pending.of(caller.robot_id)):
                    raise
                # Every agent, old or new, halts when its command is withdrawn.
                latched = any(stop.latch for stop in stops)
                return {"version": "pending-stop", "stopped": latched, "command": None}
            finally:
                self._moving.discard(watch)

    def ack(self, caller: Caller, command_id: str, **report: Any) -> bool:
        """False if this robot holds no such command or step."""
        if not caller.agent and (passage := _PASSAGE.fullmatch(command_id)):
            command_id, report["passage"] = passage[1], int(passage[2])
        return bool(self._run("ack", **caller.arguments(), id=command_id, **report)["found"])

    def _pause_robots(self, cause: str) -> None:
        """An agent starts no further step once its poll is refused. Idle polls stay held."""
        if cause == FROZEN:
            self._polls.abandon()
        for watch in self._moving:
            watch.wake()
