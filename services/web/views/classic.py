"""The routes that deployed front ends and firmware use. Their replies never gain a key."""

from __future__ import annotations

import time
from dataclasses import replace
from datetime import datetime, timezone
from urllib.parse import quote

from flask import Response, after_this_request

from services.delivery.commands import QueueOptions
from services.model import Limits, Plan
from services.orders.stops import is_stop
from services.usecases.background import SWEEP_SECONDS
from services.usecases.stop import record_stop, stop_for_a_pupil, stop_if_asked
from services.usecases.target import Target, target_for
from services.web.context import admit, fleet, planning
from services.web.routing import Routes, check_robot_id
from services.web.schemas.classic import (
    ActionBody,
    ActionReply,
    CleanupPolicy,
    CleanupReply,
    EmotionBody,
    EmotionReply,
    Health,
)
from services.web.views.refusals import QUEUEING, SEQUENCE, TEXT

routes = Routes("Classic")


def _is_only_a_stop(body: EmotionBody) -> bool:
    robot_id = check_robot_id(body.client_id or planning().settings.default_client_id)
    return stop_for_a_pupil(fleet().store, robot_id, body.content, "auto")


@routes.add(
    "POST",
    "/emotion",
    errors=(*TEXT, *QUEUEING, "invalid_robot_id", "needs_agent", "command_cancelled"),
    is_only_a_stop=_is_only_a_stop,
)
def emotion(body: EmotionBody) -> EmotionReply:
    """Replace a robot's commands with a text, and wait for its whole plan.

    The headers X-Provider and X-Degraded say who planned it. X-Degraded-Cause, percent-encoded,
    says why a fallback was needed.
    """
    settings = planning().settings
    robot_id = check_robot_id(body.client_id or settings.default_client_id)
    options = QueueOptions(robot_id, settings.command_ttl_seconds, replace=True)
    store = fleet().store
    if stop_if_asked(store, robot_id, body.content, "auto") and is_stop(body.content):
        command_id, plan = record_stop(store, planning().catalog, options, body.content)
    else:
        admit()
        options = replace(options, received_at=time.monotonic())
        command_id, plan = fleet().submitter.text_and_wait(_target(robot_id), options, body.content)
    after_this_request(lambda response: _name_the_provider(response, plan))
    return EmotionReply(
        emotion=plan.emotion,
        action_sequence=plan.action_sequence,
        command_id=command_id,
        client_id=robot_id,
    )


@routes.add("POST", "/action/{robot_id}", errors=(*SEQUENCE, *QUEUEING))
def action(robot_id: str, body: ActionBody) -> ActionReply:
    """Append a sequence of actions to a robot's queue."""
    admit()
    options = QueueOptions(robot_id, planning().settings.command_ttl_seconds)
    command_id = fleet().submitter.sequence(
        _target(robot_id), options, body.action_sequence, body.emotion or "calm"
    )
    return ActionReply(command_id=command_id)


@routes.add("GET", "/health", who="anyone")
def health() -> Health:
    """Check that the service could store a stop. If not, the error names the cause."""
    fleet().store.stops.check()
    now = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
    return Health(timestamp=now, service="storymotion")


@routes.add("GET", "/cleanup", who="anyone")
def cleanup() -> CleanupReply:
    """Forget what is old. This is never needed: the service does so by itself."""
    fleet().store.sweep()
    policy = CleanupPolicy(
        interval_hours=round(SWEEP_SECONDS / 3600, 6),
        max_age_hours=planning().settings.history_max_hours,
    )
    return CleanupReply(message="Expiry is automatic", cleanup_policy=policy)


def _target(robot_id: str) -> Target:
    return target_for(fleet().store.robots.get(robot_id), planning().catalog, None, Limits())


def _name_the_provider(response: Response, plan: Plan) -> Response:
    response.headers["X-Provider"] = plan.provider
    response.headers["X-Degraded"] = str(plan.degraded).lower()
    if plan.degraded_cause:
        response.headers["X-Degraded-Cause"] = quote(plan.degraded_cause[:300], safe=" :/,()=")
    return response
