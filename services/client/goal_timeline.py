"""A goal's timeline as lines for a person, or for the model that sent it."""

from __future__ import annotations

from collections.abc import Iterator

from services.client.http import Json

_RESULTS = {"done": "done", "setback": "failed", "failed": "failed", "stopped": "stopped"}


def goal_lines(command: Json) -> Iterator[tuple[str, str]]:
    """Each proposal, refusal, result, reading and answer, with its label. Lines only get added."""
    orders: dict[int, str] = {}
    for event in command["timeline"]:
        kind, detail = event["type"], event.get("detail") or ""
        if kind == "proposed":
            orders[event.get("step") or 0] = event["orders"][0]
            yield kind, "; ".join(event["orders"])
        elif kind in ("refused", "answered"):
            yield kind, detail
        elif kind == "step" and (result := _RESULTS.get(event["result"])):
            if order := orders.get(event["step"]):
                yield result, f"{order}: {detail}" if detail else order
            elif detail:
                yield "readings" if event["result"] in ("done", "setback") else result, detail
