import pytest

from providers.base import SegmentRequest
from providers.language.reading import read
from providers.mock import MockProvider
from tests.providers.language.planning import cards, performed
from tests.providers.requests_for import clause_texts


def events(text):
    return {cue.concept for robot in ("duos", "bittle") for cue in read(text, cards(robot)).cues}


@pytest.mark.parametrize(
    "text",
    [
        "他掏了出来。",
        "小船漂走了。",
        "她把信从门缝里轻轻地滑进去。",
        "苹果从树上掉了下来。",
        "废纸到处乱飞。",
        "花都枯死了。",
    ],
)
def test_what_happens_to_a_thing_is_not_acted(text):
    assert events(text) == set()


@pytest.mark.parametrize(
    "text",
    [
        "妈妈的拥抱很温暖。",
        "吃晚饭之前要洗手。",
        "这是跳舞的地方。",
        "他的工作是挖井。",
        "幸好有栏杆，否则他一脚踩空，摔倒在地。",
        "这是一个快乐的家庭。",
    ],
)
def test_what_is_only_spoken_of_is_not_acted(text):
    assert events(text) == set()


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("他拿着一把伞出去了。", "going"),
        ("将军来了。", "going"),
        ("他们来到有水的地方。", "going"),
        ("他慢慢的走了。", "going"),
        ("他躲在安全的地方。", "hiding"),
        ("狐狸落入了猎人的陷阱。", "falling"),
        ("她跟着音乐摆动起来。", "dancing"),
        ("佢喊得好傷心。", "grief"),
        ("愚公長息曰。", "disappointment"),
    ],
)
def test_what_a_character_does_is_read(text, concept):
    assert concept in events(text)


def test_a_robot_without_wings_walks_where_a_bird_flies():
    assert performed("燕子飞回了南方。", "duos") == ["fly"]
    assert performed("燕子飞回了南方。", "bittle") == ["forward"]


def test_listening_is_shown_by_sitting_and_not_by_a_squat():
    text = "孩子们认真地听着，然后点了点头，又挥了挥手。"
    assert performed(text, "bittle") == ["sit", "nod", "hello"]
    assert "squat" not in performed(text, "duos")


def openings(text, most):
    clauses = clause_texts(text)
    request = SegmentRequest(clauses=tuple(clauses), max_segments=most)
    return [clauses[one.last_clause] for one in MockProvider().segment(request).value[:-1]]


def test_a_long_story_is_cut_where_a_character_is_named_again():
    passage = "小熊在河边的大树下搭了一间小木屋。于是他每天都在屋子前面的空地上晒蜂蜜。"
    cuts = openings(passage * 8, 24)
    assert cuts == ["小熊在河边的大树下搭了一间小木屋。"] * 7


def test_a_picture_book_is_cut_even_before_a_very_short_page():
    long_page = "小熊在河边的大树下搭了一间又高又大又结实的小木屋。"
    assert len(openings(long_page * 3 + "好。" + long_page * 3, 24)) == 6
