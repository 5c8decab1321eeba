import pytest
from hypothesis import given
from hypothesis import strategies as st

from providers.base import ActionRequest
from providers.language.lexicon import entries
from providers.mock import MockProvider
from tests.providers.language.planning import cards, performed

WORDS = [entry for _, entry, sense in entries() if sense.layer != "feelings"][::5]
PIECES = st.sampled_from([*WORDS, *'，。“”‘’"?…ﬁİ', "don't", "  "]) | st.text(
    min_size=1, max_size=3
)


def answer(text, profile="duos", **changes):
    request = {
        "text": text,
        "emotion": "happy",
        "intensity": 3,
        "choices": cards(profile),
        "earlier_actions": (),
        "several_segments": True,
        "is_last": False,
        "seconds_left": 100.0,
    }
    return MockProvider().choose_actions(ActionRequest(**request | changes))


def gestures(text, profile="duos", **changes):
    names = {card.id: card.name for card in cards(profile)}
    proposed = answer(text, profile, **changes).value
    return [(names[one.action], text[slice(*one.span)], one.reason) for one in proposed]


def actions(text, profile="duos", **changes):
    return [name for name, _, _ in gestures(text, profile, **changes)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "She didn't mind… She waved, wept, and was furious.",
            [
                ("wave", "waved", "named"),
                ("squat", "wept", "implied"),
                ("direct_traffic", "furious", "emotion"),
            ],
        ),
        (
            "唔……小熊搖頭，道了歉，很害怕。",
            [
                ("shake_head", "搖頭", "named"),
                ("thank_left", "道了歉", "implied"),
                ("backward", "害怕", "emotion"),
            ],
        ),
    ],
)
def test_each_gesture_has_its_words_and_its_reason(text, expected):
    assert gestures(text) == expected


@pytest.mark.parametrize("profile", ["duos", "bittle"])
@pytest.mark.parametrize(
    "text",
    [
        "The table is made of oak and has four legs.",
        "The bus did not stop.",
        "Night came and the stars came out.",
        "The path ran through the forest.",
        "She wanted to dance.",
        "They decided to walk to the river.",
        "Goats can climb and hens can run.",
        "The children love to run and play outside.",
        "If the wolf comes, the sheep run away.",
        "It was as though a giant had sat down there.",
        "People said that he had run away.",
        "The frog asked her why she was crying.",
        "“My brother ran off and hid,” she said.",
        "‘We walked all day,’ he said.",
        "Did he wave?",
        "The dance was on Friday.",
        "桌子是木头做的。",
        "太阳下山了，冬天来了。",
        "小鸟会飞，小狗会跑。",
        "小猫只喜欢跳舞。",
        "他决定去找狮子。",
        "如果狼来了，大家就躲起来。",
        "哥哥说他摔倒了，还哭了。",
        "她说：“弟弟昨天跑到河边躲了起来。”",
        "她说：弟弟昨天摔倒了。",
        "跳舞的女孩叫小红。",
        "那声音仿佛有人在哭。",
        "佢哋唔識飛。",
    ],
)
def test_what_does_not_happen_there_and_then_leaves_the_robot_still(text, profile):
    assert gestures(text, profile) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He fell fast asleep.", ["lie_down"]),
        ("She fell into a rage.", ["angry"]),
        ("The fox flew at the hen.", ["forward"]),
        ("“My hat!” cried Tom.", []),
        ("Tom cried all night.", ["lie_down"]),
        ("They could not help laughing.", ["cheer"]),
        ("Her name means ‘the small one’. She woke early.", ["stretch"]),
        ("He ran out and escaped.", ["backward"]),
        ("他气死了。", ["angry"]),
        ("他像兔子一样跑了过来。", ["forward"]),
        ("佢好嬲，返咗屋企就瞓。", ["angry", "forward", "lie_down"]),
        ("兔走触株，折颈而死。", ["forward", "play_dead"]),
    ],
)
def test_idioms_and_older_or_regional_prose_are_read_for_their_meaning(text, expected):
    assert actions(text, "bittle") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“Thank you for walking with me,” she said.", ["play_bow"]),
        ("“No, that is my hat,” he said.", ["shake_head"]),
        ("“Go away, you rascal!”", ["angry"]),
        ("“I am so frightened, and he is angry.”", ["backward"]),
        ("“再见，我要飞走了。”", ["hello"]),
        ("“好吧，你去跳舞。”", ["nod"]),
        ("“怎么不能？我很愿意帮您做事。”", ["nod"]),
        ("“怎么不行？”", []),
        ("and then I ran home.” She sat down.", ["sit"]),
    ],
)
def test_in_speech_only_what_the_speaker_does_by_speaking_counts(text, expected):
    assert actions(text, "bittle") == expected


@pytest.mark.parametrize(
    ("text", "profile", "wrong"),
    [
        ("He fell fast asleep.", "bittle", "play_dead"),
        ("The sky is blue.", "duos", "fly"),
        ("The bus did not stop.", "duos", "direct_traffic"),
        ("怎么不能？我很愿意…", "duos", "shake_head"),
        ("怎么不能？我很愿意…", "bittle", "shake_head"),
    ],
)
def test_the_one_action_that_a_short_text_must_get_is_no_misreading(text, profile, wrong):
    assert wrong not in performed(text, profile)


def test_narration_after_a_speech_of_several_paragraphs_is_narration():
    assert performed("Tom said, “It is late.\n\n“We ran all day.”\n\nAnn nodded.", "bittle") == [
        "nod"
    ]


def test_a_denial_holds_for_its_own_sentence_only():
    assert actions("She was glad but did not wave. Then she greeted him.") == ["wave"]


def test_a_long_dance_is_kept_for_the_ending_unless_the_text_names_it():
    assert actions("They celebrated.") == ["wave"]
    assert actions("They celebrated.", is_last=True) == ["dance"]
    assert actions("They danced.") == ["dance"]


def test_actions_with_one_meaning_take_turns():
    assert actions("谢谢你。") == ["thank_left"]
    assert actions("谢谢你。", earlier_actions=(3, 1)) == ["thank_right"]


def test_one_of_three_frights_is_shown_another_way():
    assert performed("He was afraid. " * 3) == ["backward", "squat", "backward"]


def test_a_robot_without_concepts_shows_a_feeling_by_its_emotions():
    assert actions("He was furious.", "demo-board") == ["shake_head"]


@pytest.mark.parametrize(
    ("text", "sure"), [("She waved.", True), ("She was glad.", False), ("It is oak.", False)]
)
def test_only_an_event_makes_it_sure(text, sure):
    assert answer(text).sure is sure


def test_the_documented_sentence_keeps_its_order():
    assert performed("小熊摇头，向老师鞠躬，又挥手。") == ["shake_head", "thank_left", "wave"]


@given(st.lists(PIECES, min_size=1, max_size=30).map(" ".join), st.booleans())
def test_spans_lie_in_the_text_in_order(text, several):
    spans = [one.span for one in answer(text, "bittle", several_segments=several).value]
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert [start for start, _ in spans] == sorted(start for start, _ in spans)
