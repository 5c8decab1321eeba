"""The routine tree and its interpreter, which has no I/O and no clock of its own."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from robot_agent import shapes
from robot_agent.place import Place
from robot_agent.shapes import Check

VERSIONS = (1, 2)  # 2 adds `safe` and `relative` to skills
MAX_DEPTH = 8
# A routine that needs exactly its time limit must not fail because of a little overhead.
_LIMIT_SLACK_SECONDS = 0.5
_RAN_UNTIL = "the loop ran until its"

Node = dict[str, Any]

_COMPARISONS = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
}
_COMPARE = Check(" or ".join(_COMPARISONS), lambda value: value in list(_COMPARISONS))
_BOUND = {"binding": shapes.OBJECT.or_null()}
_MOTION = {"name": shapes.LINE, "seconds": shapes.SECONDS, "send": shapes.LINE, **_BOUND}
# Each kind of step (its `op`) with its fields. `_Interpreter._<op>` is the kind's handler.
FIELDS: dict[str, dict[str, Check]] = {
    "action": {
        "action": shapes.WHOLE,
        **_MOTION,
        "finish": shapes.LINE.or_null(),
        "lasts": shapes.SECONDS.or_null(),  # a timed walk's time, which `seconds` repeats
    },
    "skill": {
        "arguments": shapes.OBJECT,
        **_MOTION,
        "relative": shapes.FLAG.or_null(),
        "safe": shapes.OBJECT.or_null(),
    },
    "wait": {"seconds": shapes.SECONDS},
    "repeat": {"times": shapes.WHOLE, "body": shapes.LIST},
    "every": {"seconds": shapes.PERIOD, "times": shapes.WHOLE.or_null(), "body": shapes.LIST},
    "read": {"sensor": shapes.LINE, "unit": shapes.TEXT, "send": shapes.LINE, **_BOUND},
    "if": {
        "sensor": shapes.LINE,
        "compare": _COMPARE,
        "value": shapes.NUMBER,
        "then": shapes.LIST,
        "else": shapes.LIST,
    },
    "exit": {},
}
_SAFE = {"arguments": shapes.OBJECT, "seconds": shapes.SECONDS, "send": shapes.LINE, **_BOUND}
_RANGE = {
    "type": shapes.TEXT,
    "minimum": shapes.NUMBER,
    "maximum": shapes.NUMBER,
    "scale": shapes.PERIOD,
}
_OP = Check("one of " + ", ".join(FIELDS), lambda value: value in list(FIELDS))


class RoutineError(ValueError):
    """A tree that cannot be run. The message names the node."""


def validate(tree: object) -> None:
    if not isinstance(tree, dict):
        raise RoutineError("a routine must be an object")
    if type(tree.get("version")) is not int or tree["version"] not in VERSIONS:
        raise RoutineError("routine: version must be 1 or 2; a later one needs a newer agent")
    _require(tree, "routine", {"max_seconds": shapes.PERIOD, "body": shapes.LIST})
    sensors_read = set()
    for path, node in walk(tree):
        _require(node, path, {"op": _OP})
        _require(node, path, FIELDS[node["op"]])
        if node["op"] == "skill":
            _validate_skill(node, path)
        if _blocks(node) and path.count(".") // 2 >= MAX_DEPTH:
            raise RoutineError(f"{path}: blocks nest at most {MAX_DEPTH} deep")
        if node["op"] == "read":
            sensors_read.add(node["sensor"])
        elif node["op"] == "if" and node["sensor"] not in sensors_read:
            raise RoutineError(f"{path}: {node['sensor']} is compared before it is read")


def _validate_skill(node: Node, path: str) -> None:
    if node.get("safe") is not None:
        _require(node["safe"], f"{path}.safe", _SAFE)
    if node.get("relative"):
        if [shapes.NUMBER.passes(one) for one in node["arguments"].values()] != [True]:
            raise RoutineError(f"{path}: a relative skill takes one number")
        _require((node.get("binding") or {}).get("parameter"), f"{path}.binding.parameter", _RANGE)


def number_in(reading: object, unit: str) -> float | None:
    try:
        value = float(str(reading).strip().removesuffix(unit))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def walk(tree: Node) -> Iterator[tuple[str, Node]]:
    """Every node with its path, in reading order."""
    return _walk(tree["body"], "body")


def _walk(block: list[Node], prefix: str) -> Iterator[tuple[str, Node]]:
    for index, node in enumerate(block):
        yield f"{prefix}.{index}", node
        for name in _blocks(node):
            yield from _walk(node[name], f"{prefix}.{index}.{name}")


def _blocks(node: Node) -> list[str]:
    return [name for name, check in FIELDS[node["op"]].items() if check is shapes.LIST]


def _require(node: object, path: str, fields: dict[str, Check]) -> None:
    if fault := shapes.fault(node, fields):
        raise RoutineError(f"{path}: {fault}")


class Outcome(NamedTuple):
    """How a command ended."""

    result: str  # done, failed, stopped or expired
    detail: str = ""  # the cause, for a person

    @property
    def is_cut_short(self) -> bool:
        """An endless loop is done at its time limit, but that may fall between an on and an off."""
        return self.result != "done" or self.detail.startswith(_RAN_UNTIL)


class Host(Protocol):
    """What a routine needs from outside. `sleep` and `perform` return early on a halt."""

    def now(self) -> float: ...
    def halted(self) -> bool: ...
    def sleep(self, seconds: float) -> None: ...
    def perform(self, node: Node) -> None: ...
    def read(self, node: Node) -> object: ...
    def report(self, path: str, detail: str) -> None: ...


def run(tree: Node, host: Host, place: Place | None = None) -> Outcome:
    """Run a valid tree until it is `done`, `failed` or `stopped`. A host error passes through."""
    place = place or Place()
    interpreter = _Interpreter(host, tree["max_seconds"], place)
    try:
        interpreter.block(tree["body"], "body")
    except _End as end:
        if end.outcome != Outcome("done"):
            return end.outcome
    place.node, place.passes = f"body.{len(tree['body'])}", []
    return Outcome("done", ", ".join(interpreter.latest.values()))


class _End(Exception):
    def __init__(self, result: str, detail: str = "") -> None:
        self.outcome = Outcome(result, detail)


class _Interpreter:
    def __init__(self, host: Host, max_seconds: float, place: Place) -> None:
        self._host = host
        self._place = place
        self._max_seconds = max_seconds
        self._deadline = host.now() + max_seconds
        self._readings: dict[str, float] = {}
        self.latest: dict[str, str] = {}  # each sensor's latest reading, as a person reads it
        self._endless = False

    def block(self, nodes: list[Node], prefix: str) -> None:
        self._checkpoint()
        for index, node in enumerate(nodes):
            self._place.node = f"{prefix}.{index}"
            getattr(self, f"_{node['op']}")(node, f"{prefix}.{index}")
            self._checkpoint()

    def _checkpoint(self, seconds_needed: float = 0) -> None:
        if self._host.halted():
            raise _End("stopped")
        if self._host.now() + seconds_needed > self._deadline + _LIMIT_SLACK_SECONDS:
            raise self._out_of_time()

    def _out_of_time(self) -> _End:
        limit = f"time limit of {self._max_seconds:g} s"
        if self._endless:
            return _End("done", f"{_RAN_UNTIL} {limit}")
        return _End("failed", f"the routine was cut short by its {limit}")

    def _sleep_until(self, moment: float, *, hits_limit: bool = False) -> None:
        hits_limit = hits_limit or moment > self._deadline + _LIMIT_SLACK_SECONDS
        self._host.sleep(max(0, (self._deadline if hits_limit else moment) - self._host.now()))
        self._checkpoint()
        if hits_limit:
            raise self._out_of_time()

    def _action(self, node: Node, path: str) -> None:
        # Halting mid-move can tip a robot over, so a move that would pass the limit never starts.
        self._checkpoint(node["seconds"])
        self._host.report(path, node["name"])
        self._host.perform(node)

    _skill = _action

    def _wait(self, node: Node, path: str) -> None:
        self._host.report(path, f"wait {node['seconds']:g} s")
        self._sleep_until(self._host.now() + node["seconds"])

    def _repeat(self, node: Node, path: str) -> None:
        for _ in self._passes(node["times"], path):
            self.block(node["body"], f"{path}.body")

    def _passes(self, times: int | None, path: str) -> Iterator[int]:
        around = self._place.passes
        for number in itertools.count() if times is None else range(times):
            self._place.node, self._place.passes = f"{path}.body.0", [*around, number]
            yield number
        loop, _, index = path.rpartition(".")
        self._place.node, self._place.passes = f"{loop}.{int(index) + 1}", around

    def _every(self, node: Node, path: str) -> None:
        endless = node.get("times") is None
        self._endless |= endless
        due = self._host.now()
        for number in self._passes(node.get("times"), path):
            if number:
                # A slow pass delays the next one; missed passes are not made up in a burst.
                due = max(due + node["seconds"], self._host.now())
                self._sleep_until(due, hits_limit=endless and due >= self._deadline)
            self.block(node["body"], f"{path}.body")

    def _read(self, node: Node, path: str) -> None:
        reading = self._host.read(node)
        self._checkpoint()
        if (value := number_in(reading, node["unit"])) is None:
            raise _End("failed", f"reading {node['sensor']} gave {reading!r:.80}, not a number")
        self._readings[node["sensor"]] = value
        self.latest[node["sensor"]] = f"{node['sensor']} = {value:.10g} {node['unit']}".rstrip()
        self._host.report(path, self.latest[node["sensor"]])

    def _if(self, node: Node, path: str) -> None:
        if node["sensor"] not in self._readings:
            raise _End("failed", f"{node['sensor']} is compared before it is read")
        holds = _COMPARISONS[node["compare"]](self._readings[node["sensor"]], node["value"])
        branch = "then" if holds else "else"
        self.block(node[branch], f"{path}.{branch}")

    def _exit(self, node: Node, path: str) -> None:
        self._host.report(path, "exit")
        raise _End("done")
