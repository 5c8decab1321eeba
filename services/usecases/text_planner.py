"""Any text to its plan: the router first, then the planner."""

from __future__ import annotations

import time

from providers.base import Provider
from providers.mock import MockProvider
from services.choreography.planner import StoryPlanner
from services.model import Plan
from services.orders.router import plan_orders, route
from services.profiles import Profile
from services.profiles.request import PlanRequest


class TextPlanner:
    """Plans any text, as orders if it reads as orders and else as a story."""

    def __init__(
        self, provider: Provider, *, parallel: bool, timeout: float, routine_max_seconds: float
    ) -> None:
        self.provider = provider
        self.parallel = parallel
        self.stories = StoryPlanner(provider, parallel=parallel)
        self._timeout = timeout
        self.routine_max_seconds = routine_max_seconds

    def warm_up(self, profile: Profile) -> None:
        """Loads the lexicons and the grammar now, so that no story has to wait for them."""
        request = PlanRequest("A cat came home. 小猫回家了。", profile)
        self.route(request, self.deadline())
        StoryPlanner(MockProvider()).plan(request)

    def deadline(self) -> float:
        """For a caller who starts to wait now."""
        return time.monotonic() + self._timeout

    def route(self, request: PlanRequest, deadline: float) -> Plan | None:
        """The plan of a command, routine or stop. None means that the text is a story."""
        return route(
            request, self.provider, deadline=deadline, routine_max_seconds=self.routine_max_seconds
        )

    def plan_orders(self, request: PlanRequest, deadline: float) -> Plan | None:
        """As `route`, for a text that is known to be no cry to stop."""
        return plan_orders(request, self.provider, deadline, self.routine_max_seconds)

    def plan(self, request: PlanRequest) -> Plan:
        deadline = self.deadline()
        return self.route(request, deadline) or self.stories.plan(request, deadline=deadline)
