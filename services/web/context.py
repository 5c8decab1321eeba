"""What views reach: the app's parts, and the checks that every submission passes."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from flask import current_app, request

from services.delivery.outage import Outage
from services.model import Message, Refusal
from services.model.program import PROGRAM
from services.model.users import User
from services.web.access import USER
from services.web.load import Load
from services.wiring import Fleet, Planning

EXTENSION = "storymotion"
# A key's own limit is this many pupils' worth, so that made-up X-Pupil values gain little.
_PUPILS_FOR_A_KEY = 60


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
        raise Refusal("not_found", Message("web.preview", program=PROGRAM))
    return found


def user() -> User:
    """Who calls a route that is meant for teachers or pupils."""
    found: User = request.environ[USER]
    return found


def admit() -> None:
    """Refuses new work under overload or over the rate limit. Never call it for a stop or ack."""
    here = context()
    here.load.refuse_if_behind()
    if here.fleet:
        with suppress(Outage):  # A stop that was kept comes before the work that follows it.
            here.fleet.store.stops.catch_up()
        limit = here.planning.settings.rate_limit_per_minute
        for client, share in _rate_limits():
            here.fleet.store.check_rate_limit(client, limit * share)


def _rate_limits() -> list[tuple[str, int]]:
    """A class is behind one address, so each pupil is counted apart from it and from the others."""
    caller = request.environ.get(USER)
    if caller and caller.role == "pupil":
        return [(f"pupil:{caller.pupil_id}", 1), (caller.key_id, _PUPILS_FOR_A_KEY)]
    return [(request.remote_addr or "", 1)]
