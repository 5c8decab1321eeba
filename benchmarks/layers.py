"""What each layer adds to a real model's answers: the schema, `last_action`, and the director.

    python -m benchmarks.layers http://127.0.0.1:8080/v1 [--stories N] [--lang en|zh]

Every layer gets the same shipped stories, cut into the same segments by `mock`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import click
import requests
from rich.console import Console
from rich.progress import track
from rich.table import Table

from providers.base import ActionRequest, Answer, Gesture, ProviderError
from providers.errors import UnusableReply
from providers.llama import LlamaProvider
from providers.mock import MockProvider
from services.choreography.planner import StoryPlanner
from services.evaluation.rows import read_rows, shipped_files
from services.model import Limits, Plan
from services.profiles import Profile, load_catalog
from services.profiles.request import PlanRequest
from tests.support.rules import broken_rules

Proposal = tuple[object, ...]


class _WithoutSchema(LlamaProvider):
    def _request(
        self, method: str, path: str, deadline: float, body: dict[str, Any] | None = None
    ) -> tuple[requests.Response, str]:
        free = body and {name: value for name, value in body.items() if name != "response_format"}
        return super()._request(method, path, deadline, free)


class _Proposing(MockProvider):
    """Segments as `mock` does, and takes its actions from elsewhere."""

    def __init__(self, propose: Callable[[ActionRequest], Proposal]) -> None:
        self._propose = propose

    def choose_actions(self, request: ActionRequest) -> Answer[Proposal]:
        return Answer(self._propose(request), "model")


def _plan(text: str, profile: Profile, propose: Callable[[ActionRequest], Proposal]) -> Plan:
    return StoryPlanner(_Proposing(propose)).plan(PlanRequest(text, profile, mode="story"))


def _ask(model: LlamaProvider, request: ActionRequest, counts: Counter[str]) -> Proposal:
    try:
        proposal = model.choose_actions(request).value
    except UnusableReply:
        counts["replies"] += 1
        return ()
    known = {card.id for card in request.choices}
    counts["replies"] += 1
    counts["usable"] += all(one in known for one in map(_id, proposal))
    return proposal


def _id(value: object) -> int | None:
    action = value.action if isinstance(value, Gesture) else value
    return action if isinstance(action, int) else None


def _undirected(
    text: str, profile: Profile, model: LlamaProvider, counts: Counter[str], *, last_action: bool
) -> list[Proposal]:
    """The model's answers as they are, each told only of its own earlier answers, if of any."""
    requests: dict[str, ActionRequest] = {}

    def note(request: ActionRequest) -> Proposal:
        requests.setdefault(request.text, request)
        return ()

    _plan(text, profile, note)
    proposals: dict[str, Proposal] = {}
    for request in sorted(requests.values(), key=lambda request: request.is_last):
        said = (_id(value) for proposal in proposals.values() for value in proposal)
        earlier = tuple(one for one in said if last_action and one and one in profile.by_id)
        proposals[request.text] = _ask(model, replace(request, earlier_actions=earlier), counts)
    # They are legal if the director would change none of them.
    directed = _plan(text, profile, lambda request: proposals[request.text])
    proposed = [_id(value) for proposal in proposals.values() for value in proposal]
    counts["legal"] += list(directed.action_sequence[:-1]) == proposed
    return list(proposals.values())


def _directed(
    text: str, profile: Profile, model: LlamaProvider, counts: Counter[str]
) -> list[Proposal]:
    plan = _plan(text, profile, lambda request: _ask(model, request, counts))
    counts["legal"] += not broken_rules(plan, profile, Limits(), text)
    return [tuple(segment.actions) for segment in plan.segments]


def _count_seams(profile: Profile, story: Sequence[Proposal], counts: Counter[str]) -> None:
    moving = [[_id(value) for value in proposal] for proposal in story if proposal]
    for before, after in pairwise(moving):
        seam = (before[-1], after[0])
        counts["seams"] += 1
        counts["clean"] += seam[0] != seam[1] and seam not in profile.forbidden_neighbours


@click.command(help=__doc__)
@click.argument("url")
@click.option("--model", default="default", help="For servers that hold several.")
@click.option("--stories", default=8, type=click.IntRange(1), show_default=True)
@click.option("--lang", default="en", type=click.Choice(["en", "zh"]), show_default=True)
def main(url: str, model: str, stories: int, lang: str) -> None:
    catalog = load_catalog()
    profile = catalog.get("duos")
    rows = [row for file in shipped_files() for row in read_rows(file, catalog)]
    texts = [row.text for row in rows if row.is_story and row.language == lang][:stories]
    free, bound = _WithoutSchema(url, model), LlamaProvider(url, model)
    layers: dict[str, Callable[[str, Counter[str]], list[Proposal]]] = {
        "prompt alone": lambda text, n: _undirected(text, profile, free, n, last_action=False),
        "+ schema": lambda text, n: _undirected(text, profile, bound, n, last_action=False),
        "+ last_action": lambda text, n: _undirected(text, profile, bound, n, last_action=True),
        "+ director": lambda text, n: _directed(text, profile, bound, n),
    }
    table = Table("layer", "usable replies", "seams with no repeat or clash", "legal stories")
    for name, perform in layers.items():
        counts: Counter[str] = Counter()
        for text in track(texts, name, console=Console(stderr=True)):
            try:
                _count_seams(profile, perform(text, counts), counts)
                counts["stories"] += 1
            except ProviderError as error:
                raise click.ClickException(str(error)) from None
        shares = (("usable", "replies"), ("clean", "seams"), ("legal", "stories"))
        table.add_row(name, *(f"{counts[part]}/{counts[whole]}" for part, whole in shares))
    Console().print(table)


if __name__ == "__main__":
    main()
