"""A script's stage directions as things to do. They are orders, obeyed with counts and times."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from providers.base import ActionRequest, Gesture
from providers.mock import MockProvider
from services.model import MAX_PLAN_SECONDS, MAX_SEQUENCE_ACTIONS, Plan, Refusal
from services.model.steps import Move, Repeat, Step, Wait
from services.model.views import count_moves
from services.orders.router import plan_orders
from services.profiles import Action, Profile
from services.profiles.request import PlanRequest

_LONGEST_ORDER = 200
_BARE_PAUSE_SECONDS = 1.0
_BARE_PAUSE = re.compile(
    r"(?:an? )?(?:short |long |brief )?(?:pauses?|silence|beat)\W*"
    r"|(?:停顿|停頓|沉默)(?:片刻|一下)?\W*",
    re.IGNORECASE,
)
# A script says "he waves his hand twice" where an order says "wave your hand twice".
_AS_AN_ORDER = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"^(?:he|she|it|they) |^[他她它][们們]?", ""),
        (r"(^|, |\band |\bthen )flies\b", r"\1fly"),
        (r"(^|, |\band |\bthen )(\w+(?:ch|sh|o))es\b", r"\1\2"),
        (r"(^|, |\band |\bthen )(\w{2,}[^s\W])s\b", r"\1\2"),
        (r"\b(?:his|her|their|its)\b", "your"),
    )
]


def is_order(words: str, profile: Profile) -> bool:
    return bool(_ordered_steps(words, profile))


def obey(words: str, profile: Profile) -> Iterator[tuple[Action | None, float]]:
    """Each action, or None for a pause, with its seconds.

    A direction that is no order, such as "Tom runs in", is read as a story's words are.
    """
    if steps := _ordered_steps(words, profile):
        for step in steps:
            action = profile.by_id[step.action] if isinstance(step, Move) else None
            yield action, step.seconds or 0
        return
    cards = tuple(action.card() for action in profile.actions if action is not profile.rest)
    request = ActionRequest(
        text=words,
        emotion="calm",
        intensity=1,
        choices=cards,
        earlier_actions=(),
        several_segments=True,
        is_last=False,
        seconds_left=MAX_PLAN_SECONDS,
    )
    for gesture in MockProvider().choose_actions(request).value:
        assert isinstance(gesture, Gesture) and isinstance(gesture.action, int)
        action = profile.by_id[gesture.action]
        yield action, action.seconds


def _ordered_steps(words: str, profile: Profile) -> list[Step]:
    """Moves and pauses in a row. Empty if the words ask for anything else."""
    if _BARE_PAUSE.fullmatch(words):
        return [Wait(seconds=_BARE_PAUSE_SECONDS)]
    reworded = words
    for pattern, replacement in _AS_AN_ORDER:
        reworded = pattern.sub(replacement, reworded)
    for wording in dict.fromkeys((words, reworded)) if len(words) <= _LONGEST_ORDER else ():
        plan = _plan(wording, profile)
        steps = plan.performance.before_rest if plan and plan.performance else []
        if steps and count_moves(steps) <= MAX_SEQUENCE_ACTIONS:
            row = list(_in_a_row(steps))
            return row if all(isinstance(step, Move | Wait) for step in row) else []
    return []


def _plan(words: str, profile: Profile) -> Plan | None:
    try:
        request = PlanRequest(words, profile, lenient=True)
        return plan_orders(request, MockProvider(), math.inf, MAX_PLAN_SECONDS)
    except Refusal:
        return None


def _in_a_row(steps: list[Step]) -> Iterator[Step]:
    for step in steps:
        yield from list(_in_a_row(step.body)) * step.times if isinstance(step, Repeat) else [step]
