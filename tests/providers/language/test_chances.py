import pytest

from benchmarks.gestures import written_stories
from benchmarks.train_chances import examples_in, train
from providers.language.chances import chances_of
from providers.language.reading import read
from providers.language.signs import signs_of
from tests.providers.language.planning import cards, performed

LONG_OPENING = "Mina waved. " + "The road was dry all the way from the hills to the sea. " * 8


def chances_in(sentence):
    reading, by_id = read(sentence, cards()), {card.id: card for card in cards()}
    cue = reading.cues[0]
    return chances_of(signs_of(cue, by_id[cue.actions[0]], reading.cues, reading))


@pytest.mark.parametrize(
    ("event", "detail"),
    [
        ("He ran to the gate.", "When he came to the gate, the sun was low."),
        ("A tramp slept.", "By the mill was a heap of straw on which a tramp slept."),
        ("The king sat down.", "Mushrooms grew in the place where the king sat in his youth."),
        ("他跑到门口。", "他每天走到门口的时候，天还没有亮。"),
    ],
)
def test_an_event_is_worth_more_than_the_same_one_as_a_detail(event, detail):
    assert chances_in(event).fits > chances_in(detail).fits
    assert chances_in(event).serves > chances_in(detail).serves


def test_a_doubtful_cue_is_left_out_of_a_long_story_but_not_of_a_short_one():
    aside = "Nobody in that valley knew the name of the tall stranger who had quarrelled there."
    assert performed(f"Mina waved. {aside}") == ["wave", "direct_traffic"]
    assert performed(LONG_OPENING + aside) == ["wave"]


@pytest.mark.parametrize("profile", ["duos", "bittle"])
def test_a_long_story_keeps_both_plain_events_of_a_sentence(profile):
    sentence = "She bowed and danced."
    assert performed(LONG_OPENING + sentence, profile)[1:] == performed(sentence, profile)


def test_the_shipped_chances_were_trained_on_the_signs_of_today():
    stories = list(written_stories())[::10]
    examples = [one for story in stories for one in examples_in(story, "bittle")]
    strong = [sign for sign, (fits, _) in train(examples).items() if abs(fits) > 0.4]
    known = [sign for sign in strong if chances_of([sign]) != chances_of([])]
    assert len(known) > 0.9 * len(strong) > 0
