"""The routes for shows."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress

from flask import Response

from services.choreography.casting_request import Member
from services.delivery.records import Cue
from services.delivery.show_records import Show, ShowSummary
from services.delivery.shows import Shows
from services.delivery.store import Store
from services.model import Refusal
from services.model.show import ShowPlan
from services.usecases.shows.end import cancel_show as cancel
from services.usecases.target import target_for
from services.web.context import admit, context, fleet, planning
from services.web.load import Load
from services.web.routing import Routes, idempotency_key
from services.web.schemas.shows import ShowBody, ShowPlanBody, ShowReceipt, ShowsPage, ShowsQuery
from services.web.views.refusals import CASTING, SHOW_PLAN
from services.web.views.streams import HEARTBEAT, HEARTBEAT_SECONDS, event_stream, message

planning_routes = Routes("Shows")  # They need no Redis.
routes = Routes("Shows")

_SHOW = "/v1/shows/{show_id}"


@planning_routes.add("POST", "/v1/show-plans", who="pupil", errors=SHOW_PLAN)
def create_show_plan(body: ShowPlanBody) -> ShowPlan:
    """Plan a show, to rehearse it. No robot has to be there, and none moves."""
    admit()
    order, catalog = body.order(), planning().catalog

    def member(robot_id: str) -> Member:
        if robot_id in body.profiles:
            return Member(robot_id, catalog.get(body.profiles[robot_id]), order.limits)
        target = target_for(fleet().store.robots.get(robot_id), catalog, None, order.limits)
        return Member(robot_id, target.profile, target.limits)

    members = {robot_id: member(robot_id) for robot_id in set(order.cast.values())}
    return planning().previewer.show(order.request(members), catalog)


@routes.add(
    "POST",
    "/v1/shows",
    status=202,
    errors=(*SHOW_PLAN, *CASTING),
    headers=(("Idempotency-Key", "Sent again, it gets the first answer and starts nothing."),),
)
def start_show(body: ShowBody) -> ShowReceipt:
    """Have several robots perform one story.

    It takes all of its robots or none, and starts when all are ready. The answer comes once the
    story is planned.
    """
    starter, order = fleet().show_starter, body.order()
    starter.stop_if_asked(order)
    key = idempotency_key()
    if not (show_id := starter.earlier(key)):
        admit()
        show_id = starter.start(order, key)
    return ShowReceipt(show_id=show_id, state="queued")


@routes.add("GET", "/v1/shows")
def list_shows(query: ShowsQuery) -> ShowsPage:
    """The latest shows."""
    return ShowsPage(shows=fleet().shows.recent(query.limit))


@routes.add("GET", _SHOW, errors=("not_found",))
def get_show(show_id: str) -> Show:
    """One show, with its plan and each member's progress."""
    return fleet().shows.get(show_id)


@routes.add("DELETE", _SHOW, errors=("not_found",))
def cancel_show(show_id: str) -> ShowSummary:
    """Cancel a show for all its robots. One that has ended keeps its end."""
    return cancel(fleet().shows, show_id)


@routes.add(
    "GET", _SHOW + "/events", media_type="text/event-stream", errors=("not_found", "overloaded")
)
def stream_show(show_id: str) -> Response:
    """Follow a show, as server-sent events.

    A `snapshot`, whose data is the ShowSummary, comes first and after every change. A `cue`, whose
    data is a Cue, comes when a step starts. The stream ends with the show.
    """
    store, shows, load = fleet().store, fleet().shows, context().load
    shows.summary(show_id)  # A refusal gets its status before the stream begins.
    return event_stream(load, _events(store, shows, load, show_id))


def _events(store: Store, shows: Shows, load: Load, show_id: str) -> Iterator[str]:
    """Ends if Redis is unreachable, so that the client reconnects."""
    watching = store.listener.watch(shows.space(show_id).topic, keep_events=True)
    with load.holding(), watching as watch, suppress(Refusal):
        while True:
            show, closed = shows.summary(show_id)
            yield message("snapshot", show.model_dump_json())
            if closed:
                return
            if not watch.wait(HEARTBEAT_SECONDS):
                yield HEARTBEAT
            while watch.events:
                if (event := json.loads(watch.events.popleft()))["type"] == "cue":
                    yield message("cue", Cue(**event).model_dump_json())
