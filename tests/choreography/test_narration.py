"""The timing of words and gestures. `timing_faults` shares no code with the director."""

import math
import time
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providers.base import Gesture
from providers.mock import MockProvider
from providers.voices.base import Recording, Timing, estimate
from services.choreography.planner import StoryPlanner, assemble
from services.documents.script import read_script
from services.model import Limits, Plan, Refusal
from services.profiles import load_catalog
from services.profiles.request import PlanRequest
from services.usecases.text_planner import TextPlanner
from tests.choreography import strategies as any_
from tests.choreography.stories import DUOS, direct
from tests.support.rules import broken_rules
from tests.support.scripted import ScriptedProvider

CATALOG = load_catalog()
BIRD = (
    "A little bird hid in the nest. Her mother called her. She walked to the edge and stepped back "
    "in fright. At last she spread her wings and flew over the forest!"
)


class Voice:
    """Speaks `pace` times as slowly as the estimate, and fails from its call number `breaks`."""

    def __init__(self, pace=1.0, breaks=math.inf):
        self.pace, self.breaks, self.said = pace, breaks, []

    def timing(self, text):
        usual = estimate(text)
        return Timing(usual.seconds * self.pace, tuple(one * self.pace for one in usual.starts))

    def record(self, text, *, deadline, story_id, voice=0):
        self.said.append(text)
        if len(self.said) >= self.breaks:
            return Recording(estimate(text), estimated=True, failure="the voice broke")
        return Recording(self.timing(text), f"/v1/audio/{len(self.said)}.wav")


def narrated(text, profile=DUOS, provider=None, voice=None, deadline=math.inf, **limits):
    request = PlanRequest(text, profile, Limits(**limits), narrate=True)
    return StoryPlanner(provider or MockProvider(), recorder=voice).plan(request, deadline=deadline)


def of_kind(plan, kind):
    return [step for step in plan.performance.steps if step.kind == kind]


def letters(text):
    return "".join(filter(str.isalnum, text))


def timing_faults(plan, text, timing=estimate):
    steps, says, moves = plan.performance.steps, of_kind(plan, "say"), of_kind(plan, "move")
    faults = set()
    spoken = "".join(one for one in read_script(text).text if estimate(one).seconds)
    if letters("".join(o for say in says for o in say.text if estimate(o).seconds)) != letters(
        spoken
    ):
        faults.add("not every word is said once, in order")
    for track in (says, moves):
        if any(one.at + one.seconds > later.at + 1e-4 for one, later in pairwise(track)):
            faults.add("two steps of the voice, or of the body, overlap")
    busy_until = 0
    for step in steps:
        if step.at > busy_until + 1:
            faults.add("silent and still")
        busy_until = max(busy_until, step.at + step.seconds)
    if [step.at for step in steps] != sorted(step.at for step in steps):
        faults.add("out of order")
    if abs(plan.seconds - busy_until) > 1e-4:
        faults.add("wrong total")
    return faults | _faults_of_placing(plan, text, timing)


def _faults_of_placing(plan, text, timing):
    says, moves, faults = of_kind(plan, "say"), of_kind(plan, "move"), set()
    for say in says:
        if text[slice(*say.span)] != say.text:
            continue  # it had markup, so the offsets of its words are not known here
        inside = [m for m in moves if m.span and say.span[0] <= m.span[0] < say.span[1]]
        for move in inside:
            if abs(move.at - say.at - timing(say.text).starts[move.span[0] - say.span[0]]) > 0.5:
                faults.add("a gesture is away from its words")
    for say, later in pairwise(says):
        waited_for = [m for m in moves if m.span and say.span[1] <= m.span[0] < later.span[1]]
        is_stated = any(move.reason in ("named", "direction") for move in waited_for)
        if later.at > say.at + say.seconds + 0.5 and not (is_stated or of_kind(plan, "wait")):
            faults.add("the voice waits for a gesture that the text does not name")
    return faults


def scattered(choices):
    """A provider whose gestures fall anywhere in a segment."""

    def propose(request):
        size = len(request.text)
        return [Gesture(one, (at % size, at % size + 1), reason) for one, at, reason in choices]

    return ScriptedProvider(actions=propose)


gestures = st.lists(
    st.tuples(
        st.integers(1, 10), st.integers(0, 99), st.sampled_from(["named", "implied", "emotion"])
    ),
    max_size=5,
)
profiles = any_.profiles | st.just(CATALOG.get("bittle"))


@settings(max_examples=400)
@given(any_.texts, profiles, any_.limits, st.none() | gestures, st.sampled_from([None, 0.8, 1.2]))
def test_the_timing_rules_hold_for_any_text_and_profile(text, profile, limits, choices, pace):
    voice = pace and Voice(pace)
    provider = None if choices is None else scattered(choices)
    try:
        plan = narrated(text, profile, provider, voice, **dict(limits))
    except Refusal as refusal:
        assert "Telling the story takes" in str(refusal)
        assert (
            narrated(text, profile, ScriptedProvider(actions=[]), voice).seconds
            > limits.max_seconds
        )
        return
    if of_kind(plan, "say"):
        assert timing_faults(plan, text, voice.timing if voice else estimate) == set()
        if not read_script(text).directions:
            assert broken_rules(plan, profile, limits, text) == set()


def test_the_checker_sees_a_late_gesture_a_lost_word_and_a_hole():
    plan = narrated("Tom waved. It was noon.")
    of_kind(plan, "move")[0].at += 0.6
    assert "a gesture is away from its words" in timing_faults(plan, "Tom waved. It was noon.")
    assert "not every word is said once, in order" in timing_faults(
        plan, "Tom waved. It was noon. So"
    )
    plan.performance.steps[-1].at += 5
    assert "silent and still" in timing_faults(plan, "Tom waved. It was noon.")


def test_the_voice_waits_for_each_gesture_that_the_text_names():
    text = "小熊摇头，向老师鞠躬，又挥手。"
    plan = narrated(text)
    assert (plan.action_sequence, plan.format_version) == ([2, 3, 1, 0], 2)
    assert [say.text for say in of_kind(plan, "say")] == ["小熊摇头，", "向老师鞠躬，", "又挥手。"]
    assert timing_faults(plan, text) == set()


def test_a_clause_with_two_named_gestures_is_said_in_two_parts():
    plan = narrated("Tom waved and squatted.")
    assert [say.text for say in of_kind(plan, "say")] == ["Tom waved", "and squatted."]
    assert plan.action_sequence == [1, 8, 0]


def test_an_implied_gesture_goes_only_where_the_body_is_free():
    plan = direct(
        [[1], [3], [], [], [], [], [], [8], [], [], [], [], [], [2]], reason="implied", narrate=True
    )
    assert plan.action_sequence == [1, 8, 2, 0]


def test_words_are_a_lead_in_but_the_body_still_gets_its_bridge():
    assert direct([[2], [7]], narrate=True).action_sequence == [2, 7, 0]
    assert direct([[9], [10]], narrate=True).action_sequence == [9, 2, 10, 0]


@pytest.mark.parametrize("narrate", [False, True])
def test_the_bird_flies_within_thirty_seconds(narrate):
    request = PlanRequest(BIRD, DUOS, Limits(max_seconds=30), narrate=narrate)
    plan = StoryPlanner(MockProvider()).plan(request)
    assert plan.action_sequence[-2:] == [7, 0]
    assert plan.seconds <= 30


@pytest.mark.parametrize("narrate", [False, True])
def test_where_the_closing_dance_cannot_fit_the_flight_before_it_ends_the_story(narrate):
    text = "小鸟躲在窝里。它走到树枝尽头。终于，它飞过了森林！傍晚，鸟儿们跳起舞来。"
    request = PlanRequest(text, DUOS, Limits(max_seconds=30), narrate=narrate)
    assert StoryPlanner(MockProvider()).plan(request).action_sequence[-2:] == [7, 0]


def test_a_limit_drops_gestures_and_then_is_refused_with_the_time_needed():
    words = sum(say.seconds for say in of_kind(narrated(BIRD, max_seconds=12), "say"))
    assert timing_faults(narrated(BIRD, max_seconds=math.ceil(words)), BIRD) == set()
    with pytest.raises(Refusal, match=f"takes {math.ceil(words)} s") as caught:
        narrated(BIRD, max_seconds=words - 0.1)
    assert caught.value.code == "limit_exceeded"


def test_when_the_voice_fails_the_story_goes_on_and_says_so():
    plan = narrated(BIRD, voice=Voice(breaks=3))
    says = of_kind(plan, "say")
    assert (plan.degraded_cause, bool(says[0].audio), says[-1].audio) == (
        "the voice broke",
        True,
        None,
    )
    assert timing_faults(plan, BIRD) == set()


def test_a_queued_story_is_released_as_its_words_are_recorded():
    voice = Voice()
    text = "Once upon a time there was a very old and very tired king who lived by the sea. " * 3
    request = PlanRequest(text, DUOS, narrate=True)
    first = next(StoryPlanner(MockProvider(), recorder=voice).releases(request))
    assert [first.directed.steps[0].text] == voice.said
    assert first.directed.steps[0].seconds < 2.5


def test_a_caller_who_waits_gets_whole_clauses():
    text = "Once upon a time there was a very old and very tired king."
    plan = narrated(text, voice=Voice(), deadline=time.monotonic() + 60)
    assert [say.text for say in of_kind(plan, "say")] == [text]


def test_a_successor_goes_on_from_any_release_and_says_no_word_twice():
    text, voice = (
        BIRD + "\n\n(wave twice)\n\nThe wind was warm, and the trees were far below.",
        Voice(),
    )
    request = PlanRequest(text, DUOS, narrate=True)
    releases = list(StoryPlanner(MockProvider(), recorder=voice).releases(request))
    for done, release in enumerate(releases, 1):
        so_far = assemble(request, releases[:done], provider="mock", complete=False)
        stored = Plan.model_validate_json(so_far.model_dump_json())
        successor = StoryPlanner(MockProvider(), recorder=voice)
        rest = successor.releases(request, checkpoint=release.checkpoint)
        plan = assemble(request, rest, provider="mock", earlier=stored)
        assert timing_faults(plan, text) == set()
        assert [move.reason for move in of_kind(plan, "move")].count("direction") == 2


def sent_back(document, profile=DUOS, **limits):
    planner = TextPlanner(MockProvider(), parallel=False, timeout=25, routine_max_seconds=600)
    return planner.rebuild(
        Plan.model_validate(document, strict=True), profile, Limits(**limits), CATALOG
    )


@pytest.mark.parametrize("narrate", [False, True])
@pytest.mark.parametrize("profile", ["duos", "bittle"])
@pytest.mark.parametrize(
    "text",
    [
        BIRD,
        "甲：你好！（挥手，停顿三秒，挥手）\n（停顿两秒）\n乙：再见。",
        "# Title\n\nTom **walked** in.",
    ],
)
def test_a_plan_that_comes_back_unchanged_is_performed_as_it_was_previewed(text, profile, narrate):
    request = PlanRequest(text, CATALOG.get(profile), Limits(return_to_start=True), narrate=narrate)
    plan = StoryPlanner(MockProvider()).plan(request)
    again = sent_back(plan.model_dump(mode="json"), request.profile)
    assert again.segments == plan.segments
    for one, other in zip(again.performance.steps, plan.performance.steps, strict=True):
        assert one.at == pytest.approx(other.at, abs=0.3)
        assert one.model_dump(exclude={"at"}) == other.model_dump(exclude={"at"})


def test_an_edited_plan_keeps_its_words_and_every_move():
    document = narrated(BIRD).model_dump(mode="json")
    document["segments"][0]["actions"][:0] = [5, 2]
    document["action_sequence"][:0] = [5, 2]
    plan = sent_back(document)
    assert plan.action_sequence == document["action_sequence"]
    assert timing_faults(plan, BIRD) <= {
        "the voice waits for a gesture that the text does not name"
    }
    with pytest.raises(Refusal, match="max_seconds"):
        sent_back(document, max_seconds=plan.seconds - 1)


def test_a_clients_times_and_sounds_are_never_trusted():
    plan = narrated(BIRD)
    document = plan.model_dump(mode="json")
    for step in document["performance"]["steps"]:
        step.update(at=0, seconds=0.01, audio="http://elsewhere.example/a.wav", send="ERASE")
    assert sent_back(document) == plan


@pytest.mark.parametrize("performance", [None, {"steps": [{"kind": "say", "text": "hi"}]}])
def test_a_narrated_plan_that_lost_its_words_is_refused(performance):
    with pytest.raises(Refusal, match="Plan its text again"):
        sent_back(narrated(BIRD).model_dump(mode="json") | {"performance": performance})
