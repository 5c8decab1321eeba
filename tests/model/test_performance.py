"""Every kind of input becomes a performance, and a plan's other fields agree with it."""

import pytest

from providers.mock import MockProvider
from services.choreography.planner import StoryPlanner
from services.model import Limits, Plan
from services.orders.explicit import plan_from_edit, plan_sequence
from services.profiles.request import PlanRequest
from tests.orders.routing import BOARD, CAP, CATALOG, DUOS, routed

STORY = "小明走进教室，老师表扬了他，他激动地跑去告诉朋友"


def story():
    return StoryPlanner(MockProvider()).plan(PlanRequest(STORY, DUOS))


def sent_back(document, profile=DUOS):
    plan = Plan.model_validate(document, strict=True)
    return plan_from_edit(plan, profile, Limits(), catalog=CATALOG, routine_max_seconds=CAP)


@pytest.mark.parametrize(
    "make",
    [
        story,
        lambda: routed("wave twice, then squat"),
        lambda: routed("stop"),
        lambda: plan_sequence([9, 0, 1], DUOS, Limits(), catalog=CATALOG),
    ],
)
def test_moves_follow_one_another_and_end_at_rest(make):
    plan = make()
    steps, clock = plan.performance.steps, 0
    assert [step.action for step in steps] == plan.action_sequence
    for step in steps:
        assert (step.kind, step.role, step.at) == ("move", "robot", pytest.approx(clock))
        clock += DUOS.by_id[step.action].seconds
    assert plan.performance.seconds == plan.seconds == pytest.approx(clock)
    assert [step.reason == "rest" for step in steps] == [False] * (len(steps) - 1) + [True]
    assert steps[-1].span is None
    assert sent_back(plan.model_dump(mode="json")) == plan


def test_an_orders_span_is_its_phrase():
    text = "  Please nod, then wait 2 seconds，然后开灯"
    steps = routed(text, BOARD).performance.before_rest
    assert [text[slice(*step.span)] for step in steps] == ["nod", "wait 2 seconds", "开灯"]


def test_a_start_is_null_only_once_it_depends_on_a_reading():
    text = "wave, repeat 2 times, nod, end, read the voltage, if it is above 1 V, nod, end if, wave"
    steps = routed(text, BOARD).performance.steps
    assert [(step.kind, step.at, step.seconds) for step in steps] == [
        ("move", 0, 2),
        ("repeat", 2, 2),
        ("read", 4, 0),
        ("if", 4, None),
        ("move", None, 2),
        ("move", None, 0),
    ]


@pytest.mark.parametrize("performance", [None, "junk", {"steps": [{"kind": "move", "action": 7}]}])
def test_the_segments_count_when_a_plan_comes_back(performance):
    plan = story()
    rebuilt = sent_back(plan.model_dump(mode="json") | {"performance": performance})
    assert [step.action for step in rebuilt.performance.steps] == plan.action_sequence


def test_an_edit_keeps_the_reasons_of_the_moves_that_it_leaves():
    plan = story()
    document = plan.model_dump(mode="json")
    document["segments"][0]["actions"].insert(0, 8)
    document["action_sequence"].insert(0, 8)
    added, *kept = sent_back(document).performance.steps
    assert (added.action, added.reason, added.span) == (8, "operator", None)
    assert [(one.reason, one.span) for one in kept] == [
        (one.reason, one.span) for one in plan.performance.steps
    ]
    assert kept[0].at == DUOS.by_id[8].seconds
