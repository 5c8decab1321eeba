from __future__ import annotations

from flask import request

from services.delivery.commands import QueueOptions
from services.delivery.records import Command
from services.model import Refusal
from services.orders.stops import is_stop
from services.usecases.read_command import read_command
from services.usecases.stop import stop_by_text
from services.usecases.target import target_for
from services.web.context import admit, fleet, planning
from services.web.routing import Routes
from services.web.schemas import CommandBody, CommandsPage, CommandsQuery, Receipt
from services.web.views.refusals import QUEUEING, SEQUENCE, TEXT

routes = Routes("Commands")

_COMMANDS = "/v1/robots/{robot_id}/commands"
_COMMAND = _COMMANDS + "/{command_id}"
_KEY_CHARACTERS = 255


@routes.add(
    "POST",
    _COMMANDS,
    status=202,
    errors=(*TEXT, *SEQUENCE, *QUEUEING, "invalid_plan", "needs_agent", "command_cancelled"),
    headers=(("Idempotency-Key", "Sent again, it gets the first answer and queues nothing."),),
)
def submit_command(robot_id: str, body: CommandBody) -> Receipt:
    """Queue a text, a sequence or an edited plan.

    The answer comes at once, and a story is planned afterwards. "Stop" or 停 on its own cancels
    the robot's commands without latching.
    """
    key = request.headers.get("Idempotency-Key") or None
    if key and len(key) > _KEY_CHARACTERS:
        raise Refusal("invalid_request", f"Idempotency-Key: at most {_KEY_CHARACTERS} characters.")
    robot, command_id = fleet().store.robots.get_with_replay(robot_id, key)
    if command_id:
        return Receipt(command_id=command_id, state="queued")
    catalog = planning().catalog
    options = QueueOptions(
        robot_id,
        body.ttl_seconds or planning().settings.command_ttl_seconds,
        replace=body.queue == "replace",
        idempotency_key=key,
        pinned=bool(body.profile),
    )
    # Neither the rate limit nor a wrong `profile` may hold up a stop.
    if body.text and body.mode != "story" and is_stop(body.text):
        command_id, _ = stop_by_text(fleet().store, catalog, robot, options, body.text)
        return Receipt(command_id=command_id, state="queued")
    admit()
    target, submitter = target_for(robot, catalog, body.profile, body.limits()), fleet().submitter
    if body.plan is not None:
        command_id = submitter.edited(target, options, body.plan)
    elif body.action_sequence is not None:
        command_id = submitter.sequence(target, options, body.action_sequence, "calm")
    else:
        command_id = submitter.text(target, options, body.text or "", body.mode)
    return Receipt(command_id=command_id, state="queued")


@routes.add("GET", _COMMANDS)
def list_commands(robot_id: str, query: CommandsQuery) -> CommandsPage:
    """A robot's queue and history."""
    found = fleet().store.commands.page(robot_id, before=query.before, limit=query.limit + 1)
    page = found[: query.limit]
    return CommandsPage(commands=page, next=page[-1].number if found != page else None)


@routes.add("GET", _COMMAND, errors=("not_found",))
def get_command(robot_id: str, command_id: str) -> Command:
    """One command, with its plan, progress and timeline."""
    return read_command(fleet().store, planning().catalog, robot_id, command_id)


@routes.add("DELETE", _COMMAND, errors=("not_found",))
def cancel_command(robot_id: str, command_id: str) -> Receipt:
    """Cancel a command. One that has ended keeps its end."""
    return Receipt(command_id=command_id, state=fleet().store.commands.cancel(robot_id, command_id))
