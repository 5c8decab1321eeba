"""Stories that wait for a planner. A planner holds a lease on one, and renews it as it works."""

from __future__ import annotations

import json
from dataclasses import dataclass

from services.delivery.content import Content
from services.delivery.keys import Shard
from services.delivery.scripts import Scripts
from services.model import Message
from services.model.coded import packed


@dataclass(frozen=True)
class Job:
    """A story that one planner has leased."""

    id: str  # its command's id
    robot: str  # its robot's id
    request: str  # the text and its options, as JSON
    plan: str  # the segments released so far, as JSON
    lease: int = 1  # how many planners have held it, this one included
    checkpoint: str | None = None  # where the last planner left off


class Backlog:
    """How many stories each shard has to plan, as of the last sweep and this process's own."""

    def __init__(self, scripts: Scripts) -> None:
        self.counts: dict[Shard, int] = {}
        self._scripts = scripts

    def elsewhere(self, shard: Shard) -> int:
        return sum(self.counts.values()) - self.counts.get(shard, 0)

    def count_again(self) -> None:
        found = self._scripts.run_on_shards("waiting_jobs", ["jobs"], partial=True)
        self.counts.update({shard: one["count"] for shard, one in found.items()})


class Jobs:
    """The stories to plan. A method that takes a job returns False once its lease is lost."""

    def __init__(self, scripts: Scripts) -> None:
        self._scripts = scripts
        self._run = scripts.run
        self._waiting: list[str] = []  # the stories that were last found, the oldest at the end

    def claim(self) -> Job | None:
        """Leases a story that has waited long, or whose planner's lease has run out."""
        looked = False
        while self._waiting or not looked:
            if not self._waiting:
                found = self._scripts.run_on_shards("waiting_jobs", ["jobs"], partial=True)
                entries = [entry for one in found.values() for entry in one["waiting"]]
                self._waiting, looked = [name for _, name in sorted(entries, reverse=True)], True
            elif job := self._claim(*self._waiting.pop().split(" ")):
                return job
        return None

    def claim_announced(self, event: str) -> Job | None:
        """Leases the story that an event of JOBS names, without a look at any other shard."""
        named = json.loads(event)
        return self._claim(named["robot_id"], named["command_id"])

    def renew(self, job: Job) -> bool:
        return self._advance(job)

    def release(self, job: Job, content: Content, *, segments: int, checkpoint: str) -> bool:
        return self._advance(job, content=content | {"checkpoint": checkpoint}, segments=segments)

    def fail(self, job: Job, detail: Message) -> None:
        self._advance(job, failure=packed(detail))

    def _claim(self, robot_id: str, command_id: str) -> Job | None:
        stored = self._run("claim_job", robot=robot_id, id=command_id).get("job")
        return Job(**stored) if stored else None

    def _advance(self, job: Job, **change: object) -> bool:
        reply = self._run("advance_job", robot=job.robot, id=job.id, lease=job.lease, **change)
        return bool(reply["held"])
