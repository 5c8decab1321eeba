"""A routine's steps as the JSON tree that agents run and saved plans hold, and back."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from services.model.errors import Refusal
from services.model.limits import MAX_ROUTINE_STEPS
from services.model.messages import Message, outside
from services.model.steps import CHOSEN, FILLED, BaseStep, Step, UseSkill, walk
from services.model.validation import describe

TREE_VERSIONS = (1, 2)
MAX_DEPTH = 8

# The tree is older than the performance, and has other words for two things.
_OPS = {"move": "action"}
_KEYS = {"period": "seconds"}
_BLOCKS = ("body", "then", "else", "otherwise")
_LONGEST_CAUSE = 400

Node = dict[str, Any]


@cache
def kinds_by_op() -> dict[str, type[BaseStep]]:
    kinds = {one.model_fields["kind"].default: one for one in get_args(get_args(Step)[0])}
    return {_OPS.get(name, name): kind for name, kind in kinds.items() if kind.in_routines}


@cache
def node_keys(kind: type[BaseStep], marks: tuple[str, ...] = (CHOSEN, FILLED)) -> dict[str, str]:
    """The fields that have one of these marks, each with its key in a node."""
    return {
        name: _KEYS.get(name, name)
        for name, field in kind.model_fields.items()
        if any(mark in field.metadata for mark in marks)
    }


def to_tree(steps: Sequence[Step], max_seconds: float) -> Node:
    """An agent that knows only version 1 fails a version 2, instead of ignoring a safe value."""
    skills = [step for _, step in walk(steps) if isinstance(step, UseSkill)]
    version = 2 if any(skill.safe or skill.relative for skill in skills) else 1
    return {"version": version, "max_seconds": max_seconds, "body": list(map(to_node, steps))}


def to_node(step: Step) -> Node:
    node = {"op": _OPS.get(step.kind, step.kind)}
    node |= {key: getattr(step, name) for name, key in node_keys(type(step)).items()}
    for key in ("finish", "lasts", "binding", "relative", "safe"):
        if node.get(key, "") is None:
            del node[key]
    return node | {name: list(map(to_node, block)) for name, block in step.blocks().items()}


def from_tree(tree: Node) -> list[Step]:
    """The steps of a tree that a client sent. Only what is chosen is read from it."""
    if type(tree.get("version")) is not int or tree["version"] not in TREE_VERSIONS:
        raise wrong_routine(Message("routines.wrong_version"))
    if not isinstance(tree.get("body"), list) or not tree["body"]:
        raise wrong_routine(Message("routines.no_body"))
    count = 0

    def choices(node: Any, depth: int) -> Any:
        nonlocal count
        if (count := count + 1) > MAX_ROUTINE_STEPS:
            raise wrong_routine(Message("routines.too_many_nodes", limit=MAX_ROUTINE_STEPS))
        op = node.get("op") if isinstance(node, dict) else None
        if not (isinstance(op, str) and (kind := kinds_by_op().get(op))):
            raise wrong_routine(
                Message("routines.unknown_op", known=list(kinds_by_op()), given=repr(op)[:40])
            )
        fields = {"kind": kind.model_fields["kind"].default}
        fields |= {
            name: node[key] for name, key in node_keys(kind, (CHOSEN,)).items() if key in node
        }
        for name in _BLOCKS:
            if isinstance(node.get(name), list) and depth == MAX_DEPTH:
                raise wrong_routine(Message("routines.too_deep", limit=MAX_DEPTH))
            if isinstance(node.get(name), list):
                fields[name] = [choices(inner, depth + 1) for inner in node[name]]
            elif name in node:
                fields[name] = node[name]
        return fields

    try:
        return _steps().validate_python([choices(node, 0) for node in tree["body"]], strict=True)
    except ValidationError as error:
        raise wrong_routine(describe(error, _path_in_tree)) from None


def _path_in_tree(field: str) -> str:
    path = field.removesuffix(".period") + ".seconds" * field.endswith(".period")
    return f"body.{path}"


def wrong_routine(cause: Message) -> Refusal:
    if len(cause) > _LONGEST_CAUSE:  # It quotes something that a client made huge.
        cause = outside(cause[:_LONGEST_CAUSE])
    return Refusal("invalid_routine", Message("routines.wrong", cause=cause))


@cache
def _steps() -> TypeAdapter[list[Step]]:
    return TypeAdapter(list[Step])
