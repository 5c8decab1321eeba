from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from providers.base import ActionRequest, CommandRequest, SegmentRequest
from providers.language.lexicon import entries
from providers.mock import MockProvider
from tests.providers.language.planning import cards, performed, plan

SCENES = (
    "一天早上，小兔子背上篮子去森林里采蘑菇，一路上哼着歌，心里很开心。",
    "突然，一只大灰狼从树后窜了出来，小兔子害怕极了，连忙躲进草丛里。",
    "到了傍晚，她发现篮子不见了，怎么找也找不到，难过得低声哭了起来。",
    "第二天，小熊把篮子送了回来，小兔子非常感激，一遍又一遍地向他道谢。",
)
WORDS = [entry for _, entry, _ in entries()][::7]
TEXTS = st.lists(st.sampled_from([*WORDS, *"，。“”"]) | st.text(max_size=4), max_size=30).map(
    " ".join
)


def propose(text, **changes):
    request = {
        "text": text,
        "emotion": "calm",
        "intensity": 1,
        "choices": cards(),
        "earlier_actions": (),
        "several_segments": True,
        "is_last": False,
        "seconds_left": 100.0,
    }
    return MockProvider().choose_actions(ActionRequest(**request | changes)).value


def test_a_story_is_cut_where_time_and_feeling_change():
    segments = plan("".join(SCENES)).segments
    starts = {segment.text[:2]: segment.emotion for segment in segments}
    assert [starts.get(scene[:2]) for scene in SCENES] == ["happy", "scared", "sad", "grateful"]


@pytest.mark.parametrize("profile", ["duos", "duos-15", "bittle"])
def test_stories_differ_and_no_action_dominates(profile):
    sequences = [tuple(performed("".join(order), profile)) for order in permutations(SCENES)]
    uses = Counter(action for sequence in sequences for action in sequence)
    assert len(set(sequences)) >= 0.9 * len(sequences)
    assert max(uses.values()) <= 0.35 * uses.total()


def test_text_without_cues_still_gets_varied_gestures():
    assert len(set(performed("The table is made of oak and has four legs. " * 30))) >= 4


def test_a_joyful_ending_gets_the_finale():
    ending = "从此以后，小兔子和小熊成了最要好的伙伴，他们在森林里幸福地生活在一起。"
    assert "dance" in performed("".join(SCENES) + ending)[-2:]


def test_a_named_action_comes_first_when_time_is_short():
    assert propose("他拒绝了，很生气，蹲了下来", emotion="angry", seconds_left=8.0) == (8,)


def test_a_robot_that_has_walked_far_heads_back():
    assert propose("他回家了") == (9,)
    assert propose("他回家了", earlier_actions=(9, 1, 9, 2)) == (10,)


def test_actions_with_one_meaning_take_turns():
    assert propose("谢谢你") == (3,)
    assert propose("谢谢你", earlier_actions=(3, 1)) == (4,)


def test_a_high_intensity_action_gets_a_lead_in():
    assert propose("小鸟飞走了")[1:] == (7,)


def test_white_space_and_punctuation_width_change_nothing():
    for scene in SCENES:
        narrow = scene.replace("，", ", ").replace("。", ".")
        assert propose(narrow) == propose("\r\n".join(scene)) == propose(scene)


def test_commands_are_left_to_the_rules():
    assert MockProvider().match_command(CommandRequest(phrase="wave", skills=())).value is None


@given(st.lists(TEXTS, min_size=1, max_size=20), st.integers(1, 24))
def test_segments_cover_any_clauses_within_the_limit(clauses, most):
    request = SegmentRequest(clauses=tuple(clauses), max_segments=most)
    ends = [segment.last_clause for segment in MockProvider().segment(request).value]
    assert ends == sorted(set(ends))
    assert ends[0] >= 1
    assert ends[-1] == len(clauses)
    assert len(ends) <= most


@given(TEXTS, st.lists(st.sampled_from(cards("bittle")), unique=True), st.floats(0, 60))
def test_a_proposal_holds_only_offered_actions(text, choices, seconds):
    proposal = propose(text, choices=tuple(choices), seconds_left=seconds)
    assert set(proposal) <= {card.id for card in choices}
    assert len(proposal) <= 4
