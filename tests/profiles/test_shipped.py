import pytest

from providers.base import EMOTIONS
from services.profiles import load_catalog

CATALOG = load_catalog()
ROBOTS = ["duos", "duos-15", "bittle"]


def test_the_ids_that_deployed_firmware_plays_are_frozen():
    assert [(one.id, one.name, one.seconds) for one in CATALOG.get("duos").actions] == [
        (0, "stand", 0),
        (1, "wave", 8.5),
        (2, "shake_head", 6.5),
        (3, "thank_left", 7.5),
        (4, "thank_right", 6.5),
        (5, "direct_traffic", 12),
        (6, "dance", 68.5),
        (7, "fly", 16.8),
        (8, "squat", 7),
        (9, "forward", 10.5),
        (10, "backward", 9.2),
    ]


def test_newer_firmware_adds_four_actions_to_the_same_figure():
    older, newer = CATALOG.get("duos"), CATALOG.get("duos-15")
    assert newer.actions[:11] == older.actions
    assert [one.seconds for one in newer.actions[11:]] == [7.3, 7.4, 21.4, 36.1]
    assert newer.figure == "duos"


def test_bittles_gaits_are_ended_and_no_line_carries_an_angle():
    for action in CATALOG.get("bittle").actions:
        assert action.send.startswith("k")
        assert action.send.isalpha()
        assert action.finish == ("kbalance" if action.moves else None)


@pytest.mark.parametrize("name", ROBOTS)
def test_every_feeling_has_a_gesture(name):
    assert {one for action in CATALOG.get(name).actions for one in action.emotions} == {*EMOTIONS}


@pytest.mark.parametrize("name", ROBOTS)
def test_every_action_has_examples_in_both_languages(name):
    profile = CATALOG.get(name)
    for action in profile.actions:
        if action is not profile.rest:
            assert {example.isascii() for example in action.examples} == {True, False}
