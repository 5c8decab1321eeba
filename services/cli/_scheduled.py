"""What is said of a schedule that has just been made."""

from __future__ import annotations

from services.cli._terminal import print_json, say
from services.client.http import Json
from services.model.program import PROGRAM


def report_scheduled(made: Json, *, as_json: bool) -> None:
    if as_json:
        print_json(made)
    else:
        say(made["reply"])
        say(f"To take it back: {PROGRAM} schedules remove {made['schedule_id']}")
    if not made["robot_ready"]:
        warning = "The robot is stopped or away. If it still is then, this will not be run."
        say(warning, err=True, fg="yellow")
