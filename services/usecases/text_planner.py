"""Any text to its plan: the router first, then the planner."""

from __future__ import annotations

import time
import uuid
from dataclasses import replace
from importlib import import_module

from providers.base import Provider
from providers.mock import MockProvider
from providers.threadpool import run_in_thread
from providers.voices.base import Recorder
from services.choreography.corrections import with_corrections
from services.choreography.narration import Narrator
from services.choreography.planner import StoryPlanner
from services.choreography.retiming import with_words
from services.documents.cleaning import clean
from services.model import Limits, Plan
from services.model.steps import walk
from services.orders.advice import has_actions, no_story
from services.orders.explicit import plan_from_edit
from services.orders.plans import stop_plan
from services.orders.router import plan_orders
from services.orders.stops import is_stop
from services.profiles import Catalog, Profile
from services.profiles.request import PlanRequest

# A plan that comes back was recorded for its preview. What is missing is made while it plays.
_RECORDING_AGAIN_SECONDS = 1


class TextPlanner:
    """Plans any text, as orders if it reads as orders and else as a story."""

    def __init__(
        self,
        provider: Provider,
        recorder: Recorder | None = None,
        *,
        parallel: bool,
        timeout: float,
        routine_max_seconds: float,
    ) -> None:
        self.provider = provider
        self.parallel = parallel
        self.stories = StoryPlanner(provider, parallel=parallel, recorder=recorder)
        self._timeout = timeout
        self.routine_max_seconds = routine_max_seconds

    def warm_up(self, profile: Profile) -> None:
        """Loads the lexicons and the grammar now, so that no text has to wait for them."""
        import_module("services.orders.builder")
        request = PlanRequest("A cat came home. 小猫回家了。", profile)
        self.orders(request, self.deadline())
        StoryPlanner(MockProvider()).plan(request)

    def deadline(self) -> float:
        """For a caller who starts to wait now."""
        return time.monotonic() + self._timeout

    def route(self, request: PlanRequest, deadline: float) -> Plan | None:
        """The plan of a command, routine or stop. None means that the text is a story."""
        if request.mode != "story" and is_stop(request.text):
            return stop_plan(request.profile)
        return self.plan_orders(request, deadline)

    def plan_orders(self, request: PlanRequest, deadline: float) -> Plan | None:
        """As `route`, for a text that is known to be no cry to stop."""
        plan = None if request.mode == "story" else self.orders(request, deadline)
        if plan is None and not has_actions(request.profile):
            raise run_in_thread(len(request.text), lambda: no_story(request))
        return plan

    def orders(self, request: PlanRequest, deadline: float) -> Plan | None:
        """None for a text that is no orders, also where the robot could act no story."""
        cleaned = run_in_thread(len(request.text), lambda: clean(request.text))
        plain = replace(request, text=cleaned.text)
        plan = plan_orders(plain, self.provider, deadline, self.routine_max_seconds)
        for _, step in walk(plan.performance.steps) if plan and plan.performance else ():
            step.span = step.span and cleaned.span(*step.span)
        return plan

    def rebuild(self, sent: Plan, profile: Profile, limits: Limits, catalog: Catalog) -> Plan:
        """A client's plan, checked and timed again."""
        cap = self.routine_max_seconds
        plan = plan_from_edit(sent, profile, limits, catalog=catalog, routine_max_seconds=cap)
        return self.timed_again(plan, sent, profile, limits)

    def timed_again(self, plan: Plan, sent: Plan, profile: Profile, limits: Limits) -> Plan:
        """Puts the words, pauses and characters of `sent` back with the moves of `plan`."""
        if plan.routine:
            return plan
        if sent.format_version == 1:
            return with_corrections(plan, sent)
        deadline = time.monotonic() + _RECORDING_AGAIN_SECONDS
        narrator = Narrator(self.stories.recorder, deadline, uuid.uuid4().hex)
        return with_corrections(with_words(plan, sent, profile, limits, narrator), sent)

    def plan(self, request: PlanRequest) -> Plan:
        deadline = self.deadline()
        return self.route(request, deadline) or self.stories.preview(request, deadline=deadline)
