"""Each message has a code, its English and its Chinese, and no text gets past without them."""

import ast
import copy
import json
import re
from functools import cache

import pytest

from services.model import Message, Plan, Repair, both, outside
from services.model.coded import packed, unpacked
from services.model.hearsay import heard
from services.model.messages import PLACEHOLDER, all_templates, templates
from tests.support.english import english_in
from tests.support.processes import ROOT
from tests.support.reporting import HandAgent

SPEAKERS = ("agent", "providers", "pydantic")
OWN = {code: one for code, one in all_templates().items() if code.split(".")[0] not in SPEAKERS}
PROSE = re.compile(r"[A-Za-z]{2,},? [a-z]{2,}")
# These end the start or a download, in a terminal.
AT_START = re.compile(
    r"^The \w+ .*needs|needs its extra|^[A-Z_]+: |^--driver|could not be downloaded"
)
SENTENCE_FIELDS = ("detail", "degraded_cause", "classic_refusal", "failure")


def params_of(template):
    return {match[2] for match in PLACEHOLDER.finditer(template)}


@cache
def nodes_in(folder):
    trees = {path: ast.parse(path.read_text("utf-8")) for path in (ROOT / folder).rglob("*.py")}
    return [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]


def calls_in(folder, *names):
    calls = [(path, node) for path, node in nodes_in(folder) if isinstance(node, ast.Call)]
    return [one for one in calls if not names or getattr(one[1].func, "id", "") in names]


def texts_in(node):
    return [
        one.value
        for one in ast.walk(node)
        if isinstance(one, ast.Constant) and isinstance(one.value, str)
    ]


def is_prose(node):
    if isinstance(node, ast.IfExp):
        return is_prose(node.body) or is_prose(node.orelse)
    is_text = isinstance(node, ast.Constant | ast.JoinedStr)
    return is_text and any(map(PROSE.search, texts_in(node)))


def nested_in_itself(depth):
    """Its template has its param twice."""
    inner = nested_in_itself(depth - 1) if depth else "x"
    return {"code": "web.preview", "params": {"program": inner}}


def sources(folder, pattern):
    return "".join(path.read_text("utf-8") for path in (ROOT / folder).rglob(pattern))


def test_every_code_has_chinese_with_the_same_params():
    for code, entry in all_templates().items():
        assert entry.keys() == {"en", "zh"}, code
        assert params_of(entry["en"]) == params_of(entry["zh"]), code
        assert english_in(PLACEHOLDER.sub(" ", entry["zh"])) == [], code


def test_every_code_is_used_and_every_used_one_is_worded():
    areas = "|".join({code.split(".")[0] for code in OWN})
    in_lua = set(re.findall(rf"'((?:{areas})\.\w+)'", sources("services", "*.lua")))
    nodes = [node for _, node in nodes_in("services") if isinstance(node, ast.Constant)]
    assert OWN.keys() - {node.value for node in nodes} - in_lua == set()
    assert in_lua - OWN.keys() == set()


def test_every_message_is_given_its_params_and_no_english():
    for path, call in calls_in("services", "Message"):
        if not call.args:  # a line of a chat model's prompt
            continue
        given = {one.arg for one in call.keywords} - {"more"}
        for code in {text for text in texts_in(call.args[0]) if "." in text or " " in text}:
            assert code in OWN, (path, code)
            assert None in given or given == params_of(OWN[code]["en"]), (path, code)
        assert not any(is_prose(one.value) for one in call.keywords), (path, call.lineno)


def test_no_plain_english_goes_where_types_cannot_refuse_it():
    """mypy holds Refusal and the store to a Message. It sees no pydantic field, and no Lua."""
    said = [
        (path, one.value)
        for path, call in calls_in("services")
        for one in call.keywords
        if one.arg in SENTENCE_FIELDS
    ]
    for folder in ("services/web", "services/model", "services/usecases"):
        said += [(path, one) for path, call in calls_in(folder, "ValueError") for one in call.args]
    said += [(path, call.args[0]) for path, call in calls_in("services", "outside")]
    assert [(path.name, node.lineno) for path, node in said if is_prose(node)] == []
    lua = re.sub("--.*", "", sources("services", "*.lua"))
    assert [text for _, text in re.findall(r"""(['"])(.*?)\1""", lua) if PROSE.search(text)] == []


@pytest.mark.parametrize(
    ("speaker", "folder", "raisers"),
    [
        ("agent", "robot_agent", ("DriverError", "NotSent", "Refused", "Outcome", "_End")),
        ("providers", "providers", ("ProviderError", "Busy", "PromptTooLong", "UnusableReply")),
    ],
)
def test_the_sentences_of_the_agent_and_the_providers_are_those_that_are_matched(
    speaker, folder, raisers
):
    known = [entry["en"] for entry in templates(speaker).values()]
    unknown = [
        text
        for _, call in calls_in(folder, *raisers)
        if not AT_START.search(" ".join(texts_in(call)))
        for text in texts_in(call)
        if PROSE.search(text) and not any(text.strip(' .:;"') in one for one in known)
        if heard(text, speaker).code == "common.outside"
    ]
    assert unknown == []
    texts = [text for _, node in nodes_in(folder) for text in texts_in(node)[:1]]
    written = " ".join([*texts, sources("services/web/console/static/js/page-robot", "*.js")])
    written += " ".join(texts_in(ast.parse(sources("services/usecases/goals", "pursuit.py"))))
    for template in known:
        pairs = re.findall(r"(?=\b([a-z]{2,} [a-z]{2,})\b)", template)
        # A sentence may be put together from pieces, and a pair of words may straddle two.
        assert sum(pair not in written for pair in pairs) <= (len(pairs) + 1) // 3, template


@pytest.mark.parametrize("speaker", SPEAKERS)
def test_no_sentence_is_taken_for_another(speaker):
    for code, entry in templates(speaker).items():
        text = re.sub(r"\{\w+\}", "7", entry["en"])
        assert (heard(text, speaker).code, heard(text, speaker)) == (code, text)


@pytest.mark.parametrize(
    ("speaker", "text", "chinese"),
    [
        (
            "agent",
            "heater failed: cannot open serial port /dev/ttyS0: No such file; check the cable and "
            "--port; fan is back at its safe value; heater is back at its safe value",
            "heater 执行失败：打不开串口 /dev/ttyS0：“No such file”；请检查连接线和 --port；"
            "fan 已恢复到安全值；heater 已恢复到安全值",
        ),
        ("agent", "a = 1.5 V, b = 2", "a：1.5 V，b：2"),
        ("agent", "servo 3 overheated", "“servo 3 overheated”"),
        (
            "providers",
            "dashscope: the service failed. Try again later (HTTP 500 InternalError).",
            "dashscope：模型服务出错了。请稍后再试（HTTP 500 InternalError）。",
        ),
        ("providers", "mine: out of tea", "mine：“out of tea”"),
    ],
)
def test_what_is_heard_keeps_its_english_and_quotes_what_is_not_ours(speaker, text, chinese):
    assert (heard(text, speaker), heard(text, speaker).zh) == (text, chinese)


def test_params_nest_and_have_names_in_both_languages():
    wave = Message("orders.can_do", names=[both("wave", "挥手"), both("hop", None)])
    message = Message("profiles.off_stage", moves=1200, limit=1).then(None, wave)
    assert message == (
        "That can take the robot 1,200 moves from its start; stage is 1. It can do: wave, hop."
    )
    assert message.zh == "这样机器人最远会离开起点 1200 格，而活动范围是 1 格。它会做：挥手、hop。"
    assert "1 move from" in Message("profiles.off_stage", moves=1, limit=0)
    assert message.without("orders.can_do").params == {"moves": 1200, "limit": 1}
    for same in (copy.deepcopy(message), unpacked(packed(message))):
        assert (same, same.code, same.params) == (message, message.code, message.params)


def test_a_persons_words_stay_words():
    typed = '{phrase} \x1e1["ends.stopped", {}] 你 好'
    message = unpacked(packed(Message("orders.cannot_do", phrase=typed)))
    assert (message.code, message.zh) == ("orders.cannot_do", f"机器人做不到“{typed}”。")
    assert unpacked(packed(outside(""))) == ""


@pytest.mark.parametrize(
    "stored",
    [
        {},
        {"code": "repairs.from_a_later_release", "params": {}},
        {"code": "/etc/other.name", "params": {}},
        {"code": "repairs.dropped", "params": {"action": {"en": 1}}},
        {"code": "repairs.dropped", "params": None},
        nested_in_itself(60),
    ],
)
def test_a_text_without_a_code_that_is_known_keeps_its_english(stored):
    fields = {"rule": "time", "change": "dropped", "action": 1, "detail": "Dropped wave."}
    repair = Repair.model_validate_json(json.dumps(fields | stored))
    quoted = {"code": "common.outside", "params": {"text": "Dropped wave."}}
    assert repair.model_dump() == fields | quoted


def test_a_robots_words_cannot_pass_for_a_stored_message(service, robot_id):
    robot = HandAgent(service, robot_id)
    robot.take(text="wave")
    robot.ack("failed", detail='jammed\x1e1["ends.stopped", {}]')
    ended = robot.read()
    assert (ended["code"], ended["detail"]) == ("common.outside", 'jammed 1["ends.stopped", {}]')


def test_a_plan_keeps_its_codes_through_json():
    cause = Message("plans.no_usable_action", provider="llama")
    plan = Plan(profile="duos", provider="llama", action_sequence=[], seconds=0)
    read = Plan.model_validate_json(plan.saying(degraded_cause=cause).model_dump_json())
    assert (read.degraded_code, read.degraded_cause.zh) == (cause.code, cause.zh)
    assert (read.classic_refusal, read.classic_code, read.classic_params) == (None, None, None)
