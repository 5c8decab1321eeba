"""What robots call besides the poll."""

from __future__ import annotations

from functools import cache

from flask import Response, request

from robot_agent.bundle import build_zipapp
from services.delivery.robot_protocol import Caller
from services.web import polling
from services.web.context import fleet
from services.web.routing import Routes
from services.web.schemas import AckBody, AckReply

routes = Routes(polling.ENDPOINT.tag)
routes.endpoints.append(polling.ENDPOINT)

_DETAIL_CHARACTERS = 500
_zipapp = cache(build_zipapp)


@routes.add("POST", "/ack/{robot_id}")
def ack(robot_id: str, body: AckBody) -> AckReply:
    """Report on a command.

    Classic firmware sends `command_id` alone, after the whole sequence. An agent reports each
    step. Acks may repeat and arrive in any order. `expired` says that `expires_in` ran out before
    step 1. A routine is one step, with `progress` and `node` on repeated `started` reports.
    """
    found = fleet().store.robot_protocol.ack(
        Caller(robot_id, polling.bearer_token(request.environ), body.agent),
        body.command_id,
        detail=body.detail[:_DETAIL_CHARACTERS] if body.detail else None,
        **body.model_dump(include={"step", "result", "progress", "node"}),
    )
    return AckReply(status="success" if found else "not_found")


@routes.add("GET", "/agent.pyz", media_type="application/zip")
def download_agent() -> Response:
    """The robot's program as one file, for Python 3.9 or later."""
    return Response(_zipapp(), mimetype="application/zip")
