import time
from dataclasses import replace

import gevent
import pytest

from providers.base import Answer, Gesture, ProviderError
from services.choreography.planner import StoryPlanner
from tests.choreography.stories import JOY, actions_of, checked_plan, repairs_of, story
from tests.support.scripted import ScriptedProvider

SMOOTH = [[1], [2], [3], [4], [5], [8], [1], [2]]


def waiting():
    return time.monotonic() + 600


def named(action):
    return [Gesture(action, (0, 4), "named")]


def plan_at_once(provider, request):
    return checked_plan(provider, request, parallel=True, deadline=waiting())


def model_with_broken_seams(revise):
    """Walks forward and back by turns in its drafts. A call lasts until all greenlets wait."""
    drafted = set()

    def propose(request):
        if request.text in drafted:
            return revise(request)
        drafted.add(request.text)
        return named([9, 10, 1, 9, 10, 3, 9, 10][int(request.text[-2])])

    return ScriptedProvider(actions=propose, pause=gevent.idle), story(SMOOTH)[1]


def test_drafts_that_fit_together_take_two_rounds():
    provider, request = story(SMOOTH, pause=gevent.idle)
    assert actions_of(plan_at_once(provider, request)) == SMOOTH
    assert (provider.rounds, len(provider.action_requests)) == (2, 8)


class CastingProvider(ScriptedProvider):
    def assign_characters(self, request):
        return Answer(self._answer(("Crow", "Fox"), request), self.name)


@pytest.mark.parametrize(("parallel", "rounds"), [(True, 2), (False, 4)])
def test_asking_who_does_what_adds_a_round_only_to_the_chain(parallel, rounds):
    provider = CastingProvider(pause=gevent.idle)
    request = replace(story(SMOOTH)[1], text="The fox waved. The crow bowed.")
    plan = StoryPlanner(provider, parallel=parallel).preview(request, deadline=waiting())
    assert (provider.rounds, plan.characters_source) == (rounds, "scripted")


def test_broken_seams_are_asked_again_in_one_more_round():
    provider, request = model_with_broken_seams(lambda request: named(8))
    plan = plan_at_once(provider, request)
    assert actions_of(plan) == [[9], [8], [1], [9], [8], [3], [9], [8]]
    assert [one.last_action for one in provider.action_requests[8:]] == [9, 9, 9]
    assert (provider.rounds, repairs_of(plan)) == (3, [])


def test_a_seam_that_stays_broken_is_bridged():
    provider, request = model_with_broken_seams(lambda request: named(10))
    assert actions_of(plan_at_once(provider, request))[:2] == [[9], [2, 10]]
    assert provider.rounds == 3


def test_a_failed_revision_leaves_the_models_draft():
    provider, request = model_with_broken_seams(lambda _: ProviderError("down", permanent=False))
    plan = plan_at_once(provider, request)
    assert (actions_of(plan)[1], plan.degraded) == ([2, 10], False)


def test_an_ending_without_its_expected_finale_costs_no_fourth_round():
    provider, request = story(SMOOTH, moods={7: JOY}, pause=gevent.idle)
    assert actions_of(plan_at_once(provider, request)) == SMOOTH
    assert provider.rounds <= 3


def test_a_story_that_is_short_of_time_costs_no_fourth_round():
    provider, request = story(SMOOTH * 3, pause=gevent.idle)
    plan = plan_at_once(provider, request)
    assert provider.rounds <= 3
    assert plan.segments[-1].actions


def test_a_streamed_story_is_chained_even_so():
    provider, request = story(SMOOTH, pause=gevent.idle)
    checked_plan(provider, request, parallel=True)
    assert provider.rounds == 9


def test_closing_the_generator_ends_the_calls_under_way():
    def pause():
        gevent.sleep(3600 if len(provider.action_requests) > 1 else 0)

    provider, request = story(SMOOTH, pause=pause)
    releases = StoryPlanner(provider, parallel=True).releases(request, deadline=waiting())
    assert [step.action for step in next(releases).directed.steps] == [1]
    assert provider.calls_under_way == 7
    releases.close()
    assert provider.calls_under_way == 0
