"""Puts orders into the one form that the builder reads: each opening before what it governs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from services.orders.orders import ELSES, ENDS, STOPS, Order

CLOSE = "close"  # the kind of an end that nobody said

_DOINGS = ("move", "skill", "read", *STOPS, "leave")
_MAY_TRAIL = ("if", "every", "forever", "after", "while")
_LOOP_ENDS = ("until", "while")


def with_following(orders: list[Order]) -> Iterator[tuple[Order, Order | None]]:
    return zip(orders, [*orders[1:], None], strict=False)


def in_reading_order(orders: list[Order], *, says_end: bool) -> list[Order]:
    """For one, "exit if it is below 1 V" becomes "if it is below 1 V, exit, end"."""
    result: list[Order] = []
    # A line break may be a hard wrap, except in a text that is laid out like a program.
    unparted = ("none",) if says_end else ("none", "line")
    for order, following in with_following(_with_totals_joined(orders)):
        if order.kind == "keep":
            result += [replace(order, kind="forever"), replace(order, kind="move", mark="")]
            if not (following and following.kind in _LOOP_ENDS):
                result.append(replace(order, kind=CLOSE, mark=""))
        elif result and order.gap in unparted and _trails(order, result[-1], following):
            governed = result.pop()
            result.append(replace(order, links=governed.links, mark=governed.mark))
            result.append(replace(governed, links=frozenset(), mark=""))
            if not _stays_open(order, governed, following):
                result.append(replace(order, kind=CLOSE))
        else:
            result.append(order)
    return _with_elses_kept(result)


def _with_elses_kept(orders: list[Order]) -> list[Order]:
    """A full stop does not end an "if" whose "otherwise" is still to come."""
    result, else_follows = [], False
    for order in reversed(orders):
        if order.kind in ("if", *ELSES):
            else_follows = order.kind in ELSES
        is_kept = else_follows and order.mark == "full stop"
        result.append(replace(order, mark="") if is_kept else order)
    return result[::-1]


def _with_totals_joined(orders: list[Order]) -> list[Order]:
    result: list[Order] = []
    for order in orders:
        if result and result[-1].kind == "every" and order.kind in ("total", "counted"):
            result[-1] = replace(result[-1], captures={**result[-1].captures, "total": order})
        else:
            result.append(order)
    return result


def _trails(order: Order, previous: Order, following: Order | None) -> bool:
    """Whether an opening belongs to the order before it. In doubt it opens what follows."""
    is_english = order.phrase[0].isascii()  # Chinese always puts these first
    if not (is_english and previous.kind in _DOINGS and order.kind in _MAY_TRAIL):
        return False
    if order.kind == "if" and (previous.kind == "read" or (following and following.kind == "exit")):
        return False
    if following is None or following.kind in (*ELSES, *_LOOP_ENDS):
        return True
    if (previous.kind, order.kind, following.kind) == ("read", "every", "if"):
        return True
    # "light off if below 1 V then exit" has no pause to show that the "if" looks back.
    parting = ("pause", "line") if order.kind == "if" else ("pause", "line", "word")
    return order.gap == "none" and following.gap in parting


def _stays_open(opening: Order, governed: Order, following: Order | None) -> bool:
    if opening.kind == "after" or following is None:
        return True
    if opening.kind == "if":
        return following.kind in (*ELSES, "end_if")
    if opening.kind == "while":
        return following.kind in ENDS
    # Conditions that follow "read the voltage every second" are meant for each reading.
    return governed.kind == "read" or following.kind in (*ENDS, *_LOOP_ENDS)
