"""Says whether a robot has confirmed a stop."""

from __future__ import annotations

from services.cli._terminal import say
from services.client.halting import await_halt, is_still
from services.client.http import Client, Json


def report_halt(client: Client, robot_id: str, reply: Json, *, err: bool = False) -> None:
    halt = await_halt(client, robot_id, reply)
    if is_still(halt):
        say(halt["message"], err=err, fg="green")
    else:
        say(halt["message"], err=True, fg="red")
