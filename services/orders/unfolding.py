"""Rewrites "and", "or" and leaving a loop as version 1 of the tree, which every agent can run."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any

from services.model import Message, Refusal
from services.model.limits import MAX_ROUTINE_STEPS
from services.model.steps import Every, Exit, If, Loop, Move, Step, walk
from services.model.tree import MAX_DEPTH
from services.orders.orders import shortened


class JoinedIf(If):
    """A condition with further comparisons, of which all or any must hold."""

    others: list[If]
    needs_all: bool


class Leave(Exit):
    """Leaves the loop that it is in, and goes on with the steps after that loop."""

    phrase: str


def unfolded(steps: Sequence[Step]) -> list[Step]:
    """A step may stand in several places of the result."""
    result = _block(steps, after=[], after_loop=None)
    paths = list(islice(walk(result), MAX_ROUTINE_STEPS + 1))
    too_deep = any(step.blocks() and path.count(".") // 2 >= MAX_DEPTH for path, step in paths)
    if too_deep or len(paths) > MAX_ROUTINE_STEPS:
        raise Refusal(
            "invalid_routine",
            Message("orders.unfolds_too_far", steps=MAX_ROUTINE_STEPS, depth=MAX_DEPTH),
        )
    return result


def _block(
    steps: Sequence[Step], after: list[Step] | None, after_loop: list[Step] | None
) -> list[Step]:
    """`after` and `after_loop` are the rest of the routine, or None where a loop may go round."""
    result: list[Step] = []
    for step in reversed(steps):
        rest = None if after is None else result if _never_returns(result) else result + after
        if isinstance(step, Leave):
            if after_loop is None:
                raise Refusal(
                    "invalid_routine",
                    Message("orders.leaves_inner_loop", phrase=shortened(step.phrase)),
                )
            result = after_loop + [Exit(span=step.span)] * (not _never_returns(after_loop))
        elif isinstance(step, If):
            then, otherwise = (_block(one, rest, after_loop) for one in step.blocks().values())
            result = [_nested(step, then, otherwise), *result]
        elif isinstance(step, Loop):
            loop = step.model_copy(update={"body": _block(step.body, None, rest)})
            result = [loop] if _never_returns([loop]) else [_without_idle_loop(loop), *result]
        else:
            result = [step, *result]
    return result


def _never_returns(steps: Sequence[Step]) -> bool:
    return any(
        isinstance(last, Exit) or (isinstance(last, Every) and last.times is None)
        for last in steps[-1:]
    )


def _without_idle_loop(loop: Step) -> Step:
    """Of "keep walking for 8 seconds", only the timed walk is needed."""
    if isinstance(loop, Every) and loop.times == 1 and len(loop.body) == 1:
        [only] = loop.body
        return only if isinstance(only, Move) and only.lasts else loop
    return loop


def _nested(step: If, then: list[Step], otherwise: list[Step]) -> If:
    others = step.others if isinstance(step, JoinedIf) else []
    for one in reversed([step, *others]):
        fields: dict[str, Any] = {"sensor": one.sensor, "compare": one.compare, "value": one.value}
        result = If.model_construct(**fields, span=step.span, then=then, otherwise=otherwise)
        if isinstance(step, JoinedIf) and step.needs_all:
            then = [result]
        else:
            otherwise = [result]
    return result
