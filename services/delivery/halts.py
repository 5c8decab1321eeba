"""Whether a robot is known to be still: a stop that is sent is not yet a robot that has halted."""

from __future__ import annotations

import json
import math
from typing import Any, ClassVar, Literal

from pydantic import Field

from services.model import Message
from services.model.coded import Code, Coded, CodeParams, Said

_CODES = {"idle": "halts.idle", "sent": "halts.sent", "confirmed": "halts.confirmed"}


class Halt(Coded):
    """What is known of a robot once its running command has been taken from it."""

    state: Literal["idle", "sent", "finishing", "confirmed"] = Field(
        description="`idle`: it held nothing. `sent`: its agent has not confirmed. `finishing`: a "
        "classic robot performs what it holds. `confirmed`: it has reported that it is still."
    )
    command_id: str | None = Field(description="The command that it held.")
    seconds_left: float | None = Field(
        description="For `finishing`: the longest that it goes on, by its profile's timings."
    )
    message: Said = Field(description="The same, in words.")
    code: Code = None
    params: CodeParams = None

    message_fields: ClassVar[Any] = {"message": ("code", "params")}


def halt_from(reply: dict[str, Any]) -> Halt | None:
    """Reads the `halt` of a script's reply. There is none while a command runs."""
    if not (stored := reply.get("halt")):
        return None
    seconds = stored["left"] / 1000 if stored["state"] == "finishing" else None
    if seconds is None:
        message = Message(_CODES[stored["state"]])
    elif seconds:
        actions = json.loads(stored["sequence"])
        message = Message("halts.finishing", actions=actions, seconds=math.ceil(seconds))
    else:
        message = Message("halts.overdue")
    return Halt(
        state=stored["state"],
        command_id=stored.get("command"),
        seconds_left=seconds,
        message=message,
    )
