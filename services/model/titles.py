"""What a plan is called in a history, when it came without its text."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from unicodedata import east_asian_width

from services.model.plan import Plan, Segment


def text_of(segments: Iterable[Segment]) -> str:
    """Their words, with a space between two of them unless the writing has none."""
    parts = [text for segment in segments if (text := segment.text.strip())]
    gaps = [
        "" if _is_wide(one[-1]) or _is_wide(other[0]) else " " for one, other in pairwise(parts)
    ]
    return "".join(part + gap for part, gap in zip(parts, [*gaps, ""], strict=False))


def titles_of(plan: Plan) -> tuple[str, str]:
    """In English and in Chinese. The second is empty where the plan has its writer's own words."""
    if plan.kind == "command":
        return _orders_in(plan.segments), ""
    if not plan.outline:
        return text_of(plan.segments), ""
    english, chinese = plan.outline[0].text, plan.outline[0].text_zh
    for before, line in pairwise(plan.outline):
        opens, closes = line.depth > before.depth, line.depth < before.depth
        english += (": " if opens else "; " if closes else ", ") + line.text
        chinese += ("：" if opens else "；" if closes else "，") + line.text_zh
    return english, chinese


def _orders_in(segments: list[Segment]) -> str:
    """Nothing once they are edited, since their words then name other actions."""
    if any(one.source == "operator" for one in segments):
        return ""
    parts = [text for one in segments if (text := one.text.strip())]
    return ("，" if parts and _is_wide(parts[0][-1]) else ", ").join(parts)


def _is_wide(character: str) -> bool:
    return east_asian_width(character) in "WF"
