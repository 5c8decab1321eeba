"""Runs one row through the planner or the router, and records what it cost."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass
from typing import TypeVar

from providers.base import (
    ActionRequest,
    Answer,
    CommandRequest,
    Match,
    ProposedSegment,
    Provider,
    SegmentRequest,
)
from services.choreography.planner import StoryPlanner
from services.evaluation.rows import Row
from services.model import Mode, Plan, Refusal
from services.orders.router import route
from services.profiles import Profile
from services.profiles.request import PlanRequest

_T = TypeVar("_T")
_ROUTER_MODES: tuple[Mode, ...] = ("auto", "command")


@dataclass(frozen=True)
class Trial:
    row: Row
    plan: Plan | None  # None for an order, which only the router sees
    routes: dict[Mode, str]  # an order's kind, or its refusal's code, in each mode
    answers: tuple[Answer[object], ...]
    seconds: float


class _Recorder(Provider):
    def __init__(self, provider: Provider) -> None:
        self.name = provider.name
        self._provider = provider
        self.answers: list[Answer[object]] = []

    def segment(self, request: SegmentRequest) -> Answer[tuple[ProposedSegment, ...]]:
        return self._keep(self._provider.segment(request))

    def choose_actions(self, request: ActionRequest) -> Answer[tuple[object, ...]]:
        return self._keep(self._provider.choose_actions(request))

    def match_command(self, request: CommandRequest) -> Answer[Match | None]:
        return self._keep(self._provider.match_command(request))

    def _keep(self, answer: Answer[_T]) -> Answer[_T]:
        self.answers.append(Answer(None, answer.source, answer.sure, answer.usage, answer.failure))
        return answer


def run_trial(row: Row, provider: Provider, profile: Profile) -> Trial:
    """Plans as for a queued story: each call has its time-out, and the whole has no deadline."""
    recorder = _Recorder(provider)
    plan, routes = None, {}
    started = time.perf_counter()
    if row.frames is None:
        plan = StoryPlanner(recorder).plan(PlanRequest(row.text, profile, mode="story"))
    else:
        routes = {
            mode: _route(PlanRequest(row.text, profile, mode=mode), recorder)
            for mode in _ROUTER_MODES
        }
    return Trial(row, plan, routes, tuple(recorder.answers), time.perf_counter() - started)


def _route(request: PlanRequest, provider: Provider) -> str:
    try:
        plan = route(request, provider, deadline=math.inf, routine_max_seconds=600)
    except Refusal as refusal:
        return refusal.code
    return plan.kind if plan else "story"
