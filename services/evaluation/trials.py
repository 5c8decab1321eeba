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
from services.evaluation.rows import REFUSED, Row
from services.model import Mode, Plan, Refusal
from services.model.steps import spoken
from services.profiles import Profile
from services.profiles.request import PlanRequest
from services.usecases.text_planner import TextPlanner

_T = TypeVar("_T")
_ROUTER_MODES: tuple[Mode, ...] = ("auto", "command")


@dataclass(frozen=True)
class Trial:
    """What became of one row."""

    row: Row
    plan: Plan | None  # None for an order, which only the router sees
    routes: dict[Mode, str]  # an order's kind, or its refusal's code, in each mode
    answers: tuple[Answer[object], ...]
    seconds: float
    outline: str = ""  # what an order does in `auto` mode, written as in a row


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
    plan, routes, outline = None, {}, ""
    started = time.perf_counter()
    if not row.is_routed:
        plan = StoryPlanner(recorder).plan(PlanRequest(row.text, profile, mode="story"))
    else:
        # A stop is the same in both modes, and a story must not be sent to the model as orders.
        modes = _ROUTER_MODES if row.is_order else _ROUTER_MODES[:1]
        found = {one: _route(PlanRequest(row.text, profile, mode=one), recorder) for one in modes}
        routes, outline = {mode: kind for mode, (kind, _) in found.items()}, found["auto"][1]
    return Trial(row, plan, routes, tuple(recorder.answers), time.perf_counter() - started, outline)


def _route(request: PlanRequest, provider: Provider) -> tuple[str, str]:
    """The plan's kind or the refusal's code, and the outline."""
    planner = TextPlanner(provider, parallel=False, timeout=math.inf, routine_max_seconds=600)
    try:
        plan = planner.route(request, math.inf)
    except Refusal as refusal:
        return refusal.code, REFUSED
    if plan is None:
        return "story", ""
    lines = [">" * line.depth + line.text for line in plan.outline or ()]
    moves = [spoken(request.profile.by_id[one].name) for one in plan.action_sequence[:-1]]
    return plan.kind, " | ".join(lines or moves)
