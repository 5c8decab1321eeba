"""What the ear makes of a robot's voice, and of a person's over it."""

import pytest

from tests.support.room import RATE, People, across_the_room, at_level, noise, np, through_a_speaker

ROBOT = ["Stop!", "Maya, wave twice.", "Stop!", "Stop!", "Maya, wave twice."]


@pytest.mark.parametrize("has_person", [False, True])
def test_only_a_person_is_heard_while_the_robot_repeats_itself(has_person):
    from services.listening.ear import Ear
    from services.listening.own_voice import Line

    with People() as people:
        played = [np.pad(people.say(text), (800, 4_000)) for text in ROBOT]
        person = at_level(across_the_room(people.say("停下来！")))
    starts = RATE + np.cumsum([0, *map(len, played)])
    sound = noise(starts[-1] + 2 * RATE, -20)
    for start, one in zip(starts, played, strict=False):
        echo = through_a_speaker(one, 6)
        sound[start : start + len(echo)] += echo
    speaks = starts[1] + RATE // 3
    sound[speaks : speaks + len(person)] += person * has_person

    # With no cues, as when the robot's reports are held up.
    lines = [
        Line(text, len(one) / RATE, sound=one) for text, one in zip(ROBOT, played, strict=True)
    ]
    ear, heard = Ear(), []
    for end in range(RATE // 4, len(sound), RATE // 4):
        ear.add(sound[end - RATE // 4 : end], end / RATE)
        heard += [speech.start for speech in ear.find_speech(lines) if speech.is_final]
    assert heard == [pytest.approx(speaks / RATE, abs=0.4)] * has_person
