import pytest

from providers.language.reading import read
from tests.providers.language.planning import cards, performed, plan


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


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("They all went into the kitchen.", "going"),
        ("The cat walked to the shed.", "going"),
        ("It came to the pond.", "going"),
        ("The sparrow blinks and flies away.", "going"),
        ("She chose a tree and hid.", "hiding"),
        ("They lit a fire and danced.", "dancing"),
        ("The king called his daughters.", "calling"),
        ("Grandpa lies on the grass.", "lying_down"),
        ("The bell woke the baker.", "waking"),
    ],
)
def test_a_look_alike_does_not_hide_a_plain_event(text, concept):
    assert concepts_of(text, "bittle") == [concept]


@pytest.mark.parametrize(
    ("speech", "concept"),
    [
        ("It's a bargain", "handshake"),
        ("You're a cheat", "quarrel"),
        ("Who's there?", "searching"),
        ("I'm not leaving", "refusal"),
        ("I'm so glad", "cheering"),
    ],
)
def test_a_contraction_says_what_the_full_form_does(speech, concept):
    assert set(concepts_of(f"“{speech}” said Ana.", "bittle")) == {concept}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("a mango", ["kindness"]),
        ("a long hug", ["hugging"]),
        ("a quick nod", ["nodding"]),
        ("a hard kick", ["quarrel"]),
        ("the slip", ["fleeing"]),
        ("a strange look", []),
    ],
)
def test_what_is_given_decides_what_giving_means(given, expected):
    assert concepts_of(f"Ana gave him {given}.", "bittle") == expected


def test_going_on_with_something_is_no_walk():
    assert concepts_of("The tailor went on stitching.") == []
    assert concepts_of("The guests went on dancing.") == ["dancing"]
    assert concepts_of("The tailor went on to the next town.") == ["going"]


def test_not_knowing_what_to_do_leaves_the_next_event_real():
    assert concepts_of("Ana did not know what to do and began to cry.") == ["doubt", "grief"]


def test_a_robot_that_cannot_fly_goes_where_a_bird_flies():
    assert performed("The crow flew down to the well.", "duos") == ["fly"]
    assert performed("The crow flew down to the well.", "bittle") == ["forward"]


OPENING = "Mina waved. The day was hot. The road was dry. "


@pytest.mark.parametrize("marks", ["‘’", "“”", "''"])
def test_a_speech_is_not_cut_in_two_and_read_as_narration(marks):
    speech = "The night is long. My brothers dance in the barn. My aunt weeps. It is cold."
    story = plan(f"{OPENING}Ana said, {marks[0]}{speech}{marks[1]} The moon was up.")
    assert story.action_sequence == [1, 0]
