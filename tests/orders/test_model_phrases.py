import pytest

from providers.base import Answer, Match, ProviderError
from tests.orders.routing import BOARD, refused, routed
from tests.support.scripted import ScriptedProvider


def picking(skill, **arguments):
    return {
        "mode": "command",
        "provider": ScriptedProvider(match=skill and Match(skill, arguments)),
    }


def answering(answer):
    provider = ScriptedProvider()
    provider.match_command = lambda request: answer
    return {"mode": "command", "provider": provider}


def test_the_model_gets_only_the_unknown_phrase_and_is_named_as_the_source():
    options = picking("dance")
    plan = routed("wave, then bust a groove twice and squat", **options)
    assert [one.phrase for one in options["provider"].command_requests] == ["bust a groove twice"]
    assert plan.action_sequence == [1, 6, 6, 8, 0]
    assert [segment.source for segment in plan.segments] == ["rules", "scripted", "rules"]
    assert plan.provider == "rules,scripted"


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("wave, then make coffee, and squat", "make coffee"),
        ("please walk to the door and wave", "walk to the door"),
        ("先挥手然后做個後空翻再蹲下", "做個後空翻"),
        ("挥手再见", "挥手再见"),
        ("每隔3秒唱歌", "唱歌"),
    ],
)
def test_none_names_the_phrase_and_lists_what_the_robot_can_do(text, phrase):
    refusal = refused(text, disabled_actions=(6,), **picking(None))
    assert refusal.code == "unsupported_command"
    assert f'"{phrase}"' in str(refusal)
    assert "shake head (摇头)" in str(refusal)
    assert "dance" not in str(refusal)


@pytest.mark.parametrize("text", ["", "please", "。"])
def test_no_order_at_all_is_refused(text):
    assert "no order" in str(refused(text, mode="command"))


def test_a_failed_model_is_named():
    assert "model failed: timed out" in str(
        refused("boogie", **answering(Answer(None, "mock", failure="timed out")))
    )
    down = ScriptedProvider(match=ProviderError("refused", permanent=True))
    assert "model failed: refused" in str(refused("boogie", mode="command", provider=down))


def test_a_fallbacks_match_marks_the_plan_degraded():
    plan = routed("boogie", **answering(Answer(Match("dance"), "semantic", failure="timed out")))
    assert (plan.degraded, plan.degraded_cause) == (True, "timed out")


def test_an_unsure_match_is_not_acted_on():
    unsure = answering(Answer(Match("dance"), "semantic", sure=False))
    assert refused("boogie", **unsure).code == "unsupported_command"


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("go to the kitchen", "forward"),
        ("走到厨房", "forward"),
        ("walk 3 metres", "forward"),
        ("dance for a minute", "dance"),
        ("wave a few times", "wave"),
        ("don't boogie", "dance"),
        ("别乱舞", "dance"),
        ("if it rains dance", "dance"),
        ("boogie instead", "dance"),
        ("wave mid squat", "wave"),
        ("juggle", "juggle"),
    ],
)
def test_a_match_that_loses_the_phrases_meaning_is_refused(text, skill):
    assert refused(text, **picking(skill)).code == "unsupported_command"


def test_a_disabled_match_is_refused_not_replaced():
    assert refused("boogie", disabled_actions=(6,), **picking("dance")).code == "disabled_action"


def test_the_model_fills_slots_inside_a_routine():
    plan = routed("every 2 s, crank it up to forty", BOARD, **picking("value", value=40))
    assert plan.routine["body"][0]["body"][0]["send"] == "SET 40"


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"value": 41},
        {"value": 400},
        {"value": "40\nRESET"},
        {"value": True},
        {"value": 40, "x": 1},
    ],
)
def test_wrong_slots_are_refused(arguments):
    refusal = refused("crank it up to forty", BOARD, **picking("value", **arguments))
    assert refusal.code == "unsupported_command"
    assert "crank it up to forty" in str(refusal)


def test_calls_are_bounded_and_a_repeated_phrase_is_asked_once():
    options = picking("wave")
    assert len(routed("salute, " * 20, **options).action_sequence) == 21
    assert len(options["provider"].command_requests) == 1
    options = picking("wave")
    assert "at most 8" in str(
        refused(", ".join(f"salute {end}x" for end in "abcdefghijk"), **options)
    )
    assert len(options["provider"].command_requests) == 8
