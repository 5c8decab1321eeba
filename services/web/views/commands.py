from __future__ import annotations

import time
from dataclasses import replace

from flask import request

from services.delivery.commands import QueueOptions
from services.delivery.records import Command, Robot
from services.orders.stops import is_stop
from services.usecases.read_command import read_command
from services.usecases.stop import record_stop, stop_for_a_pupil, stop_if_asked
from services.usecases.target import target_for
from services.web.context import admit, fleet, planning
from services.web.routing import Routes, idempotency_key
from services.web.schemas.commands import CommandBody, CommandsPage, CommandsQuery, Receipt
from services.web.schemas.routine_reports import ReadingsQuery
from services.web.schemas.schedules import ScheduleReceipt
from services.web.views.refusals import QUEUEING, SEQUENCE, TEXT
from services.web.views.schedules import schedule_or_scene

routes = Routes("Commands")

_COMMANDS = "/v1/robots/{robot_id}/commands"
_COMMAND = _COMMANDS + "/{command_id}"


def _with_stop_in_words(body: CommandBody) -> CommandBody:
    """A stop that was previewed and is sent as its plan must stop as its text does."""
    if body.plan and body.plan.kind == "stop":
        return body.model_copy(update={"plan": None, "text": "stop", "mode": "auto"})
    return body


def _is_only_a_stop(robot_id: str, body: CommandBody) -> bool:
    body = _with_stop_in_words(body)
    return stop_for_a_pupil(fleet().store, robot_id, body.text, body.mode)


@routes.add(
    "POST",
    _COMMANDS,
    status=202,
    errors=(
        *TEXT,
        *SEQUENCE,
        *QUEUEING,
        "invalid_plan",
        "needs_agent",
        "needs_model",
        "command_cancelled",
        "not_found",
        "ambiguous_story",
    ),
    headers=(("Idempotency-Key", "Sent again, it gets the first answer and queues nothing."),),
    is_only_a_stop=_is_only_a_stop,
)
def submit_command(robot_id: str, body: CommandBody) -> Receipt | ScheduleReceipt:
    """Queue a text, a sequence or an edited plan.

    The answer comes at once, and a story is planned afterwards. "Stop" or 停 on its own cancels
    the robot's commands without latching. So does a text that opens with a stop, even if its
    rest is refused. An order that names a time makes a schedule instead, and one that names a
    scene of the library starts that.
    """
    store, key = fleet().store, request.headers.get("Idempotency-Key") or None
    body = _with_stop_in_words(body)
    stop = stop_if_asked(store, robot_id, body.text, body.mode, key)
    options = QueueOptions(
        robot_id,
        body.ttl_seconds or planning().settings.command_ttl_seconds,
        replace=body.queue == "replace",
        idempotency_key=idempotency_key(),  # It is checked only now, after any stop.
        pinned=bool(body.profile),
    )
    if stop and body.text and is_stop(body.text):
        command_id, _ = record_stop(store, planning().catalog, options, body.text)
    else:
        robot, earlier = store.robots.get_with_replay(robot_id, key)
        queued = earlier or _queue(robot, options, body)
        if isinstance(queued, ScheduleReceipt):
            return queued
        command_id = queued
    return Receipt(command_id=command_id, state="queued", halt=stop.halt if stop else None)


def _queue(robot: Robot, options: QueueOptions, body: CommandBody) -> str | ScheduleReceipt:
    admit()
    options = replace(options, received_at=time.monotonic())
    target = target_for(robot, planning().catalog, body.profile, body.limits())
    submitter = fleet().submitter
    if body.plan is not None:
        return submitter.edited(target, options, body.plan)
    if body.action_sequence is not None:
        return submitter.sequence(target, options, body.action_sequence, "calm")
    if body.mode == "goal":
        return fleet().goals.submit(target, options, body.text or "")
    if taken := schedule_or_scene(target, options, body):
        return taken
    return submitter.text(target, options, body.text or "", body.mode, body.narrate)


@routes.add("GET", _COMMANDS)
def list_commands(robot_id: str, query: CommandsQuery) -> CommandsPage:
    """A robot's queue and history."""
    found = fleet().store.commands.page(robot_id, before=query.before, limit=query.limit + 1)
    page = found[: query.limit]
    return CommandsPage(commands=page, next=page[-1].number if found != page else None)


@routes.add("GET", _COMMAND, errors=("not_found",))
def get_command(robot_id: str, command_id: str, query: ReadingsQuery) -> Command:
    """One command, with its plan, progress, timeline and readings."""
    store, catalog = fleet().store, planning().catalog
    return read_command(store, catalog, robot_id, command_id, query.readings_after)


@routes.add("DELETE", _COMMAND, errors=("not_found",))
def cancel_command(robot_id: str, command_id: str) -> Receipt:
    """Cancel a command. One that has ended keeps its end."""
    store = fleet().store
    state = store.commands.cancel(robot_id, command_id)
    halt = store.robots.get(robot_id).halt
    was_held = halt is not None and halt.command_id == command_id
    return Receipt(command_id=command_id, state=state, halt=halt if was_held else None)
