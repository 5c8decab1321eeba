import pytest

from providers.base import Gesture
from services.profiles import Profile
from services.profiles.request import PlanRequest
from tests.choreography.stories import DUOS, JOY, SAD, actions_of, checked_plan, direct, repairs_of
from tests.support.scripted import ScriptedProvider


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
        ([[1, 3, 9]], [[1, 3], [9]], []),
        ([[2], [7]], [[2], [1, 7]], [("lead_in", "inserted", 1)]),
        ([[2], [7, 3]], [[2], [1, 7, 3]], [("lead_in", "inserted", 1)]),
        ([[7, 6]], [[6]], [("continuity", "dropped", 7)]),
        ([[1, 6], [2]], [[1], [2]], [("climax", "dropped", 6)]),
        ([[6], [2]], [[], [2]], [("climax", "dropped", 6)]),
        ([[8, 7]], [[8, 1, 7]], [("continuity", "inserted", 1)]),
        # A wave would be an interaction before a walk, so the next bridge is taken.
        ([[9], [10]], [[9], [2, 10]], [("continuity", "inserted", 2)]),
        ([[3], [3], [3], [1]], [[3], [3], [], [1]], [("continuity", "dropped", 3)]),
        ([[3], [3], [3]], [[3], [3], [1, 3]], [("continuity", "inserted", 1)]),
        ([[9, 9, 2], [9, 9]], [[9, 9, 2], [9]], [("stage", "dropped", 9)]),
    ],
)
def test_each_rule_is_met_in_the_order_of_the_text(proposals, performed, repairs):
    plan = direct(proposals)
    assert (actions_of(plan), repairs_of(plan)) == (performed, repairs)


def test_a_disabled_action_is_neither_performed_nor_used_as_a_bridge():
    plan = direct([[1, 3], [7]], disabled_actions=(1,))
    assert actions_of(plan) == [[3], [2, 7]]


def test_a_bridge_suits_the_feeling():
    assert actions_of(direct([[3], [7]], moods={1: SAD})) == [[3], [2, 7]]


def test_a_story_left_with_nothing_gets_a_gesture_that_suits_its_feeling():
    plan = direct([[9]], moods={0: ("angry", 2)}, stage=0)
    assert repairs_of(plan) == [("stage", "dropped", 9), ("legal", "inserted", 5)]
    assert plan.performance.steps[0].reason == "emotion"


def test_a_segment_is_cut_at_the_and_between_a_wave_and_a_walk():
    text = "Tom waved to us and walked home."
    provider = ScriptedProvider(
        actions=[Gesture(1, (4, 9), "named"), Gesture(9, (20, 26), "named")]
    )
    plan = checked_plan(provider, PlanRequest(text, DUOS))
    assert [(one.text, one.actions) for one in plan.segments] == [
        ("Tom waved to us", [1]),
        ("and walked home.", [9]),
    ]


def test_a_sentence_is_not_cut_for_a_walk_that_it_only_implies():
    assert actions_of(direct([[1, 9], [2]], reason="implied")) == [[1], [2]]


def test_a_gesture_that_is_only_implied_gets_no_bridge():
    assert actions_of(direct([[9], [10], [1]], reason="implied")) == [[9], [], [1]]


def test_a_proposal_is_put_into_the_order_of_its_words():
    provider = ScriptedProvider(actions=[Gesture(8, (5, 7), "named"), Gesture(2, (0, 4), "named")])
    assert checked_plan(provider, PlanRequest("This is it.", DUOS)).action_sequence == [2, 8, 0]


@pytest.mark.parametrize("value", [8, Gesture(8, (40, 50), "named"), Gesture(8, None, "named")])
def test_an_action_without_its_words_gets_those_that_the_lexicon_finds(value):
    text = "At noon Tom squatted."
    move = checked_plan(
        ScriptedProvider(actions=[value]), PlanRequest(text, DUOS)
    ).performance.steps[0]
    assert (text[slice(*move.span)], move.reason) == ("squatted", "named")


def test_a_looping_model_gets_twelve_gestures_at_most():
    plan = direct([[2, 8] * 500], max_seconds=3600)
    assert len(plan.action_sequence) == 13


def test_no_stage_lifts_the_profiles_limit():
    assert repairs_of(direct([[9, 9, 2]] * 3, stage=None)) == []


def test_without_bridges_the_ending_is_kept_rather_than_what_blocks_it():
    assert actions_of(direct([[9, 10]], profile=duos_with(bridges=[]))) == [[10]]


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
