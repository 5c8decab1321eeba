"""A plan, for a person at a terminal."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from services.choreography.canonical import canonical
from services.model import OutlineLine, Plan, Segment
from services.model.characters import NARRATOR, Line
from services.model.steps import Move, Say, Step
from services.profiles import Profile

_LONGEST_TEXT = 160  # characters of one segment; the JSON has them all


def print_plan(plan: Plan, profile: Profile | None, text: str = "") -> None:
    """Without the profile, actions are shown by id alone. `text` is what the plan was made from."""
    console = Console(emoji=False)
    if plan.outline:
        console.print(_tree(plan.outline))
    elif plan.kind == "stop":
        console.print("A stop: it cancels the robot's commands.")
    elif plan.segments:
        console.print(_table(plan.segments, profile))
        if plan.kind == "story" and plan.performance:
            console.print()
            console.print(_timeline(plan.performance.before_rest, text))
        if plan.lines and plan.format_version == 1:
            console.print()
            console.print(_lines(plan.lines))
    for note in _notes(plan):
        console.print(note, soft_wrap=True)


def _table(segments: Sequence[Segment], profile: Profile | None) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("#", justify="right", no_wrap=True)
    table.add_column("Text", overflow="fold")
    table.add_column("Emotion", no_wrap=True)
    table.add_column("Actions", no_wrap=True)
    table.add_column("Seconds", justify="right", no_wrap=True)
    table.add_column("Source", no_wrap=True)
    for number, segment in enumerate(segments, 1):
        actions = [_plain(_label(action, profile), "cyan") for action in segment.actions]
        table.add_row(
            str(number),
            _excerpt(segment),
            _plain(f"{segment.emotion} {segment.intensity}"),
            Text("\n").join(actions) or "-",
            f"{segment.seconds:.1f}",
            _plain(segment.source),
        )
    return table


def _timeline(steps: Sequence[Step], text: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("At", justify="right", no_wrap=True)
    has_characters = any(getattr(step, "character", None) for step in steps)
    if has_characters:
        table.add_column("Who", overflow="fold", max_width=16)
    table.add_column("Step", no_wrap=True)
    table.add_column("Words", overflow="fold")
    table.add_column("Reason", no_wrap=True)
    for step in steps:
        at, words = f"{step.at or 0:.1f}", text[slice(*step.span)] if step.span else ""
        who = [_plain(getattr(step, "character", None) or "", "magenta")] * has_characters
        if isinstance(step, Say):
            table.add_row(at, *who, "say", _plain(step.text))
        elif isinstance(step, Move):
            name = _plain(f"{step.action} {step.name}", "cyan")
            table.add_row(at, *who, name, _plain(_shortened(words), "cyan"), step.reason)
        else:
            table.add_row(
                at, *who, _plain(step.words()[0], "dim"), _plain(_shortened(words), "dim")
            )
    return table


def _lines(lines: Sequence[Line]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Who", overflow="fold", max_width=16)
    table.add_column("Says", overflow="fold")
    for line in lines:
        table.add_row(_plain(line.character or NARRATOR, "magenta"), _plain(_shortened(line.text)))
    return table


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 3] + "..."


def _excerpt(segment: Segment) -> Text:
    if not segment.text and segment.source == "director":
        return Text("(back to the start)", "dim")
    text = canonical(segment.text).text if "\n" in segment.text else segment.text
    return _plain(_shortened(text))


def _label(action: int, profile: Profile | None) -> str:
    known = profile.by_id.get(action) if profile else None
    return f"{action} {known.name}" if known else str(action)


def _tree(outline: Sequence[OutlineLine]) -> Tree:
    root = Tree("Routine")
    branch = [(-1, root)]
    for line in outline:
        branch = [(depth, node) for depth, node in branch if depth < max(line.depth, 0)]
        branch.append((line.depth, branch[-1][1].add(_plain(line.text))))
    return root


def _notes(plan: Plan) -> list[Text]:
    notes = [Text()]
    repaired: dict[str, list[str]] = {}
    for number, segment in enumerate(plan.segments, 1):
        for detail in dict.fromkeys(repair.detail for repair in segment.repairs):
            repaired.setdefault(detail, []).append(str(number))
    for words, numbers in repaired.items():
        noun = "Segment" if len(numbers) == 1 else "Segments"
        notes.append(_plain(f"{noun} {', '.join(numbers)}: {words}", "dim"))
    if plan.classic_refusal:
        notes.append(_plain(plan.classic_refusal, "yellow"))
    if plan.degraded:
        notes.append(_plain(f"Degraded: {plan.degraded_cause}", "yellow"))
    if plan.characters:
        notes.append(_plain(f"Characters: {', '.join(one.name for one in plan.characters)}"))
    if plan.action_sequence:
        notes.append(_plain(f"Sequence: {plan.action_sequence}", "bold"))
    length = f"{'at most ' if plan.kind == 'routine' else ''}{plan.seconds:.1f} s"
    facts = f"emotion {plan.emotion}, profile {plan.profile}, provider {plan.provider}"
    return [*notes, _plain(f"{plan.kind.capitalize()}, {length}, {facts}")]


def _plain(text: str, style: str = "") -> Text:
    """Never markup, and without the characters that steer a terminal or reverse a line."""
    spaced = " ".join(text.split())
    return Text("".join(c for c in spaced if unicodedata.category(c) not in ("Cc", "Cf")), style)
