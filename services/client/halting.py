"""Waits for a robot to confirm a stop."""

from __future__ import annotations

import time
from contextlib import suppress

from services.client.http import Client, Json
from services.model import Refusal, SetupError

# An agent confirms once the robot is at rest.
_PATIENCE_SECONDS = 5
_PAUSE_SECONDS = 0.1
_UNKNOWN = {
    "state": "sent",
    "message": "The service does not say that the robot has halted, so it may still be moving.",
}


def halt_in(reply: Json) -> Json:
    """An older service gives none, and nor does a robot that runs another command."""
    return dict(reply.get("halt") or _UNKNOWN)


def is_still(halt: Json) -> bool:
    return halt["state"] in ("idle", "confirmed")


def await_halt(client: Client, robot_id: str, reply: Json) -> Json:
    """The latest `halt`, starting from a stop's reply. The stop holds even if a look-up fails."""
    client, deadline = client.without_retries(), time.monotonic() + _PATIENCE_SECONDS
    while reply.get("halt") and reply["halt"]["state"] == "sent" and time.monotonic() < deadline:
        time.sleep(_PAUSE_SECONDS)
        with suppress(SetupError, Refusal):
            reply = client.robot(robot_id)
    return halt_in(reply)
