"""Decides whether a text is a story or orders, and plans the orders."""

from __future__ import annotations

from collections.abc import Sequence

from providers.base import Provider
from providers.threadpool import run_in_thread
from services.model import Plan, Refusal
from services.orders.asking import PhraseQuestions
from services.orders.builder import build
from services.orders.orders import Order, read_leniently, read_orders
from services.orders.phrasing import STOPS
from services.orders.routine import routine_plan, unrolled_plan
from services.orders.vocabulary import rules_for
from services.profiles import Profile
from services.profiles.request import PlanRequest

_LONGEST_STOP = 400
_PLAIN = {*STOPS, "deed", "nothing", "again", "counted"}
# Words such as "Again." or "Over 100 metres." are no order without one of these.
_SUBSTANCE = {*STOPS, "deed", "nothing", "use", "read", "wait", "keep", "if", "else_if"}


def is_stop(text: str, profile: Profile) -> bool:
    """Whether the text is a stop on its own."""
    if len(text.strip()) > _LONGEST_STOP:
        return False
    return _all_stop(read_orders(text.strip(), rules_for(profile), frozenset()) or [])


def opens_with_stop(orders_text: str, profile: Profile) -> bool:
    """Whether orders begin by stopping what the robot is doing, as "stop dancing and wave" does."""
    opening = read_leniently(orders_text.strip()[:_LONGEST_STOP], rules_for(profile), frozenset())
    first, second = next(opening, None), next(opening, None)
    # The stop in "stop if it is above 1 V" is for later.
    is_now = second is None or second.gap != "none" or second.kind not in ("if", "after", "every")
    return first is not None and first.kind in ("stop", "cease") and is_now


def route(
    request: PlanRequest, provider: Provider, *, deadline: float, routine_max_seconds: float
) -> Plan | None:
    """The plan of a command, routine or stop. None means that the text is a story."""
    if request.mode == "story":
        return None
    profile, limits = request.profile, request.limits
    asker = PhraseQuestions(request, provider, deadline)
    orders = [] if is_stop(request.text, profile) else _orders(request, asker)
    if orders is None:
        return None
    if not orders or _all_stop(orders):
        return Plan(
            kind="stop",
            profile=profile.name,
            provider="rules",
            action_sequence=[profile.rest.id],
            seconds=profile.rest.seconds,
        )
    body = build(orders, profile)
    if all(order.kind in _PLAIN for order in orders):
        plan = unrolled_plan(body, profile, limits)
    else:
        plan = routine_plan(body, profile, limits, routine_max_seconds)
    plan.provider = ",".join(dict.fromkeys(order.source for order in orders))
    plan.degraded, plan.degraded_cause = asker.failure is not None, asker.failure
    return plan


def _orders(request: PlanRequest, asker: PhraseQuestions) -> list[Order] | None:
    """One order or more, or None for a story."""
    text, rules = request.text, rules_for(request.profile)
    movers = frozenset(action.id for action in request.profile.actions if action.moves)
    if request.mode == "auto":
        orders = run_in_thread(len(text), lambda: read_orders(text, rules, movers)) or []
        is_meant = any(one.kind in _SUBSTANCE and "bare" not in one.captures for one in orders)
        return orders if is_meant else None
    if orders := asker.resolve(
        run_in_thread(len(text), lambda: read_leniently(text, rules, movers))
    ):
        return orders
    raise Refusal("unsupported_command", f"The text gives the robot no order. {asker.abilities()}")


def _all_stop(orders: Sequence[Order]) -> bool:
    kinds = {order.kind for order in orders} - {"nothing"}
    return bool(kinds) and kinds.issubset(STOPS)
