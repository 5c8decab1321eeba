"""Orders and stories with no capitals or punctuation, as children and recognisers write them."""

import pytest

from tests.orders.routing import BOARD, CATALOG, DUOS, refused, routed, sketch


@pytest.mark.parametrize("mode", ["auto", "command"])
@pytest.mark.parametrize(
    ("text", "outline"),
    [
        ("小多开灯", "turn light on"),
        ("小多现在几度", "read temperature"),
        ("太黑了开灯", "turn light on"),
        ("我要睡觉了，关灯", "turn light off"),
        ("it's dark, turn on the light", "turn light on"),
        ("its too bright turn the light off", "turn light off"),
        ("uh could you like turn off the lamp", "turn light off"),
        (
            "every 10 seconds turn on the light, 15 times",
            "every 10 s, 15 times in all | >turn light on",
        ),
        ("每隔10秒，点头，3次，然后开灯", "every 10 s, 3 times in all | >nod | turn light on"),
        ("every 10 seconds nod 3 times", "every 10 s | >repeat 3 times | >>nod"),
    ],
)
def test_a_home_order_is_carried_out(text, outline, mode):
    assert sketch(routed(text, BOARD, mode=mode)) == outline


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("小多跳个舞", [6, 0]),
        ("往后退一点", [10, 0]),
        ("go forward a bit", [9, 0]),
        ("跟我来跳舞", [6, 0]),
        ("can u wave at me", [1, 0]),
        ("do a little dance for the class", [6, 0]),
    ],
)
def test_a_move_is_carried_out(text, actions):
    assert routed(text, DUOS).action_sequence == actions


@pytest.mark.parametrize(
    "text",
    [
        *["小多开电视", "跟我来", "现在几点了", "开门", "把门锁了", "请给我倒杯水，我渴了"],
        *["trun on the light", "turn of the light", "if it rains turn off the light"],
        *["come with me", "go straight to the shed", "carefully search for my hat"],
    ],
)
def test_an_order_that_cannot_be_followed_is_refused_unless_the_request_is_lenient(text):
    assert refused(text, BOARD).code == "unsupported_command"
    assert routed(text, BOARD, lenient=True) is None


@pytest.mark.parametrize(
    "text",
    [
        *["开心的小兔子", "开学了", "关于我的小狗", "调皮的猴子", "唱歌的小鸟", "扫地的老爷爷"],
        *["爬上山顶太阳出来了", "转身一看是妈妈", "开门开门大灰狼说", "把门打开的是一只小熊"],
        *["小熊点头", "小红开灯了", "小红开灯，看见一只老鼠", "爸爸开灯", "太黑了", "good night"],
        *["小熊点头，然后挥手", "老师先摇头，又挥手。"],
        *["walk in the park with my dog is fun", "Run, Spot, run", "open the door said the wolf"],
    ],
)
def test_a_story_that_opens_like_an_order_stays_a_story(text):
    assert routed(text, BOARD) is None


@pytest.mark.parametrize("text", ["turn it off turn it off stop", "go to the kitchen, stop!"])
def test_a_cry_after_an_order_that_cannot_be_followed_stops(text):
    assert routed(text).kind == "stop"


@pytest.mark.parametrize("text", ["go to the kitchen, then stop", "go to the bus stop"])
def test_a_stop_that_is_no_cry_leaves_the_refusal(text):
    assert refused(text).code == "unsupported_command"


@pytest.mark.parametrize("profile", ["duos", "bittle", "demo-board"])
def test_what_follows_then_is_a_characters_doing_only_after_narration(profile):
    robot = CATALOG.get(profile)
    for story in (
        *("小明挥了挥手，然后蹲下。", "乐乐点了点头，然后挥手。", "妈妈走进房间，然后打开灯。"),
        *("大家笑着鼓掌，然后坐下。", "The children clap, then sit down."),
    ):
        assert routed(story, robot) is None, story
    for order in ("先挥手，然后翻跟头", "妈妈，挥手，然后倒立", "wave then juggle"):
        assert refused(order, robot).code == "unsupported_command"
