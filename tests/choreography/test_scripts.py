"""Stories as people have them: with markup, pinyin, speakers and stage directions."""

import pytest

from providers.mock import MockProvider
from services.model import Limits
from services.profiles.request import PlanRequest
from services.usecases.text_planner import TextPlanner
from tests.choreography.stories import DUOS, repairs_of


def planned(text, narrate=False, **limits):
    planner = TextPlanner(MockProvider(), parallel=False, timeout=25, routine_max_seconds=600)
    return planner.plan(PlanRequest(text, DUOS, Limits(**limits), narrate=narrate))


def body_of(plan):
    steps = plan.performance.before_rest
    return [s.action if s.kind == "move" else f"{s.seconds:g} s" for s in steps if s.kind != "say"]


def said(plan):
    return [step.text for step in plan.performance.steps if step.kind == "say"]


@pytest.mark.parametrize("narrate", [False, True])
@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Tom did **not** dance. He waved.", "Tom did not dance. He waved."),
        ("Tom waved. ![a bird](img/fly.png)", "Tom waved."),
        ("<p>Tom didn&#39;t dance.</p><p>He <b>waved</b>.</p>", "Tom didn't dance. He waved."),
        ("Tom didn 't dance. He waved.", "Tom didn't dance. He waved."),
        ("Tom didn´t dance. He waved.", "Tom didn't dance. He waved."),
        ("小熊不(bù)肯(kěn)跳舞(tiào wǔ)。", "小熊不肯跳舞。"),
        ("小熊摇（yáo）头，向老师鞠（jū）躬，又挥（huī）手。", "小熊摇头，向老师鞠躬，又挥手。"),
        ("**wave** twice, then _squat_", "wave twice, then squat"),
    ],
)
def test_a_text_gives_what_its_clean_text_gives(typed, clean, narrate):
    plan, expected = planned(typed, narrate), planned(clean, narrate)
    assert (plan.action_sequence, said(plan)) == (expected.action_sequence, said(expected))


@pytest.mark.parametrize(
    ("text", "words"), [("# Noon\n\nAt last *Tom* **waved**.", "waved"), ("now **squat**", "squat")]
)
def test_a_span_counts_in_the_text_as_submitted(text, words):
    assert text[slice(*planned(text).performance.steps[0].span)] == words


def test_a_flight_is_led_in_by_the_gesture_before_it_and_needs_no_bridge():
    plan = planned("Tom waved to us. It was noon.\n\nSuddenly, a bird flew up. It was red.")
    assert [(move.action, move.reason) for move in plan.performance.moves[1:]] == [
        (7, "named"),
        (0, "rest"),
    ]


def test_a_title_is_said_on_its_own():
    plan = planned("The Red Hat\n\nTom waved to all of his friends.", narrate=True)
    assert said(plan) == ["The Red Hat", "Tom waved to all of his friends."]


@pytest.mark.parametrize("narrate", [False, True])
@pytest.mark.parametrize(
    ("text", "body", "words"),
    [
        (
            "甲：你好！（挥手三次）\n（停顿三秒）\n乙：今天天晴。",
            [1, 1, 1, "3 s"],
            ["你好！", "今天天晴。"],
        ),
        (
            "TOM: Hello! (waves twice, pauses for 2 seconds)\nANN: It is noon.",
            [1, 1, "2 s"],
            ["Hello!", "It is noon."],
        ),
        (
            "TOM (shakes his head): It is late.\nANN: It is noon. (pause)",
            [2, "1 s"],
            ["It is late.", "It is noon."],
        ),
        (
            "TOM: It is noon.\n(Ann walks in slowly)\nANN: It is late.",
            [9],
            ["It is noon.", "It is late."],
        ),
        ("甲：你好！（挥手三次）\n乙：再见！（停顿三秒）", [1, 1, 1, "3 s"], ["你好！", "再见！"]),
        ("It was noon. (squat twice) It was hot.", [8, 8], ["It was noon.", "It was hot."]),
    ],
)
def test_directions_are_obeyed_and_neither_they_nor_names_are_said(text, body, words, narrate):
    plan = planned(text, narrate)
    assert (plan.kind, body_of(plan), said(plan)) == ("story", body, words * narrate)
    assert {move.reason for move in plan.performance.moves[:-1]} == {"direction"}


def test_a_pause_is_silent_and_still():
    first, wave, pause, second, _ = planned(
        "甲：你好！（挥手）\n（停顿三秒）\n乙：天晴了。", True
    ).performance.steps
    assert wave.at == pytest.approx(first.seconds)
    assert (pause.at, second.at) == pytest.approx((wave.at + wave.seconds, pause.at + 3))


@pytest.mark.parametrize(
    ("limits", "body", "rule"),
    [
        ({"disabled_actions": (9,)}, [8], "legal"),
        ({"stage": 1}, [9, 8], "stage"),
        ({"max_seconds": 22}, [9, 9], "time"),
    ],
)
def test_a_robots_limits_stand_above_a_direction(limits, body, rule):
    plan = planned("甲：天晴了。（前进两次）\n乙：下雨了。（蹲下）", **limits)
    assert body_of(plan) == body
    assert {broken for broken, *_ in repairs_of(plan)} == {rule}


def test_a_narrow_column_of_chinese_is_not_taken_for_a_script():
    text = "他们慢慢地走过了那座很长很长的桥。" * 4
    assert "".join("".join(said(planned("\n".join(text), True))).split()) == text
