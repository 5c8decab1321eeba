"""Builds the tree from a row of orders, handing each to the builder of its kind."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from services.model import Message
from services.model.steps import If, Step
from services.orders.branches import Branches
from services.orders.draft import Draft
from services.orders.loops import Loops
from services.orders.orders import ELSES, ENDS, Order
from services.orders.phrasing import CLOSE, in_reading_order, with_following
from services.orders.resolving import resolved
from services.orders.scopes import Scopes
from services.orders.unfolding import unfolded
from services.orders.waits import Waits
from services.profiles import Profile

# These say more about the order before them, even from a sentence of their own.
_AFTERTHOUGHTS = ("again", "counted", "each", "total")


def build(orders: list[Order], profile: Profile) -> list[Step]:
    orders = resolved(orders, profile)
    draft = Draft(orders, profile)
    scopes, loops = draft.scopes, Loops(draft)
    branches = Branches(draft, loops, orders)
    builders = _builders(draft, loops, branches)
    for order, following in with_following(in_reading_order(orders, says_end=draft.says_end)):
        draft.following = following
        if not draft.says_end and order.kind not in (*ELSES, CLOSE):
            _end_what_is_over(scopes, order)
        scope = scopes.innermost
        scope.is_listing |= "first" in order.links
        scope.has_colon |= order.mark == "colon" and not scope.has_order
        scope.has_order = True
        if order is not draft.spent:
            builders[order.kind](order)
        draft.last = order
    scopes.close_inside(scopes.stack[0])
    branches.finish()
    loops.finish()
    return unfolded(scopes.innermost.steps)


def _builders(draft: Draft, loops: Loops, branches: Branches) -> dict[str, Callable[[Order], None]]:
    """What builds each kind of order."""
    doings, waits = draft.doings, Waits(draft, loops)
    return {
        "move": doings.move,
        "skill": doings.skill,
        "read": doings.read,
        "again": doings.again,
        "each": doings.each,
        "nothing": doings.nothing,
        "wait": waits.wait,
        "after": waits.wait,
        "stop": waits.stop,
        "cease": waits.stop,
        "exit": waits.exit,
        "counted": loops.counted,
        "repeat": loops.repeat,
        "every": loops.every,
        "forever": loops.forever,
        "total": loops.total,
        "if": branches.if_,
        "else": draft.scopes.open_else,
        "else_if": branches.else_if,
        "leave": branches.leave,
        "until": branches.until,
        "wait_until": branches.wait_until,
        "while": branches.while_,
        **dict.fromkeys((*ENDS, CLOSE), partial(_end, draft.scopes)),
    }


def _end_what_is_over(scopes: Scopes, order: Order) -> None:
    if order.mark == "full stop" and order.kind not in _AFTERTHOUGHTS:
        scopes.end_sentence()
    if scopes.innermost.dead_after and isinstance(scopes.innermost.owner, If):
        scopes.close()
    while "finally" in order.links and (scope := scopes.innermost).owner:
        if scope.is_listing or scope.is_endless or not scope.steps:
            break
        scopes.close()


def _end(scopes: Scopes, order: Order) -> None:
    wanted = {"end_if": (False,), "end_loop": (True,)}.get(order.kind, (False, True))
    scope = next((one for one in scopes.stack[:0:-1] if one.is_loop in wanted), None)
    if scope is None:
        raise order.refusal(Message("orders.nothing_to_end"))
    scopes.close_inside(scope)
    scopes.close()
