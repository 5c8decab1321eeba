"""A routine in words, for a person to check before it runs."""

from __future__ import annotations

from providers.base import SlotValue
from services.model import OutlineLine
from services.orders.nodes import (
    Act,
    Every,
    If,
    Node,
    Read,
    Repeat,
    Use,
    Wait,
    blocks,
    sensor_named,
    skill_named,
)
from services.profiles import Profile
from services.profiles.devices import Parameter, plain

_COMPARISONS = {
    ">": ("above", "大于"),
    ">=": ("at least", "大于等于"),
    "<": ("below", "小于"),
    "<=": ("at most", "小于等于"),
    "==": ("equal to", "等于"),
    "!=": ("not equal to", "不等于"),
}


def outline(block: list[Node], profile: Profile, path: str = "body") -> list[OutlineLine]:
    """A line for each node, and one for each else, whose path is that of its block."""
    depth = path.count(".") // 2
    lines = []
    for index, node in enumerate(block):
        here = f"{path}.{index}"
        text, text_zh = describe(node, profile)
        lines.append(OutlineLine(node=here, depth=depth, text=text, text_zh=text_zh))
        for name, inner in blocks(node).items():
            if name == "else" and inner:
                lines.append(
                    OutlineLine(node=f"{here}.else", depth=depth, text="otherwise", text_zh="否则")
                )
            lines += outline(inner, profile, f"{here}.{name}")
    return lines


def describe(node: Node, profile: Profile) -> tuple[str, str]:
    """In English and in Chinese."""
    if isinstance(node, Act):
        action = profile.by_id[node.action]
        return spoken(action.name), action.name_zh
    if isinstance(node, Use):
        return _skill(node, profile)
    if isinstance(node, Wait):
        return f"wait {plain(node.seconds)} s", f"等待 {plain(node.seconds)} 秒"
    if isinstance(node, Repeat):
        return f"repeat {_times(node.times)}", f"重复 {node.times} 次"
    if isinstance(node, Every):
        text, text_zh = f"every {plain(node.seconds)} s", f"每隔 {plain(node.seconds)} 秒"
        if node.times is None:
            return text, text_zh
        return f"{text}, {_times(node.times)} in all", f"{text_zh}，共 {node.times} 次"
    if isinstance(node, Read):
        return f"read {spoken(node.sensor)}", f"读取{sensor_named(node.sensor, profile).name_zh}"
    if isinstance(node, If):
        sensor = sensor_named(node.sensor, profile)
        compare, compare_zh = _COMPARISONS[node.compare]
        value = f"{plain(node.value)} {sensor.unit}".rstrip()
        return (
            f"if {spoken(sensor.name)} is {compare} {value}",
            f"若{sensor.name_zh}{compare_zh} {value}",
        )
    return "exit", "退出任务"


def spoken(name: str) -> str:
    return name.replace("_", " ")


def _times(times: int) -> str:
    return "once" if times == 1 else f"{times} times"


def _skill(node: Use, profile: Profile) -> tuple[str, str]:
    skill = skill_named(node.name, profile)
    name = spoken(skill.name)
    values = [(one, _value(one, node.arguments[one.name])) for one in skill.parameters]
    if len(values) != 1:
        listed = ", ".join(f"{spoken(one.name)} = {value}" for one, value in values)
        suffix = f" ({listed})" if listed else ""
        return name + suffix, skill.name_zh + suffix
    parameter, value = values[0]
    if parameter.type == "boolean":
        return f"turn {name} {value}", f"{'打开' if value == 'on' else '关闭'}{skill.name_zh}"
    return f"set {name} to {value}", f"把{skill.name_zh}设为 {value}"


def _value(parameter: Parameter, value: SlotValue) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, str) else f"{plain(value)} {parameter.unit}".rstrip()
