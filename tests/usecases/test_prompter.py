"""The timing of cues, on a clock that the tests turn."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.delivery.show_members import Report
from services.delivery.show_score import Beat
from services.delivery.shows import Place
from services.usecases.shows.prompter import Prompter

IDLE = Report("running")


def cued(prompter, now, **reports):
    return [cue.index for cue in prompter.advance({"a": IDLE, "b": IDLE} | reports, now)]


def start(*score):
    return Prompter(score, Place(0, {}), 0)


def test_no_amount_of_time_stands_in_for_a_report():
    prompter = start(Beat("move", 0, 2, "a", 1, 1), Beat("move", 2, 4, "b", 1, 1))
    assert cued(prompter, 0) == [0]
    assert (cued(prompter, 9999), prompter.next_at) == ([], math.inf)
    assert cued(prompter, 9999, a=IDLE._replace(done=1)) == [1]


def test_rests_that_take_no_time_are_cued_together():
    assert cued(start(Beat("move", 0, 0, "a", 1, 1), Beat("move", 0, 0, "b", 1, 1)), 0) == [0, 1]


def test_a_gesture_keeps_its_place_in_a_line_that_began_late():
    prompter = start(Beat("say", 0, 4, "a", 1, 0), Beat("move", 1, 2, "b", 1, 1))
    speaking = IDLE._replace(line=1)
    assert cued(prompter, 0) == cued(prompter, 5) == []
    assert cued(prompter, 7, a=speaking) == [0]
    assert prompter.next_at == 8
    assert cued(prompter, 8, a=speaking) == [1]


@pytest.mark.parametrize(("now", "over", "next_cues"), [(3, 0, []), (1, 1, [1]), (7, 0, [1])])
def test_a_robots_line_ends_with_its_report_or_long_after_its_time(now, over, next_cues):
    prompter = start(Beat("say", 0, 2, "a", 1, 0), Beat("say", 2, 3))
    cued(prompter, 0)
    cued(prompter, 0, a=IDLE._replace(line=1))
    assert cued(prompter, now, a=IDLE._replace(line=1, line_over=over)) == next_cues


@pytest.mark.parametrize(("classic", "first"), [(True, [0, 1]), (False, [0])])
def test_only_classic_firmware_gets_moves_in_a_row_together(classic, first):
    moves = [Beat("move", 0, 1, "a", 1, 1), Beat("move", 1, 2, "a", 2, 2)]
    prompter = start(*moves, Beat("move", 2, 3, "b", 1, 1), Beat("move", 3, 4, "a", 3, 3))
    assert cued(prompter, 0, a=IDLE._replace(classic=classic)) == first


@given(st.lists(st.tuples(st.sampled_from("ab-"), st.integers(0, 3), st.integers(1, 4))), st.data())
def test_whatever_the_speeds_and_leaders_each_step_has_one_cue_after_those_before_it(rows, data):
    score, at, counts = [], 0, {"a": 0, "b": 0}
    for who, gap, seconds in rows:
        at += gap
        if who in counts:
            counts[who] += 1
            score.append(Beat("move", at, at + seconds, who, counts[who], counts[who]))
        else:
            score.append(Beat("say", at, at + seconds))
    prompter, now, ends = start(*score), 0, []

    while len(ends) < len(score):
        assert now < 30 * len(score)
        if data.draw(st.booleans()):  # Another leader takes over.
            prompter = Prompter(score, prompter.place(now), now)
        over = [beat.robot for beat, end in zip(score, ends, strict=False) if end <= now]
        for index in cued(prompter, now, **{r: IDLE._replace(done=over.count(r)) for r in "ab"}):
            beat = score[index]
            assert index == len(ends)
            for earlier, end in zip(score, ends, strict=False):
                assert end <= now or (earlier.ends > beat.at and earlier.robot != beat.robot)
            ends.append(now + (data.draw(st.integers(1, 9)) if beat.robot else beat.ends - beat.at))
        now += 1
