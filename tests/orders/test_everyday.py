"""Orders as people say them at home: carried out as meant, or refused by name."""

import json
import threading

import pytest

from services.evaluation.rows import shipped_files
from services.orders import reader
from services.orders.router import is_plainly_worded
from services.profiles.request import PlanRequest
from tests.orders.routing import BOARD, CATALOG, DUOS, refused, routed, sketch

ON, OFF = "turn light on", "turn light off"
FAN = BOARD.skills[0].model_copy(update={"name": "fan", "name_zh": "风扇", "aliases": ()})
HOME = BOARD.model_copy(update={"name": "home", "skills": (*BOARD.skills, FAN)})
TUNED_ON = [
    row
    for path in shipped_files()
    if path.name.startswith("orders_")
    for row in map(json.loads, path.read_text("utf-8").splitlines())
    if row["split"] == "tune"
]


@pytest.mark.parametrize("row", TUNED_ON, ids=range(len(TUNED_ON)))
def test_the_shipped_orders_that_were_tuned_on(row):
    profile = CATALOG.get(row["profile"])
    if row["outline"] == "refused":
        assert refused(row["text"], profile).code == "unsupported_command"
        return
    plan = routed(row["text"], profile)
    moves = (profile.by_id[one].name.replace("_", " ") for one in plan.action_sequence[:-1])
    assert (sketch(plan) if plan.outline else " | ".join(moves)) == row["outline"]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        *[("等两分半", 150), ("等一分半钟", 90), ("等四分之一分钟", 15), ("等一个半小时", 5400)],
        *[("wait a minute and a half", 90), ("wait 1/2 a minute", 30), ("wait 1½ minutes", 90)],
        *[("wait three quarters of a minute", 45), ("等一刻钟", 900)],
    ],
)
def test_a_fraction_of_a_time(text, seconds):
    assert sketch(routed(text, BOARD, max_seconds=6000)) == f"wait {seconds} s"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Turn on the light and the fan. Turn them off",
            f"{ON} | turn fan on | {OFF} | turn fan off",
        ),
        ("开灯，打开风扇，把它们都关掉", f"{ON} | turn fan on | {OFF} | turn fan off"),
        ("fan on, light on, turn it off", f"turn fan on | {ON} | {OFF}"),
        ("turn everything off", f"{OFF} | turn fan off"),
        (
            "fan on, light on, light off, stop after 2 s",
            f"turn fan on | {ON} | {OFF} | wait 2 s | turn fan off",
        ),
        ("turn the light off for 5 s", f"{OFF} | wait 5 s | {ON}"),
        ("turn on the light and turn it off three times", f"repeat 3 times | >{ON} | >{OFF}"),
        (
            "light on, wait 1 s, light off, wait 1 s, twice",
            f"repeat 2 times | >{ON} | >wait 1 s | >{OFF} | >wait 1 s",
        ),
    ],
)
def test_plurals_counts_and_times_cover_all_that_was_meant(text, expected):
    assert sketch(routed(text, HOME)) == expected


@pytest.mark.parametrize(
    ("text", "named", "nearest"),
    [
        ("Turn on the kettle", "kettle", "Turn on the light"),
        ("帮我把客厅的灯关一下", "客厅", "把灯关一下"),
        ("Turn off the light in the bedroom", "in the bedroom", "Turn off the light"),
        (
            "every 3 s, if the temprature is above 28, nod",
            "temprature",
            "if the temperature is above 28",
        ),
        ("读取温渡，如果大于28度就开灯", "温渡", "读取温度"),
        ("Wvae twice", "wvae", "wave"),
    ],
)
def test_a_refusal_names_the_word_the_nearest_order_and_the_way_to_a_story(text, named, nearest):
    message = str(refused(text, BOARD))
    assert f'does not know "{named}"' in message
    assert f'is "{nearest}"' in message
    assert 'mode "story"' in message


@pytest.mark.parametrize(
    "text",
    [
        *[
            "你会跳舞吗",
            "向后转",
            "挥三次手两次",
            "前进3米",
            "灯关了吗",
            "客厅，开灯",
            "Jump, wave",
        ],
        *["go to the kitchen", "wave or nod", "wave 2-3 times", "Wave, then go to the kitchen"],
        *["Later, turn on the light", "I'm cold, turn on the heater", "nod for ten seconds"],
    ],
)
def test_an_order_that_cannot_be_followed_is_refused(text):
    assert refused(text, BOARD).code == "unsupported_command"


def test_a_mistake_late_in_a_long_routine_is_named():
    assert "temprature" in str(refused("nod, wait 1 s, " * 40 + "read the temprature", BOARD))


@pytest.mark.parametrize(
    "text",
    [
        *["one day a dog went to the park", "my cat likes to dance and wave", "birds wave"],
        *["Two hours later, I wake up in the dark.", "三分钟后，雨下大了"],
        *["look a big dog it is running", "open the door said the wolf", "Where is my cat?"],
        *["小猫去厨房找鱼吃", "小明打开灯", "打开门，小猫跑了出来", "妈妈把灯关了我们睡觉"],
        *[
            "TOM: Come here!",
            "甲：你好！（挥手三次）",
            "甲：挥手",
            '"Turn on the kettle," Mum called.',
        ],
    ],
)
def test_a_story_is_neither_an_order_nor_refused(text):
    assert routed(text, BOARD) is None


@pytest.mark.parametrize(
    "text",
    ["Turn on the kettle", "dance for ten seconds", "往前走8秒后停下", "Maya, wave 500 times"],
)
def test_a_lenient_request_gets_a_story_in_place_of_a_refusal(text):
    assert refused(text)
    assert routed(text, lenient=True) is None


def test_a_lenient_request_is_still_refused_for_plain_orders():
    assert refused("wave 500 times", lenient=True).code == "limit_exceeded"
    assert is_plainly_worded(PlanRequest("read the voltage", BOARD))
    assert not is_plainly_worded(PlanRequest("What is the voltage?", BOARD))


@pytest.mark.parametrize(
    "text", ["Stop! Go to the kitchen", "停，挥手，去厨房", "stop and wave 500 times"]
)
@pytest.mark.parametrize("options", [{}, {"lenient": True}])
def test_a_text_that_opens_with_a_stop_stops_whatever_follows(text, options):
    assert routed(text, DUOS, **options).kind == "stop"


def test_even_the_shortest_order_is_read_off_the_event_loop(monkeypatch):
    monkeypatch.setattr("gevent.monkey.is_module_patched", lambda name: True)  # as in a server
    threads, real = set(), reader.Tokens
    monkeypatch.setattr(
        reader, "Tokens", lambda text: threads.add(threading.get_native_id()) or real(text)
    )
    routed("wave")
    assert threads
    assert threading.get_native_id() not in threads
