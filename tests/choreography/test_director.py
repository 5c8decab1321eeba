import pytest

from services.profiles import Profile
from tests.choreography.stories import DUOS, JOY, SAD, actions_of, direct, repairs_of


def duos_with(**changes):
    return Profile.model_validate(DUOS.model_dump() | changes)


@pytest.mark.parametrize(
    "value", [3, 3.0, "3", " 3 ", "３", "3.0", "thank_left", "Thank Left", "向左致谢", "向左致謝"]
)
def test_an_action_may_be_spelled_in_several_ways(value):
    plan = direct([[value]])
    assert (plan.action_sequence, plan.degraded, repairs_of(plan)) == ([3, 0], False, [])


@pytest.mark.parametrize("value", [True, 1.5, float("nan"), 10**400, None, [1], "jump", "9" * 5000])
def test_a_value_that_is_no_action_is_dropped(value):
    plan = direct([[value, 2]])
    assert (plan.action_sequence, repairs_of(plan)) == ([2, 0], [("legal", "dropped", None)])


@pytest.mark.parametrize(
    ("proposals", "performed", "repairs"),
    [
        ([[6]], [[6]], []),
        ([[42, 1]], [[1]], [("legal", "dropped", 42)]),
        ([[1, 0], [2]], [[1], [2]], [("rest", "dropped", 0)]),
        ([[1, 2, 3, 4, 5]], [[1, 2, 3, 4]], [("legal", "dropped", 5)]),
        ([[1, 3, 9]], [[9, 1, 3]], [("move_first", "moved", 9)]),
        ([[2], [7]], [[2], [1, 7]], [("lead_in", "inserted", 1)]),
        ([[2], [7, 3]], [[2], [3, 7]], [("lead_in", "moved", 3)]),
        ([[7, 6]], [[6]], [("climax", "dropped", 7)]),
        ([[1, 6], [2]], [[1], [2]], [("climax", "dropped", 6)]),
        ([[6], [2]], [[1], [2]], [("climax", "dropped", 6), ("climax", "inserted", 1)]),
        ([[8, 7]], [[7, 8]], [("continuity", "moved", 7)]),
        ([[2], [8, 7]], [[2], [8, 1, 7]], [("continuity", "inserted", 1)]),
        # A wave would be an interaction before a walk, so the next bridge is taken.
        ([[9], [10]], [[9], [2, 10]], [("continuity", "inserted", 2)]),
        ([[3], [3], [3]], [[3], [3], [1, 3]], [("continuity", "inserted", 1)]),
        ([[9, 9, 2], [9, 9]], [[9, 9, 2], [9]], [("stage", "dropped", 9)]),
    ],
)
def test_each_rule_is_met_with_the_smallest_change(proposals, performed, repairs):
    plan = direct(proposals)
    assert (actions_of(plan), repairs_of(plan)) == (performed, repairs)


def test_a_disabled_action_is_neither_performed_nor_used_as_a_bridge():
    plan = direct([[1, 3], [7]], disabled_actions=(1,))
    assert actions_of(plan) == [[3], [2, 7]]


def test_a_bridge_suits_the_feeling():
    assert actions_of(direct([[3], [7]], moods={1: SAD})) == [[3], [2, 7]]


def test_a_walk_off_the_stage_becomes_a_gesture_that_suits_the_feeling():
    plan = direct([[9]], moods={0: ("angry", 2)}, stage=0)
    assert repairs_of(plan) == [("stage", "dropped", 9), ("stage", "inserted", 5)]


def test_no_stage_lifts_the_profiles_limit():
    assert repairs_of(direct([[9, 9, 2]] * 3, stage=None)) == []


def test_without_bridges_a_blocked_action_is_replaced():
    plan = direct([[9], [10]], profile=duos_with(bridges=[]), moods={1: ("scared", 2)})
    assert actions_of(plan) == [[9], [8]]


def test_a_robot_with_every_action_disabled_only_rests():
    assert direct([[1], [2]], disabled_actions=tuple(range(1, 11))).action_sequence == [0]


def test_the_robot_walks_back_in_a_closing_segment_without_text():
    plan = direct([[9], [9]], return_to_start=True)
    assert actions_of(plan) == [[9], [9], [10, 10]]
    assert (plan.segments[-1].text, plan.segments[-1].source) == ("", "director")


def test_a_robot_that_stayed_in_place_gets_no_closing_segment():
    assert actions_of(direct([[1]], return_to_start=True)) == [[1]]


def test_a_walk_needs_the_time_to_walk_back():
    assert actions_of(direct([[9]], return_to_start=True, max_seconds=19.7)) == [[9], [10]]
    assert actions_of(direct([[9]], return_to_start=True, max_seconds=19.6)) == [[1]]


def test_a_robot_that_cannot_walk_back_does_not_walk_away():
    assert actions_of(direct([[9, 1]], return_to_start=True, disabled_actions=(10,))) == [[1]]


def test_the_way_back_combines_strides_of_different_lengths():
    strides = {9: 2, 10: -3}
    actions = [a.model_dump() | {"moves": strides.get(a.id, 0)} for a in DUOS.actions]
    plan = direct([[9]], profile=duos_with(actions=actions), return_to_start=True)
    assert sorted(plan.segments[-1].actions) == [9, 9, 10, 10]


def test_a_finale_outlives_the_actions_beside_it():
    assert actions_of(direct([[9, 3, 1, 6]], moods={0: JOY}, max_seconds=70)) == [[6]]
