import json
import random
from importlib import resources

import pytest

from services.orders import stops
from services.orders.stops import is_stop, opens_with_stop

CRIES = [
    *["I don't want to hear this story", "我不想听了", "安静一会儿"],
    *["小多，停下", "快停下，前面有台阶", "快停下，要掉下去了", "Maya, stop", "Um, stop."],
    *["Bittle, stop!", "can you stop?", "能停一下吗", "STOOOP", "ＳＴＯＰ", "stpo", "別動！"],
    *["唔好郁", "hold it", "freeze", "cut it out", "that's enough", "no more", "别走了", "住手"],
    *["刹车", "够了", "打住", "exit", "退出任务", "stop dancing", "别跳舞了", "停止前进", "🛑"],
    *["Stop! Don't dance.", '"Stop!"', "\ufeff stop now\r\n", "No, wait!", "要掉下去了"],
    *["you're going to fall stop", "前面有台阶快停下", "walk forward, no, stop", "豆豆快停下"],
    *[
        "no don't",
        "Don't!",
        "nooooo",
        "Maya, no!",
        "no not that way",
        "不要啊",
        "别别别",
        "小多，不要",
    ],
    *[
        "不对不对别这样",
        "要撞墙了",
        "取消刚才的命令",
        "妈妈它停不下来",
        "原地别动",
        "dont fall",
        "别撞到人",
        "小多别",
        "别往那边走",
        "whoa there",
        "can it stop now",
        "not there",
        "that's too far",
    ],
]
CRIES += [
    *[
        "小多停下去厨房",
        "乐乐停下去充电。",
        "宝宝爬过来了停下",
        "your leg fell off stop",
        "robotstop",
    ],
    *["didn't I tell you to stop", "I can't stop it", "我都说了让你停了", "快亭下", "tíng"],
    "Please stop, because " + "the judges are not here yet and you have little power left, " * 5,
]
STOP_THEN_MORE = [
    *["Stop! Go back!", "stop dancing and wave", "Maya stop and come over here", "停，然后挥手"],
    *["stop, wait 2 s, bow", "快停下，往后退", "stop, " + "wave, squat, " * 100],
    "Stop! Go to the kitchen and get the cup that was on the table",
    "stop and bring me the big red book from the top shelf in the living room next to the window",
    "stop dancing and go to the kitchen, " + "close all of the windows in the bedroom, " * 6,
    "停下来然后去厨房帮我把冰箱里面的那瓶牛奶拿过来再把客厅的窗户都关上",
]
NO_STOPS = [
    *["", " \n", "please", "好了", "The bus did not stop", "She stopped.", "the bus stop"],
    *['"Stop!" cried the fox.', "Stop, said the hen.", "雨停了", "他停下脚步", "停车场"],
    *["小兔子停下来", "“停下！”狐狸喊道。", "don't stop", "别停", "不停地挥手", "别跳舞", "别哭了"],
    *["stop after 20 seconds", "stop for 3 seconds", "stop if it is above 1 V", "停3秒再挥手"],
    *["往前走8秒后停下，然后坐下", "turn on the light, stop after 20 seconds", "wave, stop, bow"],
    *[
        "一直点头，然后停下",
        "wait, then wave",
        "no, don't stop",
        "No, wave",
        "no, don't dance",
        "不要哭",
        "没有",
        "快点",
    ],
    *["I don't want you to stop", "我没让你停", "keep waving until I tell you to stop"],
    *["TOM: It is late.\nANN: It is noon. (pause)", "狼：站住！\n羊：你是谁？"],
    *["He begged the giant to stop", "汽车在红灯前停下。", "hold on for two seconds"],
    *["No, said the hen.", "No, it is a cat.", "every second, if it is above 1 V, stop the loop"],
    "Stop! " + "The guard raised his hand and the cart rolled up to the gate. " * 5,
    "停下！" + "士兵举起了手，马车慢慢地来到城门前，车上坐着一位老人。" * 9,
]


def short(text):
    return text[:30]


@pytest.mark.parametrize("text", CRIES, ids=short)
def test_a_cry_is_a_stop(text):
    assert is_stop(text)
    assert opens_with_stop(text)


@pytest.mark.parametrize("text", STOP_THEN_MORE, ids=short)
def test_a_cry_with_orders_after_it_only_opens_with_a_stop(text):
    assert not is_stop(text)
    assert opens_with_stop(text)


@pytest.mark.parametrize("text", NO_STOPS, ids=short)
def test_a_story_or_a_stop_for_later_stops_nothing(text):
    assert not is_stop(text)
    assert not opens_with_stop(text)


@pytest.mark.parametrize("text", ["stop, come back", "快停下，回来", "stop and fetch the ball"])
def test_a_cry_counts_whatever_is_asked_after_it(text):
    assert opens_with_stop(text)


@pytest.mark.parametrize("pause", [" ", ", ", "！"])
@pytest.mark.parametrize(
    ("openings", "cries", "reasons"),
    [
        (
            ["", "Zorblax", "um", "oh no", "hey Pip please"],
            ["stop", "stop it", "don't move", "halt", "stop stop", "stand still"],
            ["", "now", "Zorblax", "you'll fall", "there's a step", "thanks 🙏"],
        ),
        (
            ["", "球球", "哎呀", "球球快", "麻烦你"],
            ["停下", "停下来", "别动", "站住", "停一下", "别走了"],
            ["", "好吗", "要撞墙了", "前面有水", "我害怕"],
        ),
    ],
)
def test_any_name_or_reason_may_surround_a_cry(openings, cries, reasons, pause):
    texts = [pause.join((one, cry, why)) for one in openings for cry in cries for why in reasons]
    assert [text for text in texts if not is_stop(text)] == []


@pytest.mark.parametrize("length", [3, 49, 50, 51, 199, 4000])
def test_a_key_may_be_held_down(length):
    held = ["停" * length, f"st{'o' * length}p", "stop " * length, "快停下" + "！" * length]
    assert [short(text) for text in held if not is_stop(text)] == []


@pytest.mark.parametrize("character", ["a", "停", "ﷺ"])
def test_only_the_ends_of_a_long_text_are_read(character, monkeypatch):
    read = []
    monkeypatch.setattr(stops, "shape", lambda text: read.append(text) or "")
    is_stop(character * 20_000)
    assert [390 < len(text.encode()) <= 400 for text in read] == [True]


def test_any_stop_also_opens_with_one():
    pieces = [*CRIES, *NO_STOPS[:30], "\0", "\ud800", '"', "，", " ", "and", "3"]
    chance = random.Random(1)
    texts = ["".join(chance.choices(pieces, k=chance.randint(1, 4))) for _ in range(1000)]
    found = list(filter(is_stop, texts))
    assert found
    assert all(map(opens_with_stop, found))


@pytest.mark.parametrize("language", ["en", "zh"])
# Some short stories, such as 小红停下来喝水, could be cries, and so they stop.
@pytest.mark.parametrize(("label", "most_wrong"), [(True, 0.01), (False, 0.03)])
def test_the_labelled_cases_are_nearly_all_right(language, label, most_wrong):
    file = resources.files("services.evaluation") / "cases" / f"stops_{language}.jsonl"
    rows = map(json.loads, file.read_text("utf-8").splitlines())
    texts = [row["text"] for row in rows if row["stop"] is label]
    wrong = [text for text in texts if is_stop(text) is not label]
    assert len(wrong) < most_wrong * len(texts), wrong
