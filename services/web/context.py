"""What views reach: the app's parts, and the checks that every submission passes."""

from __future__ import annotations

from dataclasses import dataclass

from flask import current_app, request

from services.model import Refusal
from services.web.load import Load
from services.wiring import Fleet, Planning

EXTENSION = "storymotion"


@dataclass(frozen=True)
class Context:
    planning: Planning
    fleet: Fleet | None
    load: Load


def context() -> Context:
    found: Context = current_app.extensions[EXTENSION]
    return found


def planning() -> Planning:
    return context().planning


def fleet() -> Fleet:
    if (found := context().fleet) is None:
        raise Refusal("not_found", "`storymotion preview` has no robots. Run `storymotion serve`.")
    return found


def admit() -> None:
    """Comes before new work, and never before a stop or an ack."""
    here = context()
    here.load.refuse_if_behind()
    if here.fleet:
        here.fleet.store.check_rate_limit(
            request.remote_addr or "", here.planning.settings.rate_limit_per_minute
        )
