import textwrap

import pytest

from services.orders import tokens
from services.orders.stops import is_stop, opens_with_stop
from tests.orders.routing import CATALOG, refused, routed

STOPS = [
    *["停", "停下", "停止", "别动", "別動！", "快停下来！", "停停停", "机器人，停一下", "停止任务"],
    *["好了，停", "好了好了，快停下", "不对不对，停！", "No, no, stop!", "whoa stop", "pause"],
    *["That's enough, please stop.", "stop the story", "停止表演"],
    *[
        "stop",
        "Stop!",
        "please stop",
        "ＳＴＯＰ",
        "\ufeff stop now\r\n",
        "Don’t move",
        "stop, stop",
    ],
]


@pytest.mark.parametrize("text", STOPS)
@pytest.mark.parametrize("mode", ["auto", "command"])
def test_a_stop_is_just_the_rest_action(text, mode):
    plan = routed(text, mode=mode, max_seconds=1, stage=0)
    assert is_stop(text)
    assert (plan.kind, plan.action_sequence, plan.segments) == ("stop", [0], [])


@pytest.mark.parametrize("text", ["stop dancing", "别跳舞了", "停止前进", "Stop! Don't dance."])
def test_stopping_one_of_the_robots_actions_is_a_stop(text):
    assert routed(text).kind == "stop"
    assert is_stop(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[
            (text, True)
            for text in ("停，然后挥手", "Stop dancing and wave", "stop, wait 2 s, bow")
        ],
        *[(text, False) for text in ("wave, stop, bow", "停3秒再挥手", "stop after 3 s, then bow")],
    ],
)
def test_orders_may_open_with_a_stop(text, expected):
    assert opens_with_stop(text) is expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "please",
        "不要停",
        "don't stop",
        "小兔子停下来",
        "雨停了",
        "好了",
        "the bus stop",
        "wave, then stop",
    ],
)
def test_other_text_is_no_stop(text):
    assert not is_stop(text)


@pytest.mark.parametrize("text", ["stop", "wave", "if above 1 V, wave"])
def test_story_mode_routes_nothing(text):
    assert routed(text, mode="story") is None


@pytest.mark.parametrize(
    "text",
    [
        *["", " \n", "。。。", "他向前走了两步", "挥了挥手", "再见", "结束", "谢谢"],
        *["挥手，然后他笑了", "She waved.", "Again.", "The end", "Dance like nobody is watching"],
        *["waves", "Otherwise", "超过三米"],
    ],
)
def test_text_that_gives_no_order_is_a_story(text):
    assert routed(text) is None


def test_a_long_story_is_dismissed_by_its_opening(monkeypatch):
    folded = []
    monkeypatch.setattr(tokens, "_fold_character", lambda one: folded.append(one) or one)
    routed("warm up")
    folded.clear()
    assert routed(("wave after wave broke on the shore. " * 600)[:20_000]) is None
    assert 0 < len(folded) < 1000


def test_a_story_that_opens_with_many_orders_is_a_story():
    assert routed("wave, squat, " * 60 + "said the teacher") is None


COMMANDS = {
    (1, 8): [
        *["先挥手，然后蹲下", "挥手蹲下", "挥完手再蹲下", "挥手后蹲下", "請先揮揮手，接著蹲下來吧"],
        *["1、挥手 2、蹲下", "①挥手②蹲下", "一、挥手\n二、蹲下", "第一步挥手，第二步蹲下"],
        *["wave squat", "Wave and then squat down.", "- wave\r\n- squat\r\n", "wave -> squat"],
        *["1. Wave\n2. Squat", "Step 1: wave. Step 2: squat.", "wave, squat, then stand up"],
        *["Robot, I'd like you to wave your hand and squat, thanks 😊", "wave, squat and stop"],
    ],
    (1, 1, 1): [
        *["挥三次手", "挥手三次", "挥手3遍", "挥手３次", "招三下手", "挥手，三次", "重复挥手三次"],
        *[
            "wave three times",
            "wave 3x",
            "wave ×3",
            "wave (3 times)",
            "wave thrice",
            "do a wave 3 times",
        ],
        *["wave twice, then once more", "挥手，再来两次", "挥手，做三次", "wave, 2 more times"],
    ],
    (1,): [
        "挥一挥手",
        "朝观众挥挥手",
        "做一个挥手的动作",
        "I want the robot to wave",
        "start waving",
        "挥一下手",
        "能不能给大家打个招呼？",
        "别忘了挥手",
        "wave back",
        "wave, don't dance",
        "wave instead of dancing",
        "skip the dance and wave",
    ],
    (9,): ["go straight forward", "向前直走", "往前直走两步"],
    (9, 9): [
        "一直往前走三步",
        "前进四步",
        "往前走三步",
        "走四步",
        "walk forward 4 steps",
        "two moves forward",
    ],
    (10,): [
        "walk straight backwards",
        "后退一步",
        "退两步",
        "take a step back",
        "go back",
        "back up",
        "两步后退",
    ],
    (9, 10): ["前进后退", "前进两步后退两步", "forward, back", "forward\nback"],
    (3, 4): ["向左鞠躬，再向右鞠个躬", "thank left and thank right"],
    (6, 7, 6): ["跳个舞，飞起来，再跳一支舞"],
    (8, 0, 1): ["蹲下再站起来再挥手", "squat, stop, wave"],
    (1,) * 21: ["wave twenty-one times", "挥手二十一次"],
    (): [
        "别跳舞",
        "千万不要跳舞",
        "别挥手、跳舞",
        "Don't dance or fly",
        "do not dance and fly",
        "站好",
    ],
}


@pytest.mark.parametrize(
    ("text", "actions"), [(text, ids) for ids, texts in COMMANDS.items() for text in texts]
)
@pytest.mark.parametrize("mode", ["auto", "command"])
def test_orders_become_their_actions_without_a_model(text, actions, mode):
    plan = routed(text, mode=mode)
    assert (plan.kind, plan.provider, plan.routine) == ("command", "rules", None)
    assert plan.action_sequence == [*actions, 0]
    assert [one for segment in plan.segments for one in segment.actions] == list(actions)


@pytest.mark.parametrize("width", range(7, 30))
def test_hard_wrapping_changes_nothing(width):
    english = "please walk forward four steps and then wave three times and take a step back"
    for text in (english, "请先向前走四步然后挥三次手最后往后退一步"):
        wrapped = "\r\n".join(textwrap.wrap(text, width))
        assert routed(wrapped).action_sequence == [9, 9, 1, 1, 1, 10, 0]


def test_segments_quote_the_operators_own_words():
    plan = routed("請揮手兩次, then SQUAT")
    assert [(one.text, one.seconds, one.source) for one in plan.segments] == [
        ("揮手兩次", 17, "rules"),
        ("SQUAT", 7, "rules"),
    ]
    assert plan.seconds == 24


@pytest.mark.parametrize("profile", list(CATALOG), ids=lambda profile: profile.name)
def test_every_action_answers_to_its_names(profile):
    for action in profile.actions:
        for phrase in (action.name, action.name.replace("_", " "), action.name_zh, *action.orders):
            expected = [action.id] * (action is not profile.rest) + [profile.rest.id]
            assert routed(phrase, profile).action_sequence == expected, phrase


@pytest.mark.parametrize(
    ("profile", "text", "names"),
    [
        ("duos-15", "bow, crouch, 蹲下", "deep_bow crouch squat"),
        ("duos-15", "一边走一边挥手", "walk_and_wave"),
        ("bittle", "坐下，握握手，伸个懒腰，装死", "sit handshake stretch play_dead"),
        ("bittle", "wave, give me five, lie down", "hello high_five lie_down"),
    ],
)
def test_wordings_follow_the_profile(profile, text, names):
    profile = CATALOG.get(profile)
    ids = routed(text, profile).action_sequence[:-1]
    assert [profile.by_id[one].name for one in ids] == names.split()


@pytest.mark.parametrize(
    "text",
    [
        "wave 201 times",
        "挥手一亿次",
        "wave a million times",
        f"wave {'9' * 5000} times",
        "挥手" * 9000,
    ],
    ids=lambda text: text[:20],
)
def test_huge_counts_are_refused(text):
    assert refused(text).code == "limit_exceeded"


@pytest.mark.parametrize("text", ["wave 0 times", "wave -2 times", "挥手一点五次"])
def test_a_count_must_be_whole_and_positive(text):
    assert "whole number" in str(refused(text))


def test_only_limits_that_were_set_refuse_a_command():
    assert routed("dance twice, forward 5 times", return_to_start=True).action_sequence[-2:] == [
        9,
        0,
    ]
    assert refused("dance twice", max_seconds=120).code == "limit_exceeded"
    assert refused("forward 3 times, back 3 times", stage=2).code == "limit_exceeded"
    assert refused("wave, dance", disabled_actions=(6,)).code == "disabled_action"
    assert routed("wave, don't dance", disabled_actions=(6,)).action_sequence == [1, 0]
