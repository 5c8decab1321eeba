"""Whether a robot is known to be still: a stop that is sent is not yet a robot that has halted."""

from __future__ import annotations

import json
import math
from typing import Any, Literal

from pydantic import BaseModel, Field

_MESSAGES = {
    "idle": "The robot held no command, so it has nothing to confirm.",
    "sent": "The robot has NOT confirmed that it has halted, so it may still be moving.",
    "finishing": "A classic robot cannot be interrupted: it finishes the actions {actions}, "
    "which takes at most {seconds} s more.",
    "confirmed": "The robot has confirmed that it is still.",
}
_OVERDUE = "A classic robot cannot be interrupted. It should have finished, but has not said so."


class Halt(BaseModel):
    """What is known of a robot once its running command has been taken from it."""

    state: Literal["idle", "sent", "finishing", "confirmed"] = Field(
        description="`idle`: it held nothing. `sent`: its agent has not confirmed. `finishing`: a "
        "classic robot performs what it holds. `confirmed`: it has reported that it is still."
    )
    command_id: str | None = Field(description="The command that it held.")
    seconds_left: float | None = Field(
        description="For `finishing`: the longest that it goes on, by its profile's timings."
    )
    message: str = Field(description="The same, in words.")


def halt_from(reply: dict[str, Any]) -> Halt | None:
    """Reads the `halt` of a script's reply. There is none while a command runs."""
    if not (stored := reply.get("halt")):
        return None
    message, seconds = _MESSAGES[stored["state"]], None
    if stored["state"] == "finishing":
        seconds = stored["left"] / 1000
        actions = json.loads(stored["sequence"])
        message = message.format(actions=actions, seconds=math.ceil(seconds))
    return Halt(
        state=stored["state"],
        command_id=stored.get("command"),
        seconds_left=seconds,
        message=_OVERDUE if seconds == 0 else message,
    )
