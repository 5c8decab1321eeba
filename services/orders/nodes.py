"""A routine as the operator chose it. What is sent, and its time, come from the profile."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr

from robot_agent.routine import VERSION
from services.model import Seconds
from services.profiles import Profile
from services.profiles.devices import Sensor, Skill

MAX_TIMES = 10_000
MAX_NODES = 1_000
SHORTEST_PERIOD = 0.1

Compare = Literal[">", ">=", "<", "<=", "==", "!="]
_Times = Annotated[int, Field(ge=1, le=MAX_TIMES)]


class _Node(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, validate_by_name=True)


class Act(_Node):
    op: Literal["action"] = "action"
    action: int
    # Who asked for it, and in which words: a segment's source and text.
    _asked: tuple[str, str] = PrivateAttr(("operator", ""))

    @classmethod
    def asked(cls, action: int, source: str, phrase: str) -> Act:
        node = cls(action=action)
        node._asked = (source, phrase)
        return node

    @property
    def origin(self) -> tuple[str, str]:
        return self._asked


class Use(_Node):
    op: Literal["skill"] = "skill"
    name: str
    arguments: dict[str, Any] = {}


class Wait(_Node):
    op: Literal["wait"] = "wait"
    seconds: Seconds


class Repeat(_Node):
    op: Literal["repeat"] = "repeat"
    times: _Times
    body: list[Node]


class Every(_Node):
    op: Literal["every"] = "every"
    seconds: Annotated[Seconds, Field(ge=SHORTEST_PERIOD)]
    times: _Times | None = None
    body: list[Node]


class Read(_Node):
    op: Literal["read"] = "read"
    sensor: str


class If(_Node):
    op: Literal["if"] = "if"
    sensor: str
    compare: Compare
    value: float
    then: list[Node]
    otherwise: list[Node] = Field(default_factory=list, validation_alias="else")


class Exit(_Node):
    op: Literal["exit"] = "exit"


Node = Annotated[Act | Use | Wait | Repeat | Every | Read | If | Exit, Field(discriminator="op")]

for _block in (Repeat, Every, If):
    _block.model_rebuild()


def blocks(node: Node) -> dict[str, list[Node]]:
    """A node's blocks, by their names in the tree."""
    if isinstance(node, If):
        return {"then": node.then, "else": node.otherwise}
    return {"body": node.body} if isinstance(node, Repeat | Every) else {}


def walk(block: list[Node], path: str = "body") -> list[tuple[str, Node]]:
    """Every node with its path, in reading order."""
    found: list[tuple[str, Node]] = []
    for index, node in enumerate(block):
        found.append((f"{path}.{index}", node))
        for name, inner in blocks(node).items():
            found += walk(inner, f"{path}.{index}.{name}")
    return found


def certain_readings(block: list[Node]) -> list[str]:
    """The sensors that are read whichever way the block goes, in order."""
    sensors: list[str] = []
    for node in block:
        if isinstance(node, Read):
            sensors.append(node.sensor)
        elif inner := [certain_readings(one) for one in blocks(node).values()]:
            sensors += [sensor for sensor in inner[0] if sensor in inner[-1]]
    return sensors


def skill_named(name: str, profile: Profile) -> Skill:
    return {skill.name: skill for skill in profile.skills}[name]


def sensor_named(name: str, profile: Profile) -> Sensor:
    return {sensor.name: sensor for sensor in profile.sensors}[name]


def to_tree(body: list[Node], profile: Profile, max_seconds: float) -> dict[str, Any]:
    """The JSON that the agent runs."""
    nodes = [_to_json(node, profile) for node in body]
    return {"version": VERSION, "max_seconds": max_seconds, "body": nodes}


def _to_json(node: Node, profile: Profile) -> dict[str, Any]:
    fields = node.model_dump(exclude={"body", "then", "otherwise"})
    if isinstance(node, Act):
        step = profile.by_id[node.action].step(0, 0)
        fields |= step.model_dump(exclude={"step", "segment"}, exclude_none=True)
    elif isinstance(node, Use):
        skill = skill_named(node.name, profile)
        arguments = skill.checked(node.arguments)
        fields |= {"arguments": arguments, "seconds": skill.seconds, "send": skill.line(arguments)}
    elif isinstance(node, Read):
        sensor = sensor_named(node.sensor, profile)
        fields |= {"unit": sensor.unit, "send": sensor.send or sensor.name}
    for name, inner in blocks(node).items():
        fields[name] = [_to_json(one, profile) for one in inner]
    return fields
