"""What views reach: the app's parts, and the checks that every submission passes."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from flask import current_app, request

from services.delivery.outage import Outage
from services.model import Refusal
from services.web.load import Load
from services.wiring import Fleet, Planning

EXTENSION = "storymotion"


@dataclass(frozen=True)
class Context:
    """The parts of one app."""

    planning: Planning  # settings, profiles and the text planner
    fleet: Fleet | None  # the store and robots; None under `storymotion preview`
    load: Load  # how busy this process is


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
    """Refuses new work under overload or over the rate limit. Never call it for a stop or ack."""
    here = context()
    here.load.refuse_if_behind()
    if here.fleet:
        with suppress(Outage):  # A stop that was kept comes before the work that follows it.
            here.fleet.store.stops.catch_up()
        here.fleet.store.check_rate_limit(
            request.remote_addr or "", here.planning.settings.rate_limit_per_minute
        )
