"""Keeps a model's plans, so that a repeated story costs no second call."""

from __future__ import annotations

import hashlib
import json
from importlib.metadata import version

from services.delivery.store import Store
from services.model import Plan, Refusal
from services.profiles.request import PlanRequest
from services.usecases.text_planner import TextPlanner


class PlanCache:
    """Whole plans in Redis, by everything that shaped them."""

    def __init__(self, store: Store | None, text_planner: TextPlanner, size: int) -> None:
        # `mock` plans faster than Redis syncs a write.
        self._store = store if size and text_planner.provider.name != "mock" else None
        self._size = size
        self._text_planner = text_planner
        self._shaped_by = (
            version("storymotion"),
            text_planner.provider.fingerprint,
            text_planner.parallel,
        )

    def get(self, request: PlanRequest) -> Plan | None:
        stored = self._store and self._store.cached_plan(self._digest(request))
        plan = Plan.model_validate_json(stored) if stored else None
        if plan is None or plan.performance is None:  # an older release's has none
            return None
        try:  # its sounds may have left their own cache since
            return self._text_planner.timed_again(plan, plan, request.profile, request.limits)
        except Refusal:
            return None

    def put(self, request: PlanRequest, plan: Plan) -> None:
        if self._store and not plan.degraded:
            self._store.cache_plan(self._digest(request), plan.model_dump_json(), size=self._size)

    def _digest(self, request: PlanRequest) -> str:
        asked = (request.limits.model_dump(), request.narrate, request.text)
        key = (self._shaped_by, request.profile.digest, asked)
        return hashlib.sha256(json.dumps(key).encode()).hexdigest()
