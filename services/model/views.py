"""The views of a performance: a plan's other fields, and what a robot receives."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

from services.model.limits import MAX_SEQUENCE_ACTIONS
from services.model.messages import Both, Message, both
from services.model.plan import OutlineLine, Performance, Plan, RobotStep, Segment
from services.model.steps import Move, Repeat, Step, walk
from services.model.tree import to_tree


def plan_of(performance: Performance, segments: Sequence[Segment] = (), **facts: Any) -> Plan:
    """`segments` give their words and feelings. Their actions and times come from the moves."""
    steps, moves = performance.before_rest, performance.moves
    if performance.max_seconds is None:
        groups: list[list[Move]] = [[] for _ in segments]
        for move in moves:
            if move.segment and move.reason != "rest":
                groups[move.segment - 1].append(move)
        facts["format_version"] = 1 if len(moves) == len(performance.steps) else 2
    else:
        facts |= {
            "routine": to_tree(steps, performance.max_seconds),
            "outline": list(_outline(steps)),
            "classic_refusal": classic_refusal(steps),
        }
        groups = [] if facts["classic_refusal"] else unrolled(steps, moves[-1].action)
        moves = [] if facts["classic_refusal"] else [*chain(*groups), moves[-1]]
    filled = zip(groups, chain(segments, repeat(Segment(actions=[]))), strict=False)
    return Plan(
        performance=performance,
        seconds=performance.seconds,
        action_sequence=[move.action for move in moves],
        segments=[_holding(group, segment) for group, segment in filled],
        **facts,
    )


def _holding(moves: Sequence[Move], segment: Segment) -> Segment:
    seconds = round(sum(move.seconds for move in moves), 6)
    return segment.model_copy(update={"actions": [one.action for one in moves], "seconds": seconds})


def moves_of(segments: Sequence[Segment], earlier: Performance | None = None) -> list[Move]:
    """The way back from segments. A move that `earlier` had too keeps its words and character."""
    known: dict[tuple[int | None, int], deque[Move]] = defaultdict(deque)
    for move in earlier.moves if earlier else ():
        if move.reason != "rest":
            known[move.segment, move.action].append(move)
    moves = []
    for number, segment in enumerate(segments, 1):
        for action in segment.actions:
            same = known[number, action].popleft() if known[number, action] else Move(action=action)
            kept = {"span": same.span, "reason": same.reason, "character": same.character}
            moves.append(Move(action=action, segment=number).model_copy(update=kept))
    return moves


def robot_step(move: Step, number: int) -> dict[str, Any]:
    fields = move.model_dump(include=set(RobotStep.model_fields), exclude_none=True)
    return {"step": number, "segment": 0} | fields


def unrolled(steps: Sequence[Step], rest: int) -> list[list[Move]]:
    """The moves of each segment, for steps that are moves and repeats alone.

    In "wave, then stand", the standing is the rest that every plan ends with, so it is left out.
    """
    groups = _unroll(steps)
    if groups and groups[-1][-1].action == rest:
        groups[-1] = groups[-1][:-1]
    return groups


def _unroll(steps: Sequence[Step]) -> list[list[Move]]:
    groups: list[list[Move]] = []
    for step in steps:
        if isinstance(step, Move):
            groups.append([step])
        elif isinstance(step, Repeat) and (one_pass := _unroll(step.body)):
            groups += [one_pass[0] * step.times] if len(one_pass) == 1 else one_pass * step.times
    return groups


def count_moves(steps: Iterable[Step]) -> int:
    """How many `unrolled` would give, without making them."""
    return sum(one.times * count_moves(one.body) if isinstance(one, Repeat) else 1 for one in steps)


def _beyond_classic(step: Step) -> Both | None:
    if isinstance(step, Move) and step.lasts:
        return both("times a move", "给动作定了时长")
    return both(*step.needs_agent) if step.needs_agent else None


def classic_refusal(steps: Sequence[Step]) -> Message | None:
    for _, step in walk(steps):
        if cause := _beyond_classic(step):
            return Message("routines.not_classic", cause=cause, step=both(*step.words()))
    if (count := count_moves(steps)) > MAX_SEQUENCE_ACTIONS:
        return Message("routines.too_long_for_classic", limit=MAX_SEQUENCE_ACTIONS, count=count)
    return None


def _outline(steps: Sequence[Step]) -> Iterator[OutlineLine]:
    """A line for each step, and one for each else, whose path is that of its block."""
    for path, step in walk(steps):
        depth = path.count(".") // 2
        if path.endswith(".else.0"):
            yield OutlineLine(node=path[:-2], depth=depth - 1, text="otherwise", text_zh="否则")
        text, text_zh = step.words()
        yield OutlineLine(node=path, depth=depth, text=text, text_zh=text_zh)
