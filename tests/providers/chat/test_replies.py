from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from providers.base import Match, ProposedSegment
from providers.chat.replies import read_actions, read_match, read_segments, read_skill
from tests.providers.requests_for import SKILLS, cards

WAVE, LIGHT, VOLUME, OUTPUT, COLOUR = SKILLS


@pytest.mark.parametrize(
    "reply",
    [
        '{"actions":[9,1]}',
        '```json\n{"actions": [9, 1]}\n```',
        'Here are the actions: {"actions": [9, 1]} Enjoy!',
        'As in rule [2], I choose {"actions": [9, 1]}',
        '<think>Perhaps {"actions":[6]}?</think>{"actions":[9,1]}',
        'perhaps [6]</think>\n{"actions":[9,1]}',
        "{actions: [9, 1,],}",
        "{'actions': ['9', '1']}",
        "{“actions”：[“前进”，“挥手”]}",
        '{"actions":["9 forward","Wave"]}',
        '{"actions":[{"id":9},{"name":"wave"}]}',
        '"{\\"actions\\":[9,1]}"',
        '\ufeff{"actions":[9,1]}',
        "[9, 1]",
    ],
)
def test_actions_are_read_in_any_honest_form(reply):
    assert read_actions(reply, cards()) == (9, 1)


def test_unknown_actions_are_left_for_the_director_to_report():
    assert read_actions('{"actions":[99,1,true,"moonwalk"]}', cards()) == (99, 1, True, "moonwalk")


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Sorry, I cannot help with story 1.",
        '{"actions":[]}',
        '{"actions":[0]}',
        '{"actions":[99,true,1.5,null,NaN]}',
        '{"actions":[3,1',
        '<think>Perhaps {"actions":[6]}',
        '{"actions":[6]} No, rather {"actions":[1]}',
        '{"actions":[' + "1," * 5000 + "1]}",
        "[" * 1500 + "]" * 1500,
    ],
    ids=lambda reply: reply[:30],
)
def test_a_reply_with_no_trustworthy_action_is_refused(reply):
    with pytest.raises(ValueError, match=r"^it "):
        read_actions(reply, cards())


@pytest.mark.parametrize(
    "reply",
    [
        '{"segments":["2 sad1","4 happy3"]}',
        '{"segments":["4 happy3","2 sad1","2 calm2","0 angry1","oops"]}',
        '{"segments":["1-2: Sad (1)","3-4: Happy (3)"]}',
        '{"segments":["2 难过1"，"4 开心3"]}',
        '{"segments":["2 sad","40 happy9"]}',
        '{"segments":["2 sad1","3 happy3"]}',
        '{"segments":[[2,"sad",1],[4,"happy",3]]}',
        '{"segments":["2 sad1, 4 happy3"]}',
        '{"segments":"2 sad1; 4 happy3"}',
        '{"2":"sad1","4":["happy",3]}',
        '[{"emotion":"sad","intensity":1,"end":2},{"last_line":4,"emotion":"happy","intensity":3}]',
    ],
)
def test_segments_are_read_in_any_honest_form_and_reach_the_end(reply):
    assert read_segments(reply, [11, 12, 15, 20]) == (
        ProposedSegment(12, "sad", 1),
        ProposedSegment(20, "happy", 3),
    )


def test_an_unknown_emotion_is_calm():
    assert read_segments('{"segments":["1 wistful2"]}', [1]) == (ProposedSegment(1, "calm", 2),)


@pytest.mark.parametrize("reply", ['{"segments":[]}', '{"segments":["He came home."]}', "{}"])
def test_a_reply_with_no_segment_is_refused(reply):
    with pytest.raises(ValueError, match="no segment"):
        read_segments(reply, [1, 2])


@pytest.mark.parametrize(
    ("reply", "skill"),
    [
        ('{"skill":2}', LIGHT),
        ('{"skill":"2"}', LIGHT),
        ('{"skill":"灯"}', LIGHT),
        ('{"skill":"none"}', None),
        ('{"skill":null}', None),
        ("None", None),
    ],
)
def test_a_skill_is_one_of_the_list_or_none(reply, skill):
    assert read_skill(reply, SKILLS) == skill


@pytest.mark.parametrize("value", ["0", "6", "-1", "true", '"fly"', "[1,2]"])
def test_an_invented_skill_is_refused(value):
    with pytest.raises(ValueError, match="none of the robot's skills"):
        read_skill(f'{{"skill":{value}}}', SKILLS)


def fill(skill, value):
    return read_match(f'{{"arguments":{{"{skill.slots[0].name}":{value},"extra":1}}}}', skill)


@pytest.mark.parametrize(
    ("skill", "value", "expected"),
    [
        (LIGHT, "false", False),
        (LIGHT, '"True"', True),
        (VOLUME, "0", 0),
        (VOLUME, '"40"', 40),
        (VOLUME, "100.0", 100),
        (OUTPUT, "3.3", 3.3),
        (COLOUR, '"green"', "Green"),
    ],
)
def test_slots_get_values_of_their_type(skill, value, expected):
    match = fill(skill, value)
    assert match == Match(skill.name, {skill.slots[0].name: expected})
    assert type(*match.arguments.values()) is type(expected)


@pytest.mark.parametrize(
    ("skill", "value"),
    [(LIGHT, "null"), (VOLUME, "101"), (VOLUME, "2.5"), (OUTPUT, "-1"), (COLOUR, '"blue"')],
)
def test_a_missing_or_impossible_value_is_no_match(skill, value):
    assert fill(skill, value) is None


@pytest.mark.parametrize(
    ("skill", "value"), [(LIGHT, "1"), (VOLUME, "true"), (OUTPUT, "NaN"), (OUTPUT, "1e999")]
)
def test_a_value_of_the_wrong_type_is_refused(skill, value):
    with pytest.raises(ValueError, match="is no"):
        fill(skill, value)


FRAGMENTS = [*"[]{}\",:'\\ ，：", '"actions"', '"segments"', "1", "9", "happy", "null", "<think>"]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=30).map("".join))
def test_any_reply_gives_a_valid_answer_or_a_refusal(reply):
    with suppress(ValueError):
        assert {card.id for card in cards()} & {
            one for one in read_actions(reply, cards()) if type(one) is int
        }
    with suppress(ValueError):
        ends = [segment.last_clause for segment in read_segments(reply, [2, 4, 6])]
        assert ends == sorted({*ends, 6})
    with suppress(ValueError):
        assert read_skill(reply, SKILLS) in (*SKILLS, None)
    with suppress(ValueError):
        assert read_match(reply, LIGHT) is None
