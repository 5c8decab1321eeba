import pytest
from hypothesis import given
from hypothesis import strategies as st

from providers.base import ActionRequest, CommandRequest, SegmentRequest
from providers.language.lexicon import entries
from providers.mock import MockProvider
from tests.providers.language.planning import cards, plan
from tests.providers.requests_for import clause_texts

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
    answer = MockProvider().choose_actions(ActionRequest(**request | changes))
    return tuple(gesture.action for gesture in answer.value)


def test_a_story_is_cut_where_time_and_feeling_change():
    segments = plan("".join(SCENES)).segments
    starts = {segment.text[:2]: segment.emotion for segment in segments}
    assert [starts.get(scene[:2]) for scene in SCENES] == ["happy", "scared", "sad", "grateful"]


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


def cuts(text, most=24):
    clauses = clause_texts(text)
    request = SegmentRequest(clauses=tuple(clauses), max_segments=most)
    return [clauses[one.last_clause - 1] for one in MockProvider().segment(request).value]


@pytest.mark.parametrize("most", [2, 5, 24])
def test_segments_end_at_sentence_ends(most):
    ends = cuts("".join(SCENES) * 3, most)
    assert len(ends) > 1
    assert all(clause.endswith("。") for clause in ends)


def test_a_picture_book_is_cut_after_every_sentence():
    assert (
        len(cuts("This is a cat. This is a dog. Here is a hen. Here is a cow. Look, a pig.")) == 5
    )


def test_a_speech_stays_in_one_segment():
    ends = cuts("Tom came in. Ann said, “It is late. We ran home. We hid.” Tom sat. The end came.")
    assert not {"Ann said, “It is late.", "We ran home."} & set(ends)
    assert "We hid.”" in ends


def test_a_long_text_without_full_stops_is_cut_between_clauses():
    assert len(cuts("".join(SCENES).replace("。", "，") * 3)) > 3
