"""Stories that wait for a planner. A planner holds a lease on one, and renews it as it works."""

from __future__ import annotations

from dataclasses import dataclass

from services.delivery.content import Content
from services.delivery.scripts import Scripts


@dataclass(frozen=True)
class Job:
    id: str
    robot: str
    request: str
    plan: str  # as far as it is released
    lease: int = 1  # counts the planners that have held it
    checkpoint: str | None = None


class Jobs:
    """The methods that take a job return False once it is no longer the caller's to plan."""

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
