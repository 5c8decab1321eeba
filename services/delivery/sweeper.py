"""Ends what is overdue, and holds the bounds that span all shards."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from services.delivery.jobs import Backlog
from services.delivery.keys import Shard
from services.delivery.policy import Policy
from services.delivery.scripts import Scripts
from services.delivery.together import together

_BATCH = 20  # for each shard, in one round
_WEIGHED = 500  # the most commands that one sweep forgets for their bytes
_SURVEYED = ("due", "ended", "strangers", "jobs", "totals", "jumps")


class Entry(NamedTuple):
    """One member of a shard's index."""

    score: float  # its time
    member: str  # what it names
    shard: Shard  # whose index has it


class Sweeper:
    """Any number of processes may sweep at once."""

    def __init__(self, scripts: Scripts, policy: Policy, backlog: Backlog) -> None:
        self._scripts = scripts
        self._policy = policy
        self._backlog = backlog

    def sweep(self) -> None:
        more = True
        while more:
            found = self._scripts.run_on_shards("survey", _SURVEYED, partial=True, batch=_BATCH)
            self._backlog.counts.update({shard: one["jobs"] for shard, one in found.items()})
            done = 0
            for task in ("settle", "forget_command", "forget_stranger"):
                members = [member for one in found.values() for member in one.get(task, ())]
                done += self._tidy(task, members, aged=True)
            more = done >= _BATCH
        for index, most, task in (
            ("ended", self._policy.history_size, "forget_command"),
            ("strangers", self._policy.max_unconfigured_robots, "forget_stranger"),
        ):
            if sum(one[index] for one in found.values()) > most:
                self._trim_robots(index, most, task)
                return  # The bytes have to be counted again.
        excess = sum(one["bytes"] for one in found.values()) - self._policy.history_bytes
        if excess > 0:
            self._free_bytes(excess)

    def trim(self, index: str, most: int, drop: Callable[[list[Entry]], int]) -> None:
        """Has the oldest entries dropped, until `most` are left or `drop` drops none."""
        while (excess := self._oldest_beyond(index, most)) and drop(excess):
            pass

    def _free_bytes(self, excess: int) -> None:
        """Forgets the oldest commands, but never the newest, whose sender may still follow it."""

        def size(entry: Entry) -> bytes | None:
            robot_id, _, command_id = entry.member.partition(" ")
            key = f"{entry.shard.prefix}commands:{robot_id}"
            found: bytes | None = self._scripts.call("HGET", key, f"{command_id}:bytes")
            return found

        entries, members = self._oldest_beyond("ended", 1)[:_WEIGHED], []
        for entry, taken in zip(entries, together(size, entries), strict=True):
            members.append(entry.member)
            excess -= int(taken or 0)
            if excess <= 0 or taken is None:  # None: another sweep has freed some meanwhile.
                break
        self._tidy("forget_command", members)

    def _trim_robots(self, index: str, most: int, task: str) -> None:
        self.trim(index, most, lambda entries: self._tidy(task, [one.member for one in entries]))

    def _oldest_beyond(self, index: str, most: int) -> list[Entry]:
        found = self._scripts.run_on_shards("oldest", [index], partial=True, batch=_BATCH)
        entries: list[Entry] = []
        known_until = float("inf")  # Beyond it, a shard may have older entries than those read.
        for shard, (count, flat) in found.items():
            flat = list(flat)
            entries += [Entry(float(flat[n + 1]), flat[n], shard) for n in range(0, len(flat), 2)]
            if count > _BATCH:
                known_until = min(known_until, entries[-1].score)
        excess = max(0, sum(count for count, _ in found.values()) - most)
        return [one for one in sorted(entries)[:excess] if one.score <= known_until]

    def _tidy(self, task: str, members: list[str], *, aged: bool = False) -> int:
        """A member is a robot's id, perhaps with a command's. Returns how many are dealt with."""

        def tidy(member: str) -> bool:
            robot_id, _, command_id = member.partition(" ")
            reply = self._scripts.run("tidy", robot=robot_id, task=task, id=command_id, aged=aged)
            return bool(reply["done"])

        return sum(together(tidy, members))
