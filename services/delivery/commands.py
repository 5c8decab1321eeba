"""Submitting, cancelling and reading commands."""

from __future__ import annotations

import json
import secrets
import time
from dataclasses import dataclass
from functools import partial
from typing import Any

from services.delivery.content import Content
from services.delivery.digests import digest
from services.delivery.jobs import Backlog
from services.delivery.records import Command, CommandSummary, Cue, Progress
from services.delivery.scripts import Scripts
from services.model import Refusal

_TITLE_CHARACTERS = 80


@dataclass(frozen=True)
class QueueOptions:
    """How a command is queued."""

    robot_id: str  # whose queue it joins
    ttl_seconds: float  # how long it may wait before it expires
    replace: bool = False  # cancel the robot's other commands first
    idempotency_key: str | None = None  # sent again, the same key queues nothing
    # The sender named the profile, so it holds for a robot that has none of its own.
    pinned: bool = False
    # How long a model took to read the text. It was not queued meanwhile, so a stop or a replace
    # sent in that time must still cancel it.
    held_seconds: float | None = None
    # When the request came, on the monotonic clock. A stop that overtakes it cancels it.
    received_at: float | None = None


class Commands:
    """Every robot's queue and history."""

    def __init__(self, scripts: Scripts, backlog: Backlog) -> None:
        self._run = scripts.run
        self._keys = scripts.keys
        self._backlog = backlog

    def submit(
        self,
        options: QueueOptions,
        content: Content,
        *,
        text: str = "",
        job: str | None = None,
        leased: bool = False,
    ) -> str:
        """Returns the command's id.

        `job` is the request of a story still to be planned. With `leased`, the caller plans it.
        """
        shard = self._keys.shard(options.robot_id)
        send = partial(
            self._run,
            "submit",
            robot=options.robot_id,
            id=f"cmd_{secrets.token_hex(8)}",
            command={
                **content,
                "ttl": round(options.ttl_seconds * 1000),
                "pinned": int(options.pinned),
                "title": title_of(text),
            },
            replace=options.replace,
            stop=content["kind"] == "stop",
            idempotency_key=options.idempotency_key and digest(options.idempotency_key),
            job=job,
            leased=leased,
            model_ms=options.held_seconds and round(options.held_seconds * 1000),
        )

        def attempt() -> dict[str, Any]:
            received = options.received_at
            return send(
                age_ms=received and int((time.monotonic() - received) * 1000),
                backlog_elsewhere=job and self._backlog.elsewhere(shard),
            )

        try:
            reply = attempt()
        except Refusal as refusal:
            if refusal.code != "overloaded":
                raise
            self._backlog.count_again()  # The other shards may have caught up since the sweep.
            reply = attempt()
        if "jobs" in reply:
            self._backlog.counts[shard] = reply["jobs"]
        return str(reply["id"])

    def submit_if_idle(self, options: QueueOptions, content: Content, title: str) -> str | None:
        """A command that gives way to any other. None if the robot has one already."""
        received = options.received_at
        reply = self._run(
            "submit",
            robot=options.robot_id,
            id=f"cmd_{secrets.token_hex(8)}",
            command={
                **content,
                "ttl": round(options.ttl_seconds * 1000),
                "pinned": 0,
                "title": title,
                "gives_way": 1,
            },
            age_ms=received and int((time.monotonic() - received) * 1000),
        )
        return reply.get("id")

    def cancel(self, robot_id: str, command_id: str) -> str:
        """Returns its state afterwards; one that had ended keeps its end."""
        return str(self._run("cancel", robot=robot_id, id=command_id)["state"])

    def get(self, robot_id: str, command_id: str) -> Command:
        reply = self._run("read_commands", robot=robot_id, id=command_id)
        return Command(
            **_summary(reply["command"]),
            plan=json.loads(reply["plan"]),
            timeline=[json.loads(event) for event in reply["timeline"]],
        )

    def page(self, robot_id: str, *, before: int | None, limit: int) -> list[CommandSummary]:
        reply = self._run("read_commands", robot=robot_id, before=before, limit=limit)
        return [CommandSummary(**_summary(stored)) for stored in reply["commands"]]


def title_of(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _TITLE_CHARACTERS else line[:_TITLE_CHARACTERS] + "…"


def _cues(stored: list[dict[str, Any]], now: int) -> list[Cue]:
    ordered = sorted(stored, key=lambda cue: cue["index"])
    return [
        Cue(index=cue["index"], delay=(cue["starts"] - now) / 1000, aloud=cue["aloud"])
        for cue in ordered
        if cue["ends"] > now or cue is ordered[-1]
    ]


def _summary(stored: dict[str, Any]) -> dict[str, Any]:
    steps = len(json.loads(stored["durations"]))
    results = "d" * steps if stored["state"] == "done" else stored["results"]
    under_way = stored["state"] == "running" and results.endswith("s")
    return stored | {
        "command_id": stored["id"],
        "robot_id": stored["robot"],
        "detail": stored.get("detail") or None,
        "action_sequence": json.loads(stored["sequence"]),
        "ended_at": stored.get("ended_at"),
        "show_id": stored.get("show"),
        "progress": Progress(
            steps=steps,
            done=results.count("d"),
            current=len(results) if under_way else None,
            node=stored.get("node") or None,
            detail=stored.get("note") or None,
            cues=_cues(json.loads(stored.get("cues", "[]")), int(stored["now"])),
        ),
    }
