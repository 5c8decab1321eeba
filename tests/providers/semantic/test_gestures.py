"""How the model's opinion is weighed with the lexicon's. The opinions here are given."""

import pytest

from providers.semantic.clauses import clauses_by_sentence
from providers.semantic.gestures import Fit, JudgedSentence, choose_gestures
from tests.providers.requests_for import actions


def chosen(text, chances, **changes):
    """Each gesture's name and words. Every sentence gets these chances, at its last clause."""
    request = actions(text, **changes)
    sentences = [
        JudgedSentence(
            (clauses[0][0], clauses[-1][1]),
            {one: Fit(chances.get(one.name, 0.2), 0, clauses[-1]) for one in request.choices},
        )
        for clauses in clauses_by_sentence(text)
    ]
    names = {card.id: card.name for card in request.choices}
    gestures, _ = choose_gestures(request, sentences)
    return [(names[one.action], text[slice(*one.span)]) for one in gestures]


def test_a_clear_gesture_is_added_at_its_clause_only_where_the_lexicon_is_silent():
    assert chosen("At noon, he zorbled. She waved.", {"forward": 0.9}) == [
        ("forward", "he zorbled"),
        ("wave", "waved"),
    ]


def test_an_even_chance_leaves_the_robot_still():
    assert chosen("He zorbled.", {"squat": 0.5}) == []


@pytest.mark.parametrize("text", ["He did not dance.", "他没有跳舞。"])
@pytest.mark.parametrize("several", [True, False])
def test_what_the_text_denies_is_never_added(text, several):
    gestures = chosen(text, {"dance": 0.99}, is_last=True, several_segments=several)
    assert "dance" not in dict(gestures)


def test_a_finale_is_added_only_in_the_last_segment():
    assert chosen("He zorbled.", {"dance": 0.9}) == []
    assert chosen("He zorbled.", {"dance": 0.9}, is_last=True) == [("dance", "He zorbled")]


def test_an_unlikely_gesture_is_dropped_unless_the_text_names_it():
    text = "She greeted him. He waved."
    assert len(chosen(text, {})) == 2
    assert chosen(text, {"wave": 0.001}) == [("wave", "waved")]
