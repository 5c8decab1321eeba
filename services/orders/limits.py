"""The limits that hold for an operator's own choice: only those that were set."""

from __future__ import annotations

from collections.abc import Iterable

from services.model import MAX_SEQUENCE_ACTIONS, Limits, Refusal
from services.profiles import Action, Profile


def total_seconds(actions: Iterable[Action]) -> float:
    return round(sum(action.seconds for action in actions), 3)


def check_length(count: int) -> None:
    if count > MAX_SEQUENCE_ACTIONS:
        raise Refusal(
            "limit_exceeded",
            f"That is {count:,} actions; a sequence has at most {MAX_SEQUENCE_ACTIONS}.",
        )


def check_enabled(action: Action, profile: Profile, limits: Limits) -> None:
    if action.id in limits.disabled_actions and action is not profile.rest:
        raise Refusal(
            "disabled_action", f"Action {action.id} ({action.name}) is disabled for this robot."
        )


def check_seconds(seconds: float, limits: Limits) -> None:
    if limits.max_seconds is not None and seconds > limits.max_seconds:
        raise Refusal(
            "limit_exceeded", f"That takes {seconds:g} s; max_seconds is {limits.max_seconds:g}."
        )


def check_reach(moves: int, limits: Limits) -> None:
    if isinstance(limits.stage, int) and moves > limits.stage:
        raise Refusal(
            "limit_exceeded",
            f"That can take the robot {moves:,} move{'s' * (moves != 1)} from its start; "
            f"stage is {limits.stage}.",
        )
