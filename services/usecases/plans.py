"""Whole plans for callers who wait, and the cache that spares a model a repeated story."""

from __future__ import annotations

import hashlib
import json
from importlib.metadata import version

from gevent.lock import BoundedSemaphore

from services.choreography.request import PlanRequest
from services.delivery.store import Store
from services.model import Plan, Refusal
from services.usecases.composer import Composer


class PlanCache:
    def __init__(self, store: Store | None, composer: Composer, size: int) -> None:
        # `mock` plans faster than Redis syncs a write.
        self._store = store if size and composer.provider.name != "mock" else None
        self._size = size
        self._shaped_by = (version("storymotion"), composer.provider.fingerprint, composer.parallel)

    def get(self, request: PlanRequest) -> Plan | None:
        stored = self._store and self._store.cached_plan(self._digest(request))
        return Plan.model_validate_json(stored) if stored else None

    def put(self, request: PlanRequest, plan: Plan) -> None:
        if self._store and not plan.degraded:
            self._store.cache_plan(self._digest(request), plan.model_dump_json(), size=self._size)

    def _digest(self, request: PlanRequest) -> str:
        key = (self._shaped_by, request.profile.digest, request.limits.model_dump(), request.text)
        return hashlib.sha256(json.dumps(key).encode()).hexdigest()


class Plans:
    def __init__(self, composer: Composer, cache: PlanCache, backlog: int) -> None:
        self._composer = composer
        self.cache = cache
        self._room = BoundedSemaphore(backlog)

    def make(self, request: PlanRequest) -> Plan:
        if self._room.locked():
            raise Refusal(
                "overloaded",
                "Too many stories are being planned (MAX_PLANNING_BACKLOG).",
                retry_after=5,
            )
        with self._room:
            deadline = self._composer.deadline()
            plan = self._composer.route(request, deadline) or self.cache.get(request)
            if plan is None:
                plan = self._composer.planner.plan(request, deadline=deadline)
                self.cache.put(request, plan)
            return plan
