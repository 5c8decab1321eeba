"""A routine that a client sent back. Only its choices are read, and each is checked."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter, ValidationError

from robot_agent.routine import MAX_DEPTH, VERSION
from services.model import Refusal
from services.model.validation import describe
from services.orders.nodes import (
    MAX_NODES,
    Act,
    If,
    Node,
    Read,
    Use,
    blocks,
    certain_readings,
    skill_named,
)
from services.profiles import Profile

_BODY: TypeAdapter[list[Node]] = TypeAdapter(list[Node])
_LONGEST_CAUSE = 400


def read_tree(
    tree: dict[str, Any], profile: Profile, check_action: Callable[[int], object]
) -> list[Node]:
    if type(tree.get("version")) is not int or tree["version"] != VERSION:
        raise _refusal(f"version must be {VERSION}")
    _check_size(tree.get("body"))
    try:
        body = _BODY.validate_python(tree["body"])
    except ValidationError as error:
        raise _refusal(f"body.{describe(error)}") from None

    def check(block: list[Node], path: str, read: set[str]) -> None:
        for index, node in enumerate(block):
            if isinstance(node, Act):
                check_action(node.action)
            elif cause := _fault(node, profile, read):
                raise _refusal(f"{path}.{index}: {cause}")
            for name, inner in blocks(node).items():
                check(inner, f"{path}.{index}.{name}", read)
            read = read | set(certain_readings([node]))

    check(body, "body", set())
    return body


def _refusal(cause: str) -> Refusal:
    cause = cause[:_LONGEST_CAUSE].encode(errors="replace").decode()
    return Refusal("invalid_routine", f"The plan's routine is wrong: {cause}.")


def _check_size(body: object) -> None:
    """Level by level, so that no depth of JSON can exhaust the stack."""
    if not isinstance(body, list) or not body:
        raise _refusal("body must be a list of one node or more")
    level, count = [body], 0
    for _ in range(MAX_DEPTH + 1):
        count += sum(map(len, level))
        if count > MAX_NODES:
            raise _refusal(f"it has more than {MAX_NODES:,} nodes")
        level = [
            node[name]
            for block in level
            for node in block
            if isinstance(node, dict)
            for name in ("body", "then", "else", "otherwise")
            if isinstance(node.get(name), list)
        ]
    if level:
        raise _refusal(f"blocks nest at most {MAX_DEPTH} deep")


def _fault(node: Node, profile: Profile, read: set[str]) -> str | None:
    if isinstance(node, Use):
        try:
            skill_named(node.name, profile).checked(node.arguments)
        except KeyError:
            return f"the profile {profile.name} has no skill {reprlib.repr(node.name)}"
        except ValueError as error:
            return str(error)
    if isinstance(node, Read) and all(node.sensor != one.name for one in profile.sensors):
        return f"the profile {profile.name} has no sensor {reprlib.repr(node.sensor)}"
    if isinstance(node, If) and node.sensor not in read:
        return f"{reprlib.repr(node.sensor)} is compared with no reading before it"
    if list(blocks(node).values()) == [[]]:
        return "the loop is empty"
    return None
