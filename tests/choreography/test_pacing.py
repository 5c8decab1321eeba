from itertools import cycle, islice, pairwise

import pytest

from tests.choreography.stories import (
    JOY,
    SAD,
    actions_of,
    checked_plan,
    direct,
    repairs_of,
    story,
)


def gestures(count):
    return [[one] for one in islice(cycle([1, 3, 5, 8]), count)]


def performed(plan):
    return [index for index, actions in enumerate(actions_of(plan)) if actions]


def test_a_busy_opening_keeps_its_actions_in_a_short_story():
    assert repairs_of(direct([[9, 9, 5, 7], [1], [2, 3], [4]])) == []


def test_every_segment_gets_one_action_before_any_gets_more():
    plan = direct([[9, 1, 3, 5], [2, 8, 4, 1]] * 6)
    assert performed(plan) == list(range(12))


def test_a_long_story_is_performed_evenly_from_start_to_end():
    plan = direct(gestures(24))
    turns = performed(plan)
    assert (turns[0], turns[-1]) == (0, 23)
    assert max(later - earlier for earlier, later in pairwise(turns)) <= 5
    assert plan.seconds > 110


def test_intense_segments_are_the_ones_that_get_time():
    plan = direct(gestures(24), moods=dict.fromkeys([5, 10, 17], SAD), max_seconds=55)
    assert {5, 10, 17} <= set(performed(plan))


def test_no_call_is_spent_on_a_segment_without_time():
    provider, request = story(gestures(24), max_seconds=60)
    plan = checked_plan(provider, request)
    assert len(provider.action_requests) - 1 == len(performed(plan)) < 10  # the ending, twice
    skipped = next(segment for segment in plan.segments if not segment.actions)
    assert (skipped.source, skipped.repairs[0].rule) == ("director", "time")


def test_the_ending_comes_first_when_only_one_action_fits():
    assert actions_of(direct([[1], [3], [2]], max_seconds=8)) == [[], [], [2]]


def test_the_opening_comes_second():
    assert actions_of(direct([[4], [3], [2]], max_seconds=13)) == [[4], [], [2]]


def test_a_happy_and_intense_ending_keeps_the_time_for_its_finale():
    plan = direct([*gestures(11), [6]], moods={11: JOY})
    assert plan.segments[0].actions
    assert plan.segments[-1].actions[-1] == 6


def test_time_is_not_held_for_a_finale_that_the_ending_does_not_want():
    assert repairs_of(direct(gestures(10), moods={9: JOY})) == []


def test_the_ending_is_asked_early_only_when_a_finale_would_cost_something():
    for count, extra_calls in ((3, 0), (10, 1)):
        provider, request = story(gestures(count), moods={count - 1: JOY})
        checked_plan(provider, request)
        assert len(provider.action_requests) == count + extra_calls


def test_the_opening_does_not_economise_for_a_finale():
    assert repairs_of(direct([[9, 1, 3], *gestures(5)], moods={5: JOY})) == []


def test_a_finale_that_cannot_fit_takes_no_time_from_the_others():
    plan = direct([*gestures(4), [1, 6]], moods={4: JOY}, max_seconds=60)
    assert actions_of(plan) == [*gestures(4), [1]]


@pytest.mark.parametrize(("seconds", "segments"), [(5, 2), (60, 6), (None, 12), (600, 24)])
def test_the_model_is_asked_for_as_many_segments_as_time_allows(seconds, segments):
    provider, request = story(gestures(3), max_seconds=seconds)
    checked_plan(provider, request)
    assert provider.segment_requests[0].max_segments == segments
