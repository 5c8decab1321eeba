"""Plans queued stories, storing each segment as it is released so that another can go on."""

from __future__ import annotations

import json
import logging
import math
from contextlib import closing, suppress
from time import monotonic
from typing import Literal

import gevent
from gevent.pool import Group, Pool
from pydantic import BaseModel

from providers.mock import MockProvider
from services.choreography.planner import Release, StoryPlanner, assemble
from services.delivery.content import content_of
from services.delivery.jobs import Job
from services.delivery.listener import JOBS, REPORTS, Watch
from services.delivery.store import Store
from services.model import Limits, Message, Plan, Refusal
from services.profiles import Catalog
from services.profiles.request import PlanRequest
from services.usecases.goals.goals import Goals
from services.usecases.plan_cache import PlanCache
from services.usecases.text_planner import TextPlanner

_log = logging.getLogger(__name__)

# If planners keep dying on one story, it may be the cause: first drop the model, then give up.
_LEASES_WITH_MODEL = 3
_MOST_LEASES = 10
_LOOK_FOR_ORPHANS_SECONDS = 1
_NOT_AN_END = REPORTS | {"queued", "planned", "passage"}


class StoredRequest(BaseModel):
    """What a planner needs to take up a queued story."""

    format_version: Literal[1] = 1
    text: str
    profile: str
    limits: Limits
    narrate: bool = False


def _is_goal(job: Job) -> bool:
    return bool(json.loads(job.plan).get("kind") == "goal")


def _gave_up_on_model(job: Job) -> bool:
    return job.lease > _LEASES_WITH_MODEL


class PlanningWorker:
    """Takes queued stories one by one, and plans them while their robots already perform."""

    def __init__(
        self,
        store: Store,
        text_planner: TextPlanner,
        catalog: Catalog,
        cache: PlanCache,
        goals: Goals,
    ) -> None:
        self._goals = goals
        self._store = store
        self._text_planner = text_planner
        self._catalog = catalog
        self._cache = cache

    def run(self, slots: int) -> None:
        pool, goals = Pool(slots), Group()
        jobs, look_at = self._store.jobs, 0.0
        with self._store.listener.watch(JOBS, keep_events=True) as watch:
            while True:
                pool.wait_available()
                job = None
                with suppress(Refusal):  # The listener reports an outage, once.
                    if watch.missed or monotonic() >= look_at:
                        watch.missed, look_at = False, monotonic() + _LOOK_FOR_ORPHANS_SECONDS
                        if job := jobs.claim():
                            look_at = 0.0
                    elif watch.events:
                        job = jobs.claim_announced(watch.events.popleft())
                if job:
                    # A goal mostly waits for its robot, and must keep no story from a slot.
                    (goals if _is_goal(job) else pool).spawn(self._work_logged, job)
                elif not watch.events:
                    watch.wait(max(0, look_at - monotonic()))

    def work(self, job: Job, deadline: float = math.inf) -> Plan | None:
        """Returns the whole plan, or None if the command ended or passed to another planner."""
        stored = StoredRequest.model_validate_json(job.request)
        if stored.profile not in self._catalog:
            self._store.jobs.fail(job, Message("ends.no_profile", profile=stored.profile))
            return None
        profile = self._catalog.get(stored.profile)
        request = PlanRequest(stored.text, profile, stored.limits, narrate=stored.narrate)
        releases: list[Release] = []
        with self._store.listener.watch(job.robot, ignore=_NOT_AN_END) as watch:
            drafting = gevent.spawn(self._draft, job, request, deadline, releases, watch)
            drafting.rawlink(lambda _: watch.wake())
            try:
                plan = self._store_releases(job, request, drafting, releases, watch)
            except Refusal as refusal:
                if refusal.code != "limit_exceeded":
                    raise
                self._store.jobs.fail(job, refusal.message)  # the voice was slower than estimated
                return None
            finally:
                drafting.kill()
        if plan:
            outcome = {"provider": plan.provider, "degraded_cause": plan.degraded_cause}
            level = logging.WARNING if plan.degraded else logging.INFO
            _log.log(level, "story planned", extra={"command_id": job.id, **outcome})
            with suppress(Refusal):  # The command is safe, and the cache is only a saving.
                self._cache.put(request, plan)
        return plan

    def _work_logged(self, job: Job) -> None:
        """After any failure the lease runs out, and the story is taken up again."""
        try:
            if job.lease > _MOST_LEASES:
                self._store.jobs.fail(job, Message("ends.planning_failed"))
            elif _is_goal(job):
                self._goals.pursue(job)
            else:
                self.work(job)
        except Exception:
            _log.exception("planning interrupted", extra={"command_id": job.id})

    def _draft(
        self, job: Job, request: PlanRequest, deadline: float, out: list[Release], watch: Watch
    ) -> Exception | None:
        """Returns an error instead of raising it, as gevent would print it with the story."""
        planner = self._text_planner.stories
        if _gave_up_on_model(job):
            planner = StoryPlanner(MockProvider(), recorder=planner.recorder)
        try:
            releases = planner.releases(request, checkpoint=job.checkpoint, deadline=deadline)
            with closing(releases):
                for release in releases:
                    out.append(release)
                    watch.wake()
        except Exception as error:
            return error
        return None

    def _store_releases(
        self,
        job: Job,
        request: PlanRequest,
        drafting: gevent.Greenlet[..., Exception | None],
        releases: list[Release],
        watch: Watch,
    ) -> Plan | None:
        """Segments that are ready together are stored together, since each write waits for disk."""
        jobs, plan = self._store.jobs, Plan.model_validate_json(job.plan)
        while True:
            watch.wait(self._store.policy.lease / 4000)
            complete = drafting.ready()
            if complete and (error := drafting.get()):
                raise error
            if not (releases or complete):
                if not jobs.renew(job):
                    return None
                continue
            provider = self._text_planner.provider.name
            if _gave_up_on_model(job) and provider != "mock" and not plan.degraded_cause:
                cause = Message("ends.planners_interrupted", count=job.lease - 1)
                plan = plan.saying(degraded_cause=cause)
            plan = assemble(request, releases, provider=provider, earlier=plan, complete=complete)
            checkpoint = releases[-1].checkpoint if releases else ""
            releases.clear()
            content = content_of(plan, request.profile, complete=complete)
            if not jobs.release(job, content, segments=len(plan.segments), checkpoint=checkpoint):
                return None
            if complete:
                return plan
