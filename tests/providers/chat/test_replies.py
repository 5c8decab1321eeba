import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from providers.base import Gesture, Match, ProposedSegment
from providers.chat.replies import read_actions, read_match, read_segments, read_skill
from tests.providers.requests_for import SKILLS, cards

WAVE, LIGHT, VOLUME, OUTPUT, COLOUR = SKILLS
TEXT = "Ann ran home. She waved, and didn’t stay."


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
    assert read_actions(reply, cards(), TEXT) == (9, 1)


@pytest.mark.parametrize(
    "reply",
    [
        '{"actions":["ran home|9 implied","waved|1 named"]}',
        '{"actions":["waved|1 named","ran home|9 implied"]}',
        '{"actions":["ran home|9 implied","waved|1 named","waved|1 named"]}',
        '{"actions":["Ran home. | 9 forward (Implied)","“waves” | wave, named"]}',
        '{"actions":["ran home｜9"，"waved｜1named"]}',
        '{"actions":["9 implied: ran home","1 named|waved"]}',
        '{"actions":[{"words":"ran home","id":9},{"quote":"waved","id":"1","reason":"named"}]}',
    ],
)
def test_gestures_are_read_in_any_honest_form_and_in_the_texts_order(reply):
    assert read_actions(reply, cards(), TEXT) == (
        Gesture(9, (4, 12), "implied"),
        Gesture(1, (18, 23), "named"),
    )


def quoting(text, *quotations):
    reply = json.dumps({"actions": [f"{words}|1 named" for words in quotations]})
    return read_actions(reply, cards(), text)


@pytest.mark.parametrize(
    ("text", "quotation", "found"),
    [
        (TEXT, "SHE WAVED AND", "She waved, and"),
        (TEXT, "did not stay", "didn’t stay"),
        ("🐻 小熊揮揮手，說再見。", "挥挥手,说", "揮揮手，說"),
        ("小熊挥挥手。", "揮手", "挥手"),
        ("Ｔｏｍ <waved> at us", "Tom ‹waved›", "Ｔｏｍ <waved"),
    ],
)
def test_a_misquotation_finds_the_words_as_they_were_typed(text, quotation, found):
    [gesture] = quoting(text, quotation)
    assert text[slice(*gesture.span)] == found


def test_repeated_words_are_taken_in_turn():
    text = "He waved. She sat. He waved. They waved."
    assert [one.span[0] for one in quoting(text, "waved", "waved")] == [3, 22]
    assert [one.span[0] for one in quoting(text, "sat", "waved")] == [14, 22]


@pytest.mark.parametrize("quotation", ["bowed low", "an", "…", ""])
def test_words_that_are_not_in_the_text_leave_a_bare_id_in_its_place(quotation):
    first, bare, last = quoting(TEXT, "ran", quotation, "stay")
    assert (first.span, bare, last.span) == ((4, 7), 1, (36, 40))


@pytest.mark.parametrize("reply", ['{"actions":[]}', "[]", '```json\n{"actions": [ ]}\n```'])
def test_an_empty_list_is_stillness(reply):
    assert read_actions(reply, cards(), TEXT) == ()


def test_unknown_actions_are_left_for_the_director_to_report():
    assert read_actions('{"actions":[99,1,true,"moonwalk"]}', cards(), TEXT) == (
        99,
        1,
        True,
        "moonwalk",
    )


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Sorry, I cannot help with story 1.",
        "{}",
        '{"actions":["waved|77 named"]}',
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
        read_actions(reply, cards(), TEXT)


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


FRAGMENTS = [
    *"[]{}\",:'\\ ，：",
    '"actions"',
    '"segments"',
    "ran|",
    "1",
    "9",
    "happy",
    "null",
    "<think>",
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=30).map("".join))
def test_any_reply_gives_a_valid_answer_or_a_refusal(reply):
    with suppress(ValueError):
        read = read_actions(reply, cards(), TEXT)
        ids = [one.action if isinstance(one, Gesture) else one for one in read]
        assert not ids or any(card.id in ids for card in cards())
    with suppress(ValueError):
        ends = [segment.last_clause for segment in read_segments(reply, [2, 4, 6])]
        assert ends == sorted({*ends, 6})
    with suppress(ValueError):
        assert read_skill(reply, SKILLS) in (*SKILLS, None)
    with suppress(ValueError):
        assert read_match(reply, LIGHT) is None
