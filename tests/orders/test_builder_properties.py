import random

import cn2an
from hypothesis import given, settings
from hypothesis import strategies as st

from robot_agent import routine
from services.model import Limits, Plan, Refusal
from services.orders.explicit import plan_from_edit
from services.profiles import Profile
from tests.orders.routing import BOARD, CAP, CATALOG, DUOS, refused, routed
from tests.support.scripted import ScriptedProvider

ROVER = Profile.model_validate(BOARD.model_dump() | {"actions": DUOS.actions})
NO_CAP = 86_400
ACTIONS = {
    1: ("wave", "挥手"),
    8: ("squat", "蹲下"),
    9: ("go forward", "前进"),
    10: ("go back", "后退"),
}
SENSORS = {"voltage": ("电压", "V"), "temperature": ("温度", "°C")}
COMPARISONS = {
    ">": ("above", "大于"),
    ">=": ("at least", "不低于"),
    "<": ("less than", "小于"),
    "<=": ("at most", "不超过"),
    "==": ("equal to", "等于"),
    "!=": ("not equal to", "不等于"),
}


def random_block(dice, depth=0, read=(), may_exit=False):
    """Every block is short, but one path usually goes deep."""
    nodes, read = [], list(read)
    for _ in range(dice.randint(1, 3)):
        ops = ["action", "light", "value", "wait", "read"]
        if depth < routine.MAX_DEPTH and not any("body" in one or "then" in one for one in nodes):
            ops += ["repeat", "every", *["if"] * 2 * bool(read)] * 3
        nodes.append(random_node(dice, dice.choice(ops), depth, read))
    return nodes + [{"op": "exit"}] * (may_exit and dice.random() < 0.3)


def random_node(dice, op, depth, read):
    if op == "read":
        read.append(dice.choice(list(SENSORS)))
        return {"op": op, "sensor": read[-1]}
    if op == "if":
        node = {"op": op, "sensor": dice.choice(read), "compare": dice.choice(list(COMPARISONS))}
        otherwise = random_block(dice, depth + 1, read, True) if dice.random() < 0.4 else []
        then = random_block(dice, depth + 1, read, True)
        return node | {"value": dice.randint(-8, 8) / 4, "then": then, "else": otherwise}
    if op in ("repeat", "every"):
        node = {"op": op, "times": dice.randint(1, 2), "body": random_block(dice, depth + 1, read)}
        return node | ({"seconds": dice.randint(1, 30)} if op == "every" else {})
    return {
        "action": {"op": "action", "action": dice.choice(list(ACTIONS))},
        "light": {"op": "skill", "name": "light", "arguments": {"on": dice.random() < 0.5}},
        "value": {"op": "skill", "name": "value", "arguments": {"value": dice.randint(0, 100)}},
        "wait": {"op": "wait", "seconds": dice.randint(1, 40) / 2},
    }[op]


def phrases(block, chinese, number):
    for node in block:
        yield wordings(node, number)[chinese]
        yield from phrases(node.get("body", node.get("then", [])), chinese, number)
        if node.get("else"):
            yield ("otherwise then", "否则就")[chinese]
            yield from phrases(node["else"], chinese, number)
        if "body" in node or "then" in node:
            yield ("end", "结束")[chinese] + ("" if "body" in node else (" if", "判断")[chinese])


def wordings(node, number):
    seconds, times = number(node.get("seconds", 0)), number(node.get("times", 0))
    name, unit = SENSORS.get(node.get("sensor"), ("", ""))
    if node["op"] == "if":
        (english, chinese), value = COMPARISONS[node["compare"]], number(node["value"])
        return (
            f"if the {node['sensor']} is {english} {value} {unit}",
            f"若{name}{chinese}{value}{unit}",
        )
    if node.get("name") == "value":
        value = number(node["arguments"]["value"])
        return f"set the value to {value}", f"把数值设为{value}"
    on = node.get("arguments", {}).get("on")
    return {
        "action": ACTIONS.get(node.get("action")),
        "skill": ("turn on the light", "开灯") if on else ("turn off the light", "关灯"),
        "wait": (f"wait {seconds} seconds", f"等待{seconds}秒"),
        "repeat": (f"repeat {times} times", f"重复{times}次"),
        "every": (f"every {seconds} s, {times} times in all", f"每隔{seconds}秒共{times}次"),
        "read": (f"read the {node.get('sensor')}", f"读取{name}"),
        "exit": ("exit", "退出任务"),
    }[node["op"]]


def choices(block):
    """A tree without what the profile adds to it."""
    added = {"action": ("name", "seconds"), "skill": ("seconds",)}
    return [
        {
            key: choices(value) if isinstance(value, list) else value
            for key, value in node.items()
            if key not in ("send", "unit", *added.get(node["op"], ()))
        }
        for node in block
    ]


def random_routine(seed):
    dice = random.Random(seed)
    return [{"op": "read", "sensor": "voltage"}, *random_block(dice, read=["voltage"])]


def in_digits(value):
    return f"{value:g}"


def in_chinese(value):
    return cn2an.an2cn(in_digits(value))


@given(st.integers(0, 10**9), st.sampled_from(["，", "。", "\n", ";\r\n"]), st.integers(0, 2))
@settings(max_examples=100)
def test_a_tree_put_into_words_is_read_back(seed, separator, style):
    body = random_routine(seed)
    text = separator.join(phrases(body, style > 0, in_chinese if style == 2 else in_digits))
    plan = routed(text, ROVER, max_seconds=NO_CAP)
    assert choices(plan.routine["body"]) == body, text
    routine.validate(plan.routine)
    saved = Plan.model_validate_json(plan.model_dump_json())
    limits = Limits(max_seconds=NO_CAP)
    assert plan_from_edit(saved, ROVER, limits, catalog=CATALOG, routine_max_seconds=CAP) == plan


@given(st.integers(0, 10**9))
@settings(max_examples=40)
def test_chinese_needs_no_punctuation(seed):
    body = random_routine(seed)
    text = "".join(phrases(body, True, in_digits)).replace("结束判断", "判断结束")
    # A bare 结束 next to 重复 or 判断 would be another word.
    if not any(pair in text for pair in ("结束重复", "结束判断")):
        assert choices(routed(text, ROVER, max_seconds=NO_CAP).routine["body"]) == body, text


class Rover:
    """A host for the agent's interpreter that keeps time and position."""

    def __init__(self, dice):
        self.clock = self.position = self.farthest = 0
        self.read = lambda node: dice.randint(-9, 9) / 4
        self.now = lambda: self.clock
        self.halted = lambda: False
        self.report = lambda path, detail: None

    def sleep(self, seconds):
        self.clock += seconds

    def perform(self, node):
        self.clock += node["seconds"]
        self.position += {9: 1, 10: -1}.get(node.get("action"), 0)
        self.farthest = max(self.farthest, abs(self.position))


@given(st.integers(0, 10**9))
@settings(max_examples=40)
def test_no_run_outlasts_the_plan_or_leaves_an_accepted_stage(seed):
    text = ", ".join(phrases(random_routine(seed), False, in_digits))
    plan = routed(text, ROVER, max_seconds=NO_CAP)
    rover = Rover(random.Random(seed))
    assert routine.run(plan.routine, rover).result == "done"
    assert rover.clock <= plan.seconds + 0.001
    assert routed(text, ROVER, max_seconds=rover.clock + 0.001)
    if rover.farthest:
        assert "stage" in str(refused(text, ROVER, max_seconds=NO_CAP, stage=rover.farthest - 1))


FRAGMENTS = (
    "wave|挥手|go back|四步|twice|3 times|0|1.5|一百|don't|别|stop|停|exit|again|then|finally|"
    "first|end|"
    "end if|end loop|else|否则|else if above 2|if below 1 V|若大于3度|"
    "until above 1|break|read voltage|"
    "every 2 s|每隔3秒|for 9 s|共2次|repeat 2 times|forever|keep waving|wait 1 s|in 2 s|light on|"
    "turn it off|set value to|do nothing|stop dancing|please|and|,|,|,|、|\n|1."
)
MUDDLES = st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=9).map(" ".join)


@given(MUDDLES | st.text(st.characters()), st.sampled_from(["auto", "command"]))
@settings(max_examples=800)
def test_any_text_gives_a_sound_plan_or_none_or_a_refusal(text, mode):
    try:
        plan = routed(text, ROVER, mode=mode, provider=ScriptedProvider())
    except Refusal as refusal:
        assert str(refusal).encode()
        return
    if plan is None:
        assert mode == "auto"
        return
    assert plan_from_edit(plan, ROVER, Limits(), catalog=CATALOG, routine_max_seconds=CAP) == plan
    if plan.routine:
        routine.validate(plan.routine)
    if plan.classic_refusal is None:
        actions = [one for segment in plan.segments for one in segment.actions]
        assert plan.action_sequence == [*actions, 0]
