"""From a model's words to a robot's step, by the reader and the check that every order passes."""

from __future__ import annotations

from collections.abc import Sequence

from providers.base import Provider
from services.delivery.goals import GoalStep
from services.model import Limits, Message, Performance, Plan, Refusal
from services.model.steps import Exit, Move, Read, Step, walk
from services.model.tree import to_tree
from services.model.views import plan_of
from services.orders.advice import ADVICE
from services.orders.router import plan_orders
from services.orders.stops import is_stop
from services.profiles import Profile
from services.profiles.check import check, fill, final_rest
from services.profiles.request import PlanRequest
from services.usecases.goals.records import StoredGoal

NEEDS_AGENT = Message("goals.needs_agent")
_NO_STOP = Message("goals.no_stop")
MAX_SENSORS = 24
# A step's report is 500 characters long at most.
_SENSORS_IN_A_STEP = 6
_SECONDS_FOR_A_READING = 10


def goal_plan(steps: Sequence[Step], goal: StoredGoal, profile: Profile, provider: str) -> Plan:
    """The checked steps that the robot has been given so far, as one routine."""
    performance = Performance(
        seconds=goal.seconds,
        max_seconds=goal.seconds,
        steps=[*steps, *fill([final_rest(profile)], profile)],
    )
    plan = plan_of(performance, kind="goal", profile=profile.name, provider=provider)
    unknown_ahead: dict[str, object] = {"action_sequence": [], "segments": []}
    return plan.model_copy(update=unknown_ahead).saying(classic_refusal=NEEDS_AGENT)


def readings(goal: StoredGoal, profile: Profile) -> list[GoalStep]:
    """Each sensor has a routine of its own, so that a broken one hides no other.

    A robot without sensors gets an empty step, whose end shows that it is ready.
    """
    names = [one.name for one in profile.sensors if one.name in goal.sensors][:MAX_SENSORS]
    trees = []
    for name in names:
        checked = check(
            [Read(sensor=name)], profile, goal.limits, routine_max_seconds=goal.seconds, rest=None
        )
        trees.append(to_tree(checked.steps, goal.seconds))
    starts = range(0, len(trees) or 1, _SENSORS_IN_A_STEP)
    groups = [trees[start : start + _SENSORS_IN_A_STEP] for start in starts]
    return [GoalStep(group, len(group) * _SECONDS_FOR_A_READING) for group in groups]


def read_order(
    order: str, profile: Profile, limits: Limits, provider: Provider, deadline: float
) -> Performance:
    """`limits.max_seconds` is the time that is left. The stage is for `check_stage`."""
    alone = limits.model_copy(update={"stage": "profile"})
    request, seconds = PlanRequest(order, profile, alone, "command"), alone.max_seconds or 0
    try:
        plan = None if is_stop(order) else plan_orders(request, provider, deadline, seconds)
    except Refusal as refusal:
        # The model has the list of abilities already, and the advice after it is for a person.
        raise Refusal(refusal.code, refusal.message.without(*ADVICE)) from None
    if not (plan and plan.performance) or plan.kind == "stop":
        raise Refusal("unsupported_command", _NO_STOP)
    steps = plan.performance.before_rest or [Move(action=profile.rest.id)]
    checked = check(steps, profile, alone, routine_max_seconds=seconds, rest=None)
    for _, step in walk(checked.steps):
        step.at = step.span = None
    return checked


def travels(steps: Sequence[Step]) -> bool:
    return any(isinstance(step, Move) and step.moves for _, step in walk(steps))


def _exits(steps: Sequence[Step]) -> bool:
    return any(isinstance(step, Exit) for _, step in walk(steps))


def check_stage(
    earlier: Sequence[Step], steps: Sequence[Step], goal: StoredGoal, profile: Profile, lost: bool
) -> None:
    """The stage holds for the whole goal. `lost`: a step that travels has failed."""
    if not (isinstance(goal.limits.stage, int) and travels(steps)):
        return
    if lost or _exits(steps):
        cause = Message("goals.move_failed") if lost else Message("goals.may_end_early")
        raise Refusal("limit_exceeded", Message("goals.place_unknown", cause=cause))
    # An exit ended its own step, and not those after it.
    path = [step for step in (*earlier, *steps) if not _exits([step])]
    limits = Limits(stage=goal.limits.stage)
    check(path, profile, limits, routine_max_seconds=goal.seconds * len(path), rest=None)
