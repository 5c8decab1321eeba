import pytest

from providers.language.reading import read
from tests.providers.language.planning import cards, performed


def concepts_of(text, profile="duos"):
    return [cue.concept for cue in read(text, cards(profile)).cues]


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("All the birds danced for joy.", "dancing"),
        ("The miller turned a deaf ear.", "refusal"),
        ("The goat vowed revenge.", "quarrel"),
        ("Her teeth chattered.", "fright"),
        ("The youth went back to the river.", "returning"),
        ("She ran out of the barn.", "going"),
        ("“If you come here, I will eat you,” he said.", "quarrel"),
        ("She could not find it.", "searching"),
        ("He cried joyfully.", "cheering"),
        ("The mule would not budge.", "refusal"),
        ("“Fetch the ladder,” said Ana.", "pointing"),
        ("“Do not open it,” said Ana.", "blocking"),
    ],
)
def test_the_common_phrases_of_stories_are_understood(text, concept):
    assert concepts_of(text) == [concept]


@pytest.mark.parametrize(
    "text",
    [
        "Her heart danced for joy.",
        "The prince never came.",
        "He did not come back.",
        "At last the sun went down.",
        "They stayed till the spring.",
        "She put it back into the box.",
        "There was a fence that ran along the field.",
        "Wherever he sailed it was sunny.",
        "‘A turnip!’ cried the farmer.",
        "“Bread,” he said. The fall did not hurt her.",
    ],
)
def test_words_that_tell_of_no_act_call_for_nothing(text):
    assert concepts_of(text) == []


def test_a_robot_that_cannot_fly_goes_where_a_bird_flies():
    assert performed("The crow flew down to the well.", "duos") == ["fly"]
    assert performed("The crow flew down to the well.", "bittle") == ["forward"]


def test_a_walk_that_sets_the_scene_counts_for_less_than_the_main_one():
    cues = read("When he came to the gate, he ran to his sister.", cards()).cues
    assert cues[0].prominence < cues[1].prominence
