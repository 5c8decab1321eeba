import pytest

from robot_agent.routine import validate, walk
from tests.orders.routing import BOARD, CAP, EXAMPLE_EN, EXAMPLE_ZH, refused, routed, sketch


def light(on):
    send = "LIGHT 1" if on else "LIGHT 0"
    return {"op": "skill", "name": "light", "arguments": {"on": on}, "seconds": 0, "send": send}


def when(compare, value, then, otherwise):
    fields = {"op": "if", "sensor": "voltage", "compare": compare, "value": value}
    return fields | {"then": then, "else": otherwise}


@pytest.mark.parametrize(
    "text",
    [
        EXAMPLE_ZH,
        EXAMPLE_ZH.replace("，", ""),
        EXAMPLE_ZH.replace("，", "\n"),
        "先關燈，每隔三秒讀取一次電壓，如果電壓高於１伏就把燈打開，不然關掉，要是低於零點五伏，就結束任務。",
        EXAMPLE_EN,
        "关灯，每3s读一下电压，超过1V就开灯，否则关灯，低于0.5V就退出",
        "light off; every 3 s read the voltage; above 1 V light on again; else light off, "
        "and exit below 0.5 V",
        "light off every 3 s read voltage if above 1V light on else light off if below 0.5V exit",
        "first turn off the light, every 3 seconds, read the voltage, if greater than 1V, then "
        "turn on the light, otherwise, turn off the light, if less than 0.5V, exit the task",
        "Switch the lamp off, then check the voltage every three seconds. Turn the light on if "
        "it's over one volt; otherwise turn it off, and quit if the voltage drops below 500 mV.",
        "1. Turn the light off\n2. Every 3 seconds:\n  read voltage\n  if voltage > 1:\n"
        "    light on\n  else:\n    light off\n"
        "    if voltage < .5:\n      stop\n    end if\n  end if\nend loop",
    ],
)
def test_the_voltage_routine_in_any_wording(text):
    plan = routed(text, BOARD)
    read = {"op": "read", "sensor": "voltage", "unit": "V", "send": "READ VOLTAGE"}
    check = when(">", 1, [light(True)], [light(False), when("<", 0.5, [{"op": "exit"}], [])])
    loop = {"op": "every", "seconds": 3, "times": None, "body": [read, check]}
    assert plan.routine == {"version": 1, "max_seconds": CAP, "body": [light(False), loop]}
    assert (plan.kind, plan.seconds, plan.action_sequence) == ("routine", CAP, [])
    validate(plan.routine)


def test_the_outline_has_the_agents_paths_and_both_languages():
    plan = routed(EXAMPLE_ZH, BOARD)
    paths = [line.node for line in plan.outline if line.text != "otherwise"]
    assert paths == [path for path, _ in walk(plan.routine)]
    assert [line.text_zh for line in plan.outline][2:6] == [
        "读取电压",
        "若电压大于 1 V",
        "打开灯",
        "否则",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("wave after half a minute", "wait 30 s | wave"),
        ("等一分三十秒后点头", "wait 90 s | nod"),
        ("点头，等待3秒后退出", "nod | wait 3 s"),
        ("keep waving", "every 1 s | >wave"),
        ("every 4 s for 10 s, nod", "every 4 s, 3 times in all | >nod"),
        ("nod every 5 seconds 3 times, then wave", "every 5 s, 3 times in all | >nod | wave"),
        ("每隔5秒点头，共3次，然后挥手", "every 5 s, 3 times in all | >nod | wave"),
        ("每隔5秒点头，重复3次", "every 5 s, 3 times in all | >nod"),
        ("每隔5秒点头，30秒后停止", "every 5 s, 6 times in all | >nod"),
        ("每隔5秒点头，30秒后退出", "every 5 s, 6 times in all | >nod"),
        ("nod every 5 seconds, stop after 30 seconds", "every 5 s, 6 times in all | >nod"),
        ("一直开灯，等待4秒，10秒后停", "every 1 s, 3 times in all | >turn light on | >wait 4 s"),
        ("every second for 9 s, wait 3 s", "every 1 s, 3 times in all | >wait 3 s"),
        (
            "read voltage, every 5 s, if below 1 V, wait 2 s, exit",
            "read voltage | every 5 s | >if voltage is below 1 V | >>wait 2 s | >>exit",
        ),
        ("重复2次：先挥手，最后点头", "repeat 2 times | >wave | >nod"),
        ("开灯，别挥手、点头", "turn light on"),
        ("1. set the value to 2.\n2. nod", "set value to 2 | nod"),
        (
            "每秒读取电压，直到1V以下",
            "every 1 s | >read voltage | >if voltage is at most 1 V | >>exit",
        ),
        (
            "读取温度，若不低于零下5度，点头",
            "read temperature | if temperature is at least -5 °C | >nod",
        ),
        (
            "read voltage, read temperature, if above 700 mV, exit, nod",
            "read voltage | read temperature | if voltage is above 0.7 V | >exit | nod",
        ),
        (
            "read temp, if it is 20, do nothing, else nod",
            "read temperature | if temperature is equal to 20 °C | otherwise | >nod",
        ),
        (
            "read voltage, if above 1, repeat 2 times, nod, otherwise wave",
            "read voltage | if voltage is above 1 V | >repeat 2 times | >>nod | otherwise | >wave",
        ),
    ],
)
def test_wordings_build_their_tree(text, expected):
    assert sketch(routed(text, BOARD)) == expected


@pytest.mark.parametrize(
    ("text", "phrase", "cause"),
    [
        ("如果大于1V，开灯", "如果大于1V", "no reading"),
        ("开灯，否則，关灯", "否則", 'no "if"'),
        ("read voltage, if above 1, nod, otherwise wave, else nod", '"else"', 'no "if"'),
        ("read voltage, if above 1 and below 2 or above 5, nod", "below 2", 'both "and" and "or"'),
        ("nod, end loop", "end loop", "no open block"),
        ("读取电压，若小于0.5V，结束", "若小于0.5V", "nothing to do"),
        ("every 3 seconds, don't wave", "every 3 seconds", "nothing to do"),
        ("读取温度，若大于500mV，开灯", "若大于500mV", "°C"),
        ("keep waving, then stop", '"stop"', "say when"),
        ("一直点头，然后停下", "停下", "say when"),
        ("keep waving, then nod", '"nod"', "never run"),
        ("repeat 2 times, wait until the voltage is above 1", "wait until", "one open loop"),
        ("every 0 seconds, nod", "every 0 seconds", "from 0.1"),
        ("wait 99 hours", "wait 99 hours", "86,400"),
        ("turn it off", "turn it off", "what to switch"),
        ("repeat 1 time, " * 8 + "every 2 s, nod", "every 2 s", "8 deep"),
    ],
)
@pytest.mark.parametrize("mode", ["auto", "command"])
def test_a_wrong_routine_is_refused_with_its_phrase(text, phrase, cause, mode):
    refusal = refused(text, BOARD, mode=mode)
    assert refusal.code == "invalid_routine"
    assert phrase in str(refusal)
    assert cause in str(refusal)


@pytest.mark.parametrize(
    "text",
    ["一直挥手，20秒后停", "keep waving for 20 seconds", "keep waving, stop waving after 20 s"],
)
def test_a_time_counts_the_passes_that_start_within_it(text):
    plan = routed(text)
    assert (sketch(plan), plan.seconds) == ("every 1 s, 3 times in all | >wave", 3 * 8.5)


def test_eight_levels_are_allowed_even_with_a_count_inside():
    plan = routed("repeat 1 time, " * 8 + "nod twice", BOARD)
    validate(plan.routine)
    assert plan.action_sequence == [2, 2, 0]


def test_repeating_repeats_cannot_grow_a_huge_tree():
    assert "too long" in str(refused("wave, " + ("repeat 2 times, then " + "again, " * 40) * 7))


@pytest.mark.parametrize("text", ["set the value to 101", "把数值设为-1", "set the value to 5 V"])
def test_a_value_out_of_range_or_in_a_wrong_unit_is_refused(text):
    assert f'"{text}": value' in str(refused(text, BOARD))


def test_a_finite_routine_of_actions_is_unrolled():
    plan = routed("repeat 2 times, wave twice, squat, end, stand")
    assert (plan.kind, plan.classic_refusal, plan.seconds) == ("routine", None, 48)
    assert plan.action_sequence == [1, 1, 8, 1, 1, 8, 0]
    assert [one for segment in plan.segments for one in segment.actions] == [1, 1, 8, 1, 1, 8]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("nod, wait 2 s, nod", "waits"),
        ("every 5 s, 2 times, nod", "timer"),
        ("开灯", "skill"),
        ("read the voltage", "sensor"),
        ("repeat 201 times, nod", "at most 200"),
    ],
)
def test_any_other_routine_says_why_a_classic_robot_cannot_run_it(text, reason):
    plan = routed(text, BOARD)
    assert (plan.action_sequence, plan.segments) == ([], [])
    assert reason in plan.classic_refusal


def test_the_cap_is_the_limit_that_was_set_or_else_the_default():
    assert routed("keep waving", max_seconds=2000).routine["max_seconds"] == 2000
    assert routed("every 10 s, 3 times, wave", max_seconds=28.5).seconds == 28.5
    assert "28.5 s" in str(refused("every 10 s, 3 times, wave", max_seconds=28))
    assert "ROUTINE_MAX_SECONDS" in str(refused("repeat 10000 times, " * 8 + "wave"))


def test_a_routine_that_may_end_in_time_is_accepted():
    plan = routed("read voltage, if below 1, exit, wait 20 minutes", BOARD)
    assert plan.seconds == CAP


def test_the_stage_and_disabled_actions_hold_for_routines():
    assert routed("every 30 s, forward, backward", stage=1).kind == "routine"
    assert refused("every 30 s, forward", stage=19).code == "limit_exceeded"
    assert routed("every 30 s, forward", stage=20).kind == "routine"
    assert refused("wait 1 s, dance", disabled_actions=(6,)).code == "disabled_action"
