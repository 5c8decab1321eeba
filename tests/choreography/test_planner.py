import json
import time

import gevent
import pytest

from providers.base import ProposedSegment, ProviderError
from providers.mock import MockProvider
from providers.resilience.chain import Chain
from services.choreography.planner import StoryPlanner, assemble
from services.model import Limits
from services.profiles.request import PlanRequest
from tests.choreography.stories import DUOS, JOY, SAD, actions_of, checked_plan, direct, story
from tests.support.scripted import ScriptedChat, ScriptedProvider

SCHOOL = "小明走进教室，老师表扬了他，他激动地跑去告诉朋友"


def chained(provider):
    return Chain([provider], fallback=MockProvider(), call_timeout=600, concurrency=32)


def sentences(count):
    return PlanRequest("他笑了。" * count, DUOS, Limits(max_seconds=3600))


def test_mock_performs_the_school_story():
    plan = checked_plan(chained(MockProvider()), PlanRequest(SCHOOL, DUOS))
    assert (plan.action_sequence, plan.degraded) == ([9, 3, 9, 1, 0], False)


@pytest.mark.parametrize("text", ["", " \r\n", "\ufeff\u200b"])
def test_no_text_gives_the_rest_alone_without_a_call(text):
    provider = ScriptedProvider()
    plan = checked_plan(provider, PlanRequest(text, DUOS))
    assert (plan.action_sequence, plan.emotion, provider.rounds) == ([0], "calm", 0)


def test_the_first_segment_is_released_after_two_calls():
    provider, request = story([[9, 1, 3, 5]] * 24, moods={23: JOY})
    first = next(StoryPlanner(provider).releases(request))
    assert first.directed.steps
    assert provider.rounds == 2


def test_each_call_knows_what_was_really_planned_before_it():
    provider, request = story([[9, 1], [42, 6, 2], [3]])
    checked_plan(provider, request)
    asked = provider.action_requests
    assert [one.last_action for one in asked] == [None, 1, 2]
    assert [one.is_last for one in asked] == [False, False, True]
    assert all(one.several_segments and one.seconds_left > 0 for one in asked)


def test_the_choices_leave_out_the_rest_and_disabled_actions():
    provider, request = story([[1]], disabled_actions=(6, 7))
    checked_plan(provider, request)
    assert [card.id for card in provider.action_requests[0].choices] == [1, 2, 3, 4, 5, 8, 9, 10]


def test_the_calls_of_one_story_share_an_id_of_their_own():
    provider, request = story([[1], [2]])
    checked_plan(provider, request)
    checked_plan(provider, request)
    first, second = (one.story_id for one in provider.segment_requests)
    assert first != second
    assert [one.story_id for one in provider.action_requests] == [first, first, second, second]


def test_providers_get_the_canonical_text_and_the_plan_keeps_the_typed_marks():
    provider = ScriptedProvider()
    plan = checked_plan(provider, PlanRequest("小明走进教\r\n室,他\u200b笑了.", DUOS))
    assert [one.text for one in provider.action_requests] == ["小明走进教室，", "他笑了。"]
    assert [one.text for one in plan.segments] == ["小明走进教\n室,", "他笑了."]


def test_spans_out_of_order_or_range_are_mended():
    spans = [
        ProposedSegment(99, "sad", 7),
        ProposedSegment(2, "bored", 0),
        ProposedSegment(2, "angry", 2),
        ProposedSegment(0, "happy", 1),
    ]
    plan = checked_plan(ScriptedProvider(spans=spans), sentences(5))
    shape = [(len(one.text) // 4, one.emotion, one.intensity) for one in plan.segments]
    assert shape == [(2, "calm", 1), (3, "sad", 3)]


def test_too_many_spans_are_merged_evenly():
    plan = checked_plan(ScriptedProvider(), sentences(72))
    assert [len(segment.text) for segment in plan.segments] == [12] * 24


def test_a_long_remainder_is_not_lumped_into_the_last_span():
    provider = ScriptedProvider(spans=[ProposedSegment(1, "sad", 2)])
    plan = checked_plan(provider, PlanRequest("他哭了。他回到家。第二天，他去了学校。", DUOS))
    assert plan.segments[0].text == "他哭了。"
    assert len(plan.segments) > 2


@pytest.mark.parametrize("spans", [[], ProviderError("HTTP 500", permanent=False)])
def test_mock_segments_when_the_model_does_not(spans):
    request = PlanRequest("他回到家。第二天，他哭了。", DUOS)
    plan = checked_plan(ScriptedProvider(spans=spans), request)
    by_mock = checked_plan(MockProvider(), request)
    assert len(plan.segments) == 2
    assert [one.text for one in plan.segments] == [one.text for one in by_mock.segments]
    assert "scripted" in plan.degraded_cause


@pytest.mark.parametrize("useless", [[0], [42, "jump"], ProviderError("no", permanent=True)])
def test_a_segment_with_nothing_usable_falls_back_to_mock(useless):
    plan = direct([[1], useless, [2]])
    assert [segment.source for segment in plan.segments] == ["scripted", "mock", "scripted"]
    assert plan.degraded
    assert "scripted" in plan.degraded_cause


def test_a_model_may_ask_for_stillness():
    plan = direct([[1], [], [2]])
    assert (actions_of(plan), plan.degraded) == ([[1], [], [2]], False)


@pytest.mark.parametrize("parallel", [False, True])
def test_a_silent_model_does_not_outlast_the_callers_deadline(parallel):
    model = ScriptedChat([None])
    request, deadline = PlanRequest(SCHOOL, DUOS), time.monotonic() + 0.2
    plan = checked_plan(chained(model), request, parallel=parallel, deadline=deadline)
    assert len(model.prompts) <= 1
    assert {segment.source for segment in plan.segments} == {"mock"}
    assert "PLAN_TIMEOUT_SECONDS" in plan.degraded_cause


def test_a_checkpoint_of_format_1_opens_in_every_later_release():
    provider, request = story([[9], [10]])
    stored = (
        '{"format_version":1,"scenes":[[16,"calm",1],[31,"sad",2]],"degraded_cause":"down",'
        '"progress":{"index":1,"actions":[9],"position":1,"seconds":10.5,"last_turn":0,'
        '"finale":null}}'
    )
    (release,) = StoryPlanner(provider).releases(request, checkpoint=stored)
    assert [segment.text for segment in release.directed.segments] == ["This is part 1!"]
    assert [(step.action, step.at) for step in release.directed.steps] == [(2, 10.5), (10, 17)]
    assert release.degraded_cause == "down"


def test_a_checkpoint_holds_no_text():
    *_, last = StoryPlanner(ScriptedProvider()).releases(sentences(5000))
    assert json.loads(last.checkpoint)["format_version"] == 2
    assert len(last.checkpoint) < 1000


@pytest.mark.parametrize(("count", "breaks"), [(24, False), (1000, True)])
def test_only_a_long_text_lets_other_greenlets_run(count, breaks):
    other = gevent.spawn(lambda: None)
    checked_plan(ScriptedProvider(), sentences(count))
    assert other.dead == breaks
    other.join()


@pytest.mark.parametrize(
    ("moods", "emotion"), [({}, "calm"), ({0: SAD, 2: SAD}, "sad"), ({0: SAD, 1: JOY}, "mixed")]
)
def test_a_storys_emotion_sums_up_its_segments(moods, emotion):
    assert direct([[1], [2], [3]], moods=moods).emotion == emotion


def test_an_incomplete_plan_has_no_final_rest():
    provider, request = story([[9], [1]])
    first = next(StoryPlanner(provider).releases(request))
    assert assemble(request, [first], provider="mock", complete=False).action_sequence == [9]
