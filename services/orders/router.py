"""Decides whether a text is a story or orders, and plans the orders."""

from __future__ import annotations

from collections.abc import Sequence

from providers.base import Provider
from providers.threadpool import run_in_thread
from services.model import Plan, Refusal, Segment
from services.model.views import classic_refusal, count_moves, unrolled
from services.orders.asking import PhraseQuestions
from services.orders.builder import build
from services.orders.orders import Order, read_leniently, read_orders
from services.orders.phrasing import STOPS
from services.orders.plans import routine_plan, sequence_plan, stop_plan
from services.orders.stops import is_stop
from services.orders.vocabulary import rules_for
from services.profiles.check import check_length, fill
from services.profiles.request import PlanRequest

_PLAIN = {*STOPS, "deed", "nothing", "again", "counted"}
# Words such as "Again." or "Over 100 metres." are no order without one of these.
_SUBSTANCE = {*STOPS, "deed", "nothing", "use", "read", "wait", "keep", "if", "else_if"}


def route(
    request: PlanRequest, provider: Provider, *, deadline: float, routine_max_seconds: float
) -> Plan | None:
    """The plan of a command, routine or stop. None means that the text is a story."""
    if request.mode != "story" and is_stop(request.text):
        return stop_plan(request.profile)
    return plan_orders(request, provider, deadline, routine_max_seconds)


def plan_orders(
    request: PlanRequest, provider: Provider, deadline: float, routine_max_seconds: float
) -> Plan | None:
    """As `route`, for a text that is known to be no cry to stop."""
    if request.mode == "story":
        return None
    questions = PhraseQuestions(request, provider, deadline)
    orders = _orders(request, questions)
    if orders is None:
        return None
    if _all_stop(orders):
        return stop_plan(request.profile)
    plan = _plan(orders, request, routine_max_seconds)
    plan.provider = ",".join(dict.fromkeys(order.source for order in orders))
    plan.degraded, plan.degraded_cause = questions.failure is not None, questions.failure
    return plan


def _plan(orders: list[Order], request: PlanRequest, routine_max_seconds: float) -> Plan:
    profile, limits = request.profile, request.limits
    steps = build(orders, profile)
    is_plain = all(order.kind in _PLAIN for order in orders)
    if is_plain:
        check_length(count_moves(steps))
    is_flat = is_plain or not classic_refusal(fill(steps, profile))
    groups = unrolled(steps, profile.rest.id) if is_flat else []
    # The last group is empty where its move was the final rest.
    by_span = {order.span: order for order in orders}
    asked = [by_span[group[0].span] if group else orders[-1] for group in groups]
    segments = [Segment(text=one.phrase, source=one.source, actions=[]) for one in asked]
    if not is_plain:
        return routine_plan(steps, segments, profile, limits, routine_max_seconds, provider="rules")
    moves = [
        move.model_copy(update={"segment": number})
        for number, group in enumerate(groups, 1)
        for move in group
    ]
    return sequence_plan(moves, segments, profile, limits)


def _orders(request: PlanRequest, questions: PhraseQuestions) -> list[Order] | None:
    """One order or more, or None for a story."""
    text, rules = request.text, rules_for(request.profile)
    movers = frozenset(action.id for action in request.profile.actions if action.moves)
    if request.mode == "auto":
        orders = run_in_thread(len(text), lambda: read_orders(text, rules, movers)) or []
        is_meant = any(one.kind in _SUBSTANCE and "bare" not in one.captures for one in orders)
        return orders if is_meant else None
    phrases = run_in_thread(len(text), lambda: read_leniently(text, rules, movers))
    if orders := questions.resolve(phrases):
        return orders
    raise Refusal(
        "unsupported_command", f"The text gives the robot no order. {questions.abilities()}"
    )


def _all_stop(orders: Sequence[Order]) -> bool:
    kinds = {order.kind for order in orders} - {"nothing"}
    return bool(kinds) and kinds.issubset(STOPS)
