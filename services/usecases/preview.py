"""Previewing: the whole plan of a text, for a caller who waits. Nothing is queued."""

from __future__ import annotations

from gevent.lock import BoundedSemaphore

from services.choreography.casting_request import ShowRequest
from services.model import Message, Plan, Refusal
from services.model.show import ShowPlan
from services.profiles import Catalog
from services.profiles.request import PlanRequest
from services.usecases.plan_cache import PlanCache
from services.usecases.plan_show import plan_show
from services.usecases.text_planner import TextPlanner


class Previewer:
    """Plans whole texts, at most `backlog` of them at once."""

    def __init__(self, text_planner: TextPlanner, cache: PlanCache, backlog: int) -> None:
        self._text_planner = text_planner
        self.cache = cache
        self._room = BoundedSemaphore(backlog)

    def make(self, request: PlanRequest) -> Plan:
        with self._room_or_refusal():
            deadline = self._text_planner.deadline()
            plan = self._text_planner.route(request, deadline) or self.cache.get(request)
            if plan is None:
                plan = self._text_planner.stories.preview(request, deadline=deadline)
                self.cache.put(request, plan)
            return plan

    def show(self, request: ShowRequest, catalog: Catalog) -> ShowPlan:
        with self._room_or_refusal():
            return plan_show(self._text_planner, catalog, request)

    def _room_or_refusal(self) -> BoundedSemaphore:
        if self._room.locked():
            raise Refusal(
                "overloaded",
                Message("plans.overloaded"),
                retry_after=5,
            )
        return self._room
