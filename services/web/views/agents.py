"""What robots call besides the poll."""

from __future__ import annotations

from flask import Response, request
from pydantic import BaseModel, Field

from robot_agent.bundle import build_zipapp
from services.delivery.robot_protocol import Caller
from services.delivery.routine_reports import RoutineReports
from services.model.coded import unmarked
from services.profiles.dialect import Dialect
from services.web import polling
from services.web.context import fleet, planning
from services.web.routing import Routes
from services.web.schemas.agents import AckBody, AckReply

routes = Routes(polling.ENDPOINT.tag)
routes.endpoints.append(polling.ENDPOINT)

_DETAIL_CHARACTERS = 500


@routes.add("POST", "/ack/{robot_id}", errors=("robot_id_in_use",), who="robot")
def ack(robot_id: str, body: AckBody) -> AckReply:
    """Report on a command.

    Classic firmware sends `command_id` alone, after the whole sequence. An agent reports each
    step. Acks may repeat and arrive in any order. `expired` says that `expires_in` ran out before
    step 1. A routine is one step, with `progress` and `node` on repeated `started` reports.
    The start of words or of a pause is a `started` with `index` in place of `step`.
    """
    caller = Caller(robot_id, polling.bearer_token(request.environ), body.agent, body.instance)
    if body.step and (body.readings or body.devices or body.place):
        RoutineReports(fleet().store).note(
            caller,
            body.command_id,
            body.readings or [],
            body.devices,
            body.place,
            body.sent_at,
            **body.model_dump(include={"step", "result", "progress"}),
        )
    found = fleet().store.robot_protocol.ack(
        caller,
        body.command_id,
        detail=unmarked(body.detail[:_DETAIL_CHARACTERS]) if body.detail else None,
        **body.model_dump(include={"step", "result", "progress", "node", "index", "aloud"}),
    )
    return AckReply(status="success" if found else "not_found")


class SerialReply(BaseModel):
    """What an agent's serial driver needs from a profile."""

    serial: Dialect | None = Field(description="Null if the profile has no `[serial]` table.")


@routes.add("GET", "/serial/{profile}", who="anyone", errors=("unknown_profile",))
def get_serial_table(profile: str) -> SerialReply:
    """What a profile's serial board says and expects. It needs no key: robots have none."""
    return SerialReply(serial=planning().catalog.get(profile).serial)


class TopicsReply(BaseModel):
    """What an agent's MQTT driver needs from a profile before its first command."""

    topics: list[str] = Field(description="Where devices report states, readings and last wills.")


@routes.add("GET", "/topics/{profile}", who="anyone", errors=("unknown_profile",))
def get_topics(profile: str) -> TopicsReply:
    """The MQTT topics that an agent listens to. It needs no key: robots have none."""
    return TopicsReply(topics=planning().catalog.get(profile).watched_topics)


@routes.add("GET", "/agent.pyz", who="anyone", media_type="application/zip")
def download_agent() -> Response:
    """The robot's program as one file, for Python 3.9 or later."""
    return Response(build_zipapp(), mimetype="application/zip")
