"""A goal's step: routines that are tried in turn. One that fails does not end the command."""

from __future__ import annotations

from typing import Any, Callable

from robot_agent import routine, shapes
from robot_agent.drivers.base import DriverError
from robot_agent.routine import Node, Outcome

# An ack's detail holds about this much, and each routine gets an equal share.
_DETAIL_CHARACTERS = 480
_FIELDS = {"step": shapes.WHOLE, "routines": shapes.LIST, "offset": shapes.WHOLE.or_null()}


def is_goal_step(step: object) -> bool:
    return isinstance(step, dict) and "routines" in step


def fault_in_goal_step(step: dict[str, Any]) -> str | None:
    if fault := shapes.fault(step, _FIELDS):
        return fault
    try:
        for tree in step["routines"]:
            routine.validate(tree)
    except routine.RoutineError as error:
        return str(error)
    return None


def try_each(
    trees: list[Node], run: Callable[[Node], Outcome], undo: Callable[[Node], list[str]]
) -> Outcome:
    """`done`, `stopped`, or a `setback` if any failed. `undo` makes a failed one's devices safe."""
    result, details = "done", []
    for tree in trees:
        try:
            outcome = run(tree)
        except DriverError as error:
            outcome = Outcome("failed", str(error))
        if outcome.result == "stopped":
            return outcome
        said = [outcome.detail]
        if outcome.is_cut_short:
            result, said = "setback", [*_named(tree, outcome.detail), *undo(tree)]
        details.append("; ".join(filter(None, said))[: _DETAIL_CHARACTERS // len(trees)])
    return Outcome(result, ", ".join(filter(None, details)))


def _named(tree: Node, cause: str) -> list[str]:
    """A failed reading stands among others, so it says whose it is."""
    sensor = tree["body"][0].get("sensor") if len(tree["body"]) == 1 else None
    return [f"{sensor}: {cause}" if sensor and sensor not in cause else cause]
