import time
from itertools import pairwise

from hypothesis import example, given, settings
from hypothesis import strategies as st

from providers.mock import MockProvider
from providers.resilience.chain import Chain
from services.choreography.planner import StoryPlanner
from services.model import Limits, Segment
from services.profiles.request import PlanRequest
from tests.choreography import strategies as any_
from tests.choreography.stories import (
    CALM,
    DUOS,
    actions_of,
    checked_plan,
    repairs_of,
    story,
    unchecked_plan,
)
from tests.support.rules import broken_rules
from tests.support.scripted import ScriptedChat, ScriptedProvider

scripts = st.lists(any_.proposals, min_size=1, max_size=8)
stories = st.lists(st.tuples(any_.id_proposals, any_.moods), min_size=1, max_size=23)


def provider_for(spans, script):
    """Its answer depends on the request alone, so a resumed story is answered alike."""

    def propose(request):
        return script[(len(request.text) + len(request.earlier_actions)) % len(script)]

    return ScriptedProvider(spans=spans, actions=propose)


def told(parts, profile, limits):
    moods = {index: mood for index, (_, mood) in enumerate(parts)}
    return story([ids for ids, _ in parts], moods=moods, profile=profile, **dict(limits))


def faults_of(parts, request):
    """What the checker says of a plan that performs exactly these parts."""
    texts = [f"{sentence.strip()}!" for sentence in request.text.split("!")[:-1]]
    known = request.profile.by_id
    segments = [
        Segment(text=text, actions=ids, seconds=sum(known[one].seconds for one in ids))
        for text, ids in zip(texts, parts, strict=True)
    ]
    plan = unchecked_plan(request.profile, segments)
    return broken_rules(plan, request.profile, request.limits, request.text)


@settings(max_examples=300)
@given(any_.texts, any_.profiles, any_.limits, st.none() | any_.spans, scripts, st.booleans())
def test_the_rules_hold_for_any_text_and_any_answers(text, profile, limits, spans, script, at_once):
    request = PlanRequest(text, profile, limits)
    deadline = time.monotonic() + 600
    checked_plan(provider_for(spans, script), request, parallel=at_once, deadline=deadline)


@settings(max_examples=150)
@given(any_.texts, any_.profiles, any_.limits, st.lists(any_.replies, min_size=1, max_size=6))
@example("He ran. She waved.", DUOS, Limits(), [None])
def test_the_rules_hold_for_any_raw_reply(text, profile, limits, replies):
    model = ScriptedChat(replies)
    chain = Chain([model], fallback=MockProvider(), call_timeout=0.02, concurrency=4)
    plan = checked_plan(chain, PlanRequest(text, profile, limits))
    if any(segment.source == "mock" for segment in plan.segments):
        assert plan.degraded
        assert plan.degraded_cause


@settings(max_examples=300)
@given(stories, any_.profiles, any_.limits)
def test_a_story_gets_an_action_whenever_one_fits(parts, profile, limits):
    provider, request = told(parts, profile, limits)
    if not any(actions_of(checked_plan(provider, request))):
        for action in profile.actions:
            assert faults_of([*[[]] * (len(parts) - 1), [action.id]], request)


@settings(max_examples=300)
@given(stories, st.integers(1, 10), st.floats(5, 150), st.sampled_from([0, 1, 3]))
def test_the_ending_is_performed_whenever_it_could_be_alone(parts, last, seconds, stage):
    limits = Limits(max_seconds=seconds, stage=stage)
    empty = [([], mood) for _, mood in parts]
    plans = []
    for before in (empty, parts):
        provider, request = told([*before, ([last], CALM)], DUOS, limits)
        provider.name = "mock"  # whose answers cost nothing, and so are all known ahead
        plans.append(checked_plan(provider, request))
    alone, whole = plans
    if alone.action_sequence[-2:] == [last, 0] and alone.performance.steps[-2].reason == "named":
        assert whole.segments[-1].actions[-1:] == [last]


@settings(max_examples=200)
@given(stories, any_.profiles, any_.limits)
def test_a_legal_proposal_passes_unchanged(parts, profile, limits):
    ample = limits.model_copy(update={"max_seconds": 86_400, "return_to_start": False})
    legal = []
    for ids, mood in parts:
        legal = _with_what_is_legal(legal, ids, mood, profile, ample)
    if legal:
        plan = checked_plan(*told(legal, profile, ample))
        assert actions_of(plan) == [ids for ids, _ in legal]
        assert repairs_of(plan) == []


def _with_what_is_legal(parts, ids, mood, profile, limits):
    longer = [*parts, ([], mood)]
    _, request = told(longer, profile, limits)
    for one in filter(profile.by_id.get, ids):
        longer[-1][0].append(one)
        if faults_of([part for part, _ in longer], request):
            longer[-1][0].pop()
    return longer if longer[-1][0] else parts


@settings(max_examples=200)
@given(stories)
def test_a_legal_story_within_two_thirds_of_the_default_time_loses_nothing(parts):
    legal = []
    for ids, mood in parts[:6]:
        legal = _with_what_is_legal(legal, ids, mood, DUOS, Limits(max_seconds=80))
    # The first segment is released before anyone knows whether a finale will follow.
    if legal and sum(DUOS.by_id[one].seconds for one in legal[0][0]) <= 43:
        assert repairs_of(checked_plan(*told(legal, DUOS, Limits()))) == []


@settings(max_examples=60)
@given(any_.texts, any_.profiles, any_.limits, st.none() | any_.spans, scripts)
def test_resuming_from_any_checkpoint_gives_the_same_plan(text, profile, limits, spans, script):
    request = PlanRequest(text, profile, limits)
    releases = list(StoryPlanner(provider_for(spans, script)).releases(request))
    for done, release in enumerate(releases, 1):
        successor = provider_for(spans, script)
        rest = StoryPlanner(successor).releases(request, checkpoint=release.checkpoint)
        assert list(rest) == releases[done:]
        assert successor.segment_requests == []
    assert all(one.checkpoint != other.checkpoint for one, other in pairwise(releases))
