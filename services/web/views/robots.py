"""The routes for robots' settings, stops, tokens and event streams."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flask import Response

from services.delivery.digests import digest
from services.delivery.records import Event, Robot
from services.delivery.robots import token_id
from services.delivery.store import Store
from services.model import Refusal
from services.usecases.disable_actions import with_disabled
from services.web.context import context, fleet, planning
from services.web.load import Load
from services.web.routing import Routes
from services.web.schemas.robots import (
    ResumeBody,
    ResumeReply,
    RobotSettings,
    RobotsPage,
    RobotsQuery,
    StopReply,
    Success,
    TokenReply,
)
from services.web.views.streams import HEARTBEAT, HEARTBEAT_SECONDS, event_stream, message

routes = Routes("Robots")

_ROBOT = "/v1/robots/{robot_id}"


@routes.add("GET", "/v1/robots", who="pupil")
def list_robots(query: RobotsQuery) -> RobotsPage:
    """The fleet, by id."""
    found = fleet().store.robots.page(after=query.after, limit=query.limit + 1)
    page = found[: query.limit]
    return RobotsPage(robots=page, next=page[-1].id if found != page else None)


@routes.add("GET", _ROBOT, who="pupil")
def get_robot(robot_id: str) -> Robot:
    """A robot's settings and presence. One that was never seen has the defaults."""
    return fleet().store.robots.get(robot_id)


@routes.add("PATCH", _ROBOT, errors=("unknown_profile", "unknown_action"))
def configure_robot(robot_id: str, body: RobotSettings) -> Robot:
    """Change a robot's settings. Queued commands that the new ones rule out fail."""
    robots = fleet().store.robots
    changes = body.model_dump(exclude_unset=True)
    robots.configure(robot_id, with_disabled(changes, robots.get(robot_id), planning().catalog))
    return robots.get(robot_id)


@routes.add("DELETE", _ROBOT, errors=("not_found",))
def delete_robot(robot_id: str) -> Success:
    """Cancel a robot's commands, and forget its history, settings, memories, token and stop."""
    fleet().store.robots.delete(robot_id)
    fleet().memories.record(robot_id).erase()
    return Success()


@routes.add("POST", _ROBOT + "/stop", who="pupil")
def stop_robot(robot_id: str) -> StopReply:
    """Cancel all of a robot's commands, and refuse new ones until it is resumed.

    This is no hardware emergency stop, and a classic robot finishes what it holds. `halt` says
    whether the robot has confirmed; the event `halted` tells when it does.
    """
    stop = fleet().store.stops.send(robot_id)
    return StopReply(stop_id=stop.id, cancelled=stop.cancelled, halt=stop.halt)


@routes.add("POST", _ROBOT + "/resume", errors=("stale_stop",))
def resume_robot(robot_id: str, body: ResumeBody) -> ResumeReply:
    """Let a stopped robot take commands again."""
    fleet().store.stops.catch_up()
    fleet().store.robots.resume(robot_id, body.stop_id)
    return ResumeReply()


@routes.add("POST", _ROBOT + "/token")
def issue_token(robot_id: str) -> TokenReply:
    """Issue or rotate a robot's token. Its polls and acks must then carry it."""
    token = fleet().store.robots.issue_token(robot_id)
    return TokenReply(token=token, token_id=token_id(digest(token)))


@routes.add("DELETE", _ROBOT + "/token")
def revoke_token(robot_id: str) -> Success:
    """Remove a robot's token."""
    fleet().store.robots.revoke_token(robot_id)
    return Success()


@routes.add("GET", _ROBOT + "/events", media_type="text/event-stream", errors=("overloaded",))
def stream_events(robot_id: str) -> Response:
    """Follow a robot, as server-sent events.

    The first is a `snapshot`, whose data is the Robot. It comes again whenever events may have
    been missed. Every other event is named by its type, and its data is an Event.
    """
    store, load = fleet().store, context().load
    store.robots.get(robot_id)  # An outage gets its 503 before the stream begins.
    return event_stream(load, _events(store, load, robot_id))


def _events(store: Store, load: Load, robot_id: str) -> Iterator[str]:
    """Ends if Redis is unreachable, so that the client reconnects."""
    watching = store.listener.watch(robot_id, keep_events=True)
    with load.holding(), watching as watch, suppress(Refusal):
        watch.missed = True
        while True:
            while watch.events:
                event = Event.model_validate_json(watch.events.popleft())
                yield message(event.type, event.model_dump_json(exclude_none=True))
            if watch.missed:
                watch.missed = False
                yield message("snapshot", store.robots.get(robot_id).model_dump_json())
            elif not watch.wait(HEARTBEAT_SECONDS):
                yield HEARTBEAT
