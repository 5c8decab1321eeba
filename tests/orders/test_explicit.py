import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robot_agent.routine import validate, walk
from services.model import Limits, Plan, Refusal, Segment
from services.orders.explicit import plan_from_edit, plan_sequence
from tests.orders.routing import BOARD, CAP, CATALOG, DUOS, EXAMPLE_ZH, routed

EXAMPLE = routed(EXAMPLE_ZH, BOARD)
STORY = Plan(
    profile="duos",
    provider="mock",
    emotion="happy",
    action_sequence=[9, 10, 6, 0],
    seconds=1,
    segments=[
        Segment(text="他来了，", actions=[9, 10], seconds=1, source="mock"),
        Segment(text="真开心", emotion="happy", actions=[6], source="llama"),
    ],
)


def sequence(actions, **limits):
    return plan_sequence(actions, DUOS, Limits(**limits), catalog=CATALOG)


def edited(plan, robot=DUOS, limits=None, **changes):
    plan = plan.model_copy(update=changes)
    limits = limits or Limits()
    return plan_from_edit(plan, robot, limits, catalog=CATALOG, routine_max_seconds=CAP)


def with_body(*nodes):
    return edited(EXAMPLE, BOARD, routine={"version": 1, "body": list(nodes)})


@pytest.mark.parametrize(
    ("given_actions", "expected"),
    [
        ([], [0]),
        ([0], [0]),
        (["3", " 1", "０"], [3, 1, 0]),
        ([1, 0, 2], [1, 0, 2, 0]),
        ([1, 0, 0], [1, 0, 0]),
        ([6, 7, 6, 9, 9, 9, 9, 10], [6, 7, 6, 9, 9, 9, 9, 10, 0]),
        ([1] * 200, [1] * 200 + [0]),
    ],
)
def test_a_sequence_gets_its_final_rest_and_no_other_change(given_actions, expected):
    plan = sequence(given_actions, return_to_start=True)
    assert plan.action_sequence == expected
    assert [one for segment in plan.segments for one in segment.actions] == expected[:-1]
    assert edited(plan) == plan


@pytest.mark.parametrize(
    ("actions", "limits", "code", "cause"),
    [
        ([12], {}, "unknown_action", "duos-15"),
        ([999], {}, "unknown_action", "Its ids are 0, 1"),
        ([True], {}, "unknown_action", "not an action id"),
        (["wave"], {}, "unknown_action", "not an action id"),
        (["9" * 5000], {}, "unknown_action", "not an action id"),
        ([1] * 201, {}, "limit_exceeded", "200"),
        ([1, 6], {"disabled_actions": (6,)}, "disabled_action", "dance"),
        ([1, 1], {"max_seconds": 16.9}, "limit_exceeded", "17 s"),
        ([10, 10, 9, 9], {"stage": 1}, "limit_exceeded", "2 moves"),
    ],
)
def test_a_sequence_is_refused_with_the_cause(actions, limits, code, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        sequence(actions, **limits)
    assert caught.value.code == code


def test_a_sequence_may_reach_its_limits_exactly():
    assert sequence([9, 10], max_seconds=19.7, stage=1).seconds == 19.7


def test_an_edited_plan_keeps_its_choices_and_gets_true_times():
    plan = edited(STORY)
    assert (plan.kind, plan.emotion, plan.seconds) == ("story", "happy", 88.2)
    assert [(one.text, one.emotion, one.source, one.seconds) for one in plan.segments] == [
        ("他来了，", "calm", "mock", 19.7),
        ("真开心", "happy", "llama", 68.5),
    ]


def test_a_plan_without_segments_is_taken_from_its_sequence():
    assert edited(STORY, segments=[], action_sequence=[2, 8]).action_sequence == [2, 8, 0]


def test_a_final_rest_inside_the_last_segment_is_not_doubled():
    plan = edited(STORY, segments=[Segment(actions=[1, 0])], action_sequence=[1, 0])
    assert plan.action_sequence == [1, 0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"action_sequence": [9, 6, 0]}, "disagrees"),
        ({"profile": "bittle"}, "bittle"),
        ({"kind": "routine"}, "no routine"),
        ({"kind": "stop"}, "has actions"),
    ],
)
def test_a_plan_at_odds_with_itself_or_the_robot_is_refused(changes, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        edited(STORY, **changes)
    assert caught.value.code == "invalid_plan"


def test_limits_hold_for_edited_plans():
    with pytest.raises(Refusal, match="disabled"):
        edited(STORY, limits=Limits(disabled_actions=(6,)))
    with pytest.raises(Refusal, match="disabled"):
        edited(routed("keep dancing"), limits=Limits(disabled_actions=(6,)))


def test_a_routine_is_rebuilt_from_the_profile():
    tree = copy.deepcopy(EXAMPLE.routine) | {"max_seconds": 1e9}
    for _, node in walk(tree):
        if "send" in node:
            node.update(send="ERASE", seconds="none", finish="ERASE", unit="kV")
    assert edited(EXAMPLE, BOARD, routine=tree, outline=[], action_sequence=[1]) == EXAMPLE


def nested(depth):
    node = {"op": "action", "action": 1}
    for _ in range(depth):
        node = {"op": "repeat", "times": 1, "body": [node]}
    return node


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([], "one node or more"),
        ([nested(9)], "8 deep"),
        ([nested(5000)], "8 deep"),
        ([{"op": "exit"}] * 1001, "1,000 nodes"),
        ([{"op": "shell"}], "shell"),
        ([{"op": "action", "action": True}], "integer"),
        ([{"op": "action", "action": 9}], "no action 9"),
        ([{"op": "wait", "seconds": float("nan")}], "seconds"),
        ([{"op": "every", "seconds": 1, "body": []}], "empty"),
        ([{"op": "read", "sensor": "radar"}], "no sensor 'radar'"),
        ([{"op": "skill", "name": "laser"}], "no skill 'laser'"),
        ([{"op": "skill", "name": "light", "arguments": {"on": "1\nERASE"}}], "true or false"),
        ([{"op": "if", "sensor": "voltage", "compare": ">", "value": 1, "then": []}], "no reading"),
    ],
)
def test_a_wrong_tree_is_refused_with_the_cause(nodes, cause):
    with pytest.raises(Refusal, match=cause):
        with_body(*nodes)


def test_a_tree_may_be_eight_deep():
    assert with_body(nested(8)).action_sequence == [1, 0]


KEYS = ["op", "version", "body", "then", "else", "seconds", "times", "name", "arguments", "sensor"]
KEYS += ["compare", "value", "action", "on"]
WORDS = ["action", "skill", "wait", "repeat", "every", "read", "if", "exit", "value", "\ud800"]
JSON = st.recursive(
    st.sampled_from([None, True, 0, 1, 10**400, *WORDS]) | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=6,
)


@given(st.integers(0, 8), st.sampled_from(KEYS), JSON)
@settings(max_examples=600)
def test_any_json_in_a_tree_gives_a_valid_routine_or_a_refusal(index, key, value):
    tree = copy.deepcopy(EXAMPLE.routine)
    [tree, *(node for _, node in walk(tree))][index][key] = value
    try:
        validate(edited(EXAMPLE, BOARD, routine=tree).routine)
    except Refusal as refusal:
        assert str(refusal).encode()
