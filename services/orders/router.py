"""Decides whether a text is a story or orders, and plans the orders."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TypeVar

from providers.base import Provider
from providers.threadpool import run_in_thread
from services.model import Message, Plan, Refusal, Segment
from services.model.views import classic_refusal, count_moves, unrolled
from services.orders.addressing import addresses_robot, may_address_robot
from services.orders.advice import abilities, cannot_do
from services.orders.asking import MAX_QUESTIONS, PhraseQuestions
from services.orders.doings import CannotTime
from services.orders.orders import STOPS, SUBSTANCE, UNKNOWN, Order
from services.orders.plans import routine_plan, sequence_plan, stop_plan
from services.orders.reader import OPENING_CHARACTERS, Reader, read_orders
from services.orders.stops import ends_with_stop, opens_with_stop
from services.profiles.check import check_length, fill
from services.profiles.request import PlanRequest

_T = TypeVar("_T")
# Orders of these kinds alone make a list of actions, which any robot can take.
_PLAIN = {*STOPS, "move", "nothing", "again", "counted", "each"}


def plan_orders(
    request: PlanRequest, provider: Provider, deadline: float, routine_max_seconds: float
) -> Plan | None:
    """The plan of a text that is known to be no cry to stop. None means that it is a story."""
    if request.mode == "story":
        return None
    try:
        plan = _understood(request, provider, deadline, routine_max_seconds)
    except Refusal as refusal:
        # "Come here, stop!" is no sequence that the robot could follow, so it is a cry.
        if ends_with_stop(request.text) or opens_with_stop(request.text):
            return stop_plan(request.profile)
        if request.lenient and (isinstance(refusal, CannotTime) or not is_plainly_worded(request)):
            return None
        raise
    return stop_plan(request.profile) if plan is None and opens_with_stop(request.text) else plan


def is_plainly_worded(request: PlanRequest) -> bool:
    """Whether the text is orders beyond doubt, which even a lenient request may be refused for."""
    reader_of = partial(Reader, profile=request.profile, plain=True)
    orders = _off_the_loop(request, lambda: read_orders(request.text, reader_of))
    return _has_substance(orders or [])


def _understood(
    request: PlanRequest, provider: Provider, deadline: float, routine_max_seconds: float
) -> Plan | None:
    questions = PhraseQuestions(request, provider, deadline)
    if request.mode == "auto":
        orders = _off_the_loop(request, lambda: _orders_unless_story(request))
        if not orders:
            return None
    else:
        phrases = _off_the_loop(request, lambda: _phrases(request))
        if not (orders := questions.resolve(phrases)):
            cause = Message("orders.no_order", more=abilities(request))
            raise Refusal("unsupported_command", cause)
    if _all_stop(orders):
        return stop_plan(request.profile)
    plan = _off_the_loop(request, lambda: _plan(orders, request, routine_max_seconds))
    plan.provider = ",".join(dict.fromkeys(order.source for order in orders))
    plan.degraded = questions.failure is not None
    return plan.saying(degraded_cause=questions.failure)


def _off_the_loop(request: PlanRequest, work: Callable[[], _T]) -> _T:
    """So that nothing runs ahead of a stop."""
    return run_in_thread(len(request.text), work)


def _plan(orders: list[Order], request: PlanRequest, routine_max_seconds: float) -> Plan:
    from services.orders.builder import build  # slow to import, and a story never needs it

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


def _phrases(request: PlanRequest) -> list[Order]:
    """Reading ends where more phrases are unknown than the model would be asked about."""
    phrases, unknown = [], set()
    for order in Reader(request.text, request.profile).orders():
        phrases.append(order)
        if order.kind == UNKNOWN:
            unknown.add(order.phrase)
        if len(unknown) > MAX_QUESTIONS:
            break
    return phrases


def _orders_unless_story(request: PlanRequest) -> list[Order]:
    """Empty for a story. A text that speaks to the robot and is not understood is refused."""
    text = request.text
    # A reader keeps its matches, so a second look at the same words costs little.
    reader_of = cache(partial(Reader, profile=request.profile))
    if (orders := read_orders(text, reader_of)) is not None:
        return orders if _has_substance(orders) else []
    if request.lenient:
        return []
    # A long text is judged by its opening first, so that a story costs no more than that.
    for part in dict.fromkeys((text[:OPENING_CHARACTERS], text)):
        reader = reader_of(part)
        if not may_address_robot(reader):
            return []
        phrases = list(reader.orders())
        is_known = all(one.kind != UNKNOWN for one in phrases)
        if not (part != text if is_known else addresses_robot(reader, phrases)):
            return []
    raise cannot_do(next(one for one in phrases if one.kind == UNKNOWN), request)


def _has_substance(orders: Sequence[Order]) -> bool:
    return any(one.kind in SUBSTANCE and "bare" not in one.captures for one in orders)


def _all_stop(orders: Sequence[Order]) -> bool:
    kinds = {order.kind for order in orders} - {"nothing"}
    return bool(kinds) and kinds.issubset(STOPS)
