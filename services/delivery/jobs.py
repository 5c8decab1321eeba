"""Stories that wait for a planner. A planner holds a lease on one, and renews it as it works."""

from __future__ import annotations

from dataclasses import dataclass

from services.delivery.content import Content
from services.delivery.scripts import Scripts


@dataclass(frozen=True)
class Job:
    """A story that one planner has leased."""

    id: str  # its command's id
    robot: str  # its robot's id
    request: str  # the text and its options, as JSON
    plan: str  # the segments released so far, as JSON
    lease: int = 1  # how many planners have held it, this one included
    checkpoint: str | None = None  # where the last planner left off


class Jobs:
    """The stories to plan. A method that takes a job returns False once its lease is lost."""

    def __init__(self, scripts: Scripts) -> None:
        self._run = scripts.run

    def claim(self) -> Job | None:
        stored = self._run("claim_job").get("job")
        return Job(**stored) if stored else None

    def renew(self, job: Job) -> bool:
        return self._advance(job)

    def release(self, job: Job, content: Content, *, segments: int, checkpoint: str) -> bool:
        return self._advance(job, content=content | {"checkpoint": checkpoint}, segments=segments)

    def fail(self, job: Job, detail: str) -> None:
        self._advance(job, failure=detail)

    def _advance(self, job: Job, **change: object) -> bool:
        reply = self._run("advance_job", robot=job.robot, id=job.id, lease=job.lease, **change)
        return bool(reply["held"])
