"""Reads a message as an order, a timer or a title. It carries nothing out."""

from __future__ import annotations

from contextlib import suppress

from services.conversation.device_questions import device_question
from services.conversation.phrases import only_asks, takes_leave
from services.model import Plan, Refusal
from services.model.schedules import Job
from services.model.steps import Read, Wait
from services.model.stories import SavedStory
from services.orders.times import is_one_clause, read_time
from services.profiles.request import PlanRequest
from services.usecases.schedules.making import Draft
from services.usecases.talk.parts import Parts
from services.usecases.target import Target

Order = Plan | Draft | SavedStory

_SHORTEST_TIMER_SECONDS = 60


def read_order(parts: Parts, text: str, target: Target) -> Order | None:
    """None for whatever is no order. Raises Refusal for one that the robot cannot follow."""
    if takes_leave(text):
        return None
    request = PlanRequest(text, target.profile, target.limits)
    asked = device_question(text)
    if (asked and asked.is_on_or_off) or only_asks(text):
        with suppress(Refusal):  # 灯关了吗 has an order's words, and must switch nothing.
            plan = _plan(parts, request)
            return plan if plan and only_reads(plan) else None
        return None
    if story := parts.scheduling.scenes.called(request):
        return story
    if draft := _timer(parts, request, target):
        return draft
    plan = _plan(parts, request)
    if plan and _only_waits_first(plan, text):  # As a routine, it would keep the robot busy.
        return parts.scheduling.maker.from_words(Job(robot_id=target.robot.id, text=text), target)
    return plan


def order_in(parts: Parts, text: str, target: Target) -> Order | None:
    """As `read_order`, with None in place of a refusal."""
    try:
        return read_order(parts, text, target)
    except Refusal as refusal:
        if refusal.code == "store_unavailable":
            raise
        return None


def is_scene(parts: Parts, story: SavedStory, target: Target) -> bool:
    if story.mode != "auto":
        return story.mode == "command"
    try:
        return bool(_plan(parts, PlanRequest(story.text, target.profile, target.limits)))
    except Refusal:
        return True


def only_reads(plan: Plan) -> bool:
    steps = plan.performance.before_rest if plan.performance else []
    return bool(steps) and all(isinstance(step, Read) for step in steps)


def _only_waits_first(plan: Plan, text: str) -> bool:
    """Such as "turn off the light in ten minutes"."""
    first = plan.performance.steps[0] if plan.performance else None
    if not isinstance(first, Wait) or first.seconds < _SHORTEST_TIMER_SECONDS:
        return False
    timed = read_time(text)
    return bool(timed and timed.when.seconds == first.seconds and is_one_clause(timed.order))


def _plan(parts: Parts, request: PlanRequest) -> Plan | None:
    return parts.text_planner.orders(request, parts.text_planner.deadline())


def _timer(parts: Parts, request: PlanRequest, target: Target) -> Draft | None:
    try:
        return parts.scheduling.maker.from_order(
            Job(robot_id=target.robot.id, text=request.text), target
        )
    except Refusal as refusal:
        # A robot without actions refuses whatever is no order, also "I get up at seven".
        if refusal.message.code == "orders.no_story":
            return None
        raise
