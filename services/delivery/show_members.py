"""The commands by which a show holds its robots. Each call touches one robot."""

from __future__ import annotations

import time
from functools import partial
from typing import NamedTuple

from services.delivery.content import Content
from services.delivery.show_records import ShowMember
from services.delivery.store import Store
from services.model import CommandState, Message
from services.model.coded import packed, unpacked
from services.model.hearsay import heard


class Report(NamedTuple):
    """What a member's command says of it. The defaults are for a command that does not exist."""

    state: CommandState = "failed"
    detail: Message | None = Message("shows.part_lost")
    dismissed: bool = False  # the show ended it, and not the other way round
    ready: bool = False  # the robot has polled while it held the command
    classic: bool = False
    done: int = 0  # moves that are finished
    shown: int = 0  # own steps that have had their cue
    line: int = 0  # the latest line that it has begun, by its number among the own steps
    line_over: int = 0  # the same for the latest that it has finished
    aloud: bool = False  # whether the latest line is heard


class Allowance(NamedTuple):
    """How far a member may go."""

    shown: int  # its own steps
    allowed: int  # the moves among them
    last_line: int  # the number of the last line among them, or 0


class Members:
    """Takes, cues, reads and dismisses the members of shows."""

    def __init__(self, store: Store) -> None:
        self._run = store.scripts.run
        self._silence = store.policy.member_silence

    def take(
        self, show_id: str, member: ShowMember, content: Content, title: str, received_at: float
    ) -> bool:
        """False if the robot has another command. Raises Refusal if it was stopped."""
        unstarted = dict.fromkeys(("given", "given_at", "words_end", *Allowance._fields), 0)
        command = {"show": show_id, "title": title, "ttl": self._silence, "pinned": 0, "paced": 1}
        reply = self._run(
            "submit",
            robot=member.robot_id,
            id=member.command_id,
            command=content | unstarted | command,
            age_ms=int((time.monotonic() - received_at) * 1000),
        )
        return "id" in reply

    def read(self, member: ShowMember) -> Report:
        return self._call(member)

    def cue(self, member: ShowMember, allowance: Allowance) -> Report:
        return self._call(member, cue=allowance._asdict())

    def dismiss(self, member: ShowMember, detail: Message) -> Report:
        return self._call(member, dismiss=packed(detail))

    def _call(self, member: ShowMember, **arguments: object) -> Report:
        reply = self._run("show_member", robot=member.robot_id, id=member.command_id, **arguments)
        if not reply:
            return Report()
        detail = reply.pop("detail", None)
        return Report(
            detail=unpacked(detail, partial(heard, speaker="agent")) if detail else None, **reply
        )
