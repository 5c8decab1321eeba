from providers.base import Gesture, ProposedSegment
from services.model import Limits
from services.profiles.request import PlanRequest
from tests.choreography.stories import DUOS, actions_of, checked_plan
from tests.support.scripted import ScriptedProvider

WAVE, SHAKE, SQUAT, FORWARD, BACKWARD = 1, 2, 8, 9, 10


def gesture(action, weight, reason="implied", spare=None):
    spares = (Gesture(spare, (5, 7), "implied", weight),) if spare else ()
    return Gesture(action, (0, 4), reason, weight, spares)


def performed(*gestures, narrate=False, **limits):
    """One sentence and one segment for each gesture, all known ahead as `mock`'s are."""
    sentences = [f"This is part {number}!" for number in range(len(gestures))]
    provider = ScriptedProvider(
        spans=[ProposedSegment(number + 1, "calm", 1) for number in range(len(gestures))],
        actions={text: [one] if one else [] for text, one in zip(sentences, gestures, strict=True)},
    )
    provider.name = "mock"
    request = PlanRequest(" ".join(sentences), DUOS, Limits(**limits), narrate=narrate)
    return actions_of(checked_plan(provider, request))


def test_the_least_of_three_in_a_row_gives_way():
    waves = [gesture(WAVE, weight) for weight in (0.9, 0.2, 0.9)]
    assert performed(*waves, gesture(SQUAT, 0.9)) == [[WAVE], [], [WAVE], [SQUAT]]


def test_a_spare_parts_forbidden_neighbours_without_a_bridge():
    fright = gesture(BACKWARD, 0.8, spare=SQUAT)
    assert performed(gesture(FORWARD, 0.7, "named"), fright) == [[FORWARD], [SQUAT]]


def test_a_disabled_spare_is_not_performed():
    story = gesture(FORWARD, 0.7, "named"), gesture(BACKWARD, 0.8, spare=SQUAT), gesture(WAVE, 0.9)
    assert performed(*story, disabled_actions=(SQUAT,)) == [[FORWARD], [], [WAVE]]


def test_a_minor_walk_is_left_out_rather_than_bridged():
    story = gesture(FORWARD, 0.4, "named"), gesture(BACKWARD, 0.9, "named")
    assert performed(*story) == [[], [BACKWARD]]


def test_the_stage_goes_to_the_surest_walk():
    walks = gesture(FORWARD, 0.3), gesture(FORWARD, 0.7)
    plan = performed(gesture(WAVE, 0.9), *walks, gesture(SHAKE, 0.9), stage=1)
    assert plan == [[WAVE], [], [FORWARD], [SHAKE]]


def test_a_slight_gesture_does_not_keep_the_body_from_a_sure_one():
    quiet = [None] * 8
    story = gesture(SQUAT, 0.9), *quiet, gesture(WAVE, 0.2), gesture(SHAKE, 0.9), *quiet
    plan = performed(*story, gesture(SQUAT, 0.9), narrate=True)
    assert [one for segment in plan for one in segment] == [SQUAT, SHAKE, SQUAT]
