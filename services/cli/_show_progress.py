"""Follows a show in the terminal: each step at its cue, and the lines that no robot says."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from services.cli._narrator import Narrator
from services.cli._terminal import counted, say
from services.client.following import Cue, Outage
from services.client.halting import await_halt, is_still
from services.client.http import Client, Json
from services.client.shows import ShowClient, ShowUpdate
from services.model import Refusal, SetupError

INTERRUPTED = 130
_LONG_AGO_SECONDS = -1e6


class ShowNarrator(Narrator):
    """Names who makes each move and says each line."""

    _caught_up = 0  # the steps before this one need no cue

    def show_step(self, index: int, step: Json) -> None:
        say_step(step, err=self._err)

    def catch_up(self, show: Json) -> None:
        """Steps that were over before the stream began are shown, and not said."""
        progress, finished = show["progress"], show["state"] == "done"
        cues = [Cue.of(one) for one in progress["cues"]]
        first_open = min((one.place for one in cues), default=progress["cued"] if finished else 0)
        for index in range(self._caught_up, first_open):
            self.cue(Cue(index, _LONG_AGO_SECONDS, aloud=True))
        self._caught_up = max(self._caught_up, first_open)
        for cue in cues:
            self.cue(cue)


def say_step(step: Json, *, err: bool = False) -> None:
    if step["kind"] == "move":
        line = f"{step['role']}: {step['name']} {step['name_zh']} ({step['action']})"
        say(line, label="    ", err=err, fg="cyan")
    elif step["kind"] == "wait":
        say(f"pause for {step['seconds']:g} s", label="    ", err=err, dim=True)
    else:
        speaker = f"{step['character']}: " if step["character"] else ""
        say(speaker + " ".join(step["text"].split()), err=err, bold=True)


def say_cast(plan: Json, *, err: bool = False) -> None:
    for part in plan["parts"]:
        roles = ", ".join(part["roles"])
        say(f"{part['robot_id']} ({part['plan']['profile']}) plays {roles}.", err=err)
    if plan["degraded"]:
        say(f"Degraded: {plan['degraded_cause']}", err=err, fg="yellow")


def follow_show(client: Client, show_id: str, player: str | None, *, err: bool = False) -> Json:
    """Returns the ended show."""
    shows, narrator = ShowClient(client), ShowNarrator(client, player, err=err)
    plan = shows.get(show_id)["plan"]
    say_cast(plan, err=err)
    narrator.prepare(plan["performance"]["steps"])
    try:
        show = _follow(shows.updates(show_id), narrator, err)
        if show["state"] == "done":
            narrator.finish()
    finally:
        narrator.silence()
    if show["state"] == "done":
        moves = counted(sum(one["steps"] for one in show["members"]), "move")
        say(f"Done: {moves} by {counted(len(show['members']), 'robot')}.", err=err, fg="green")
    else:
        say(f"{show['state'].capitalize()}. {show['detail']}", err=err, fg="red")
    return show


def _follow(updates: Iterable[ShowUpdate], narrator: ShowNarrator, err: bool) -> Json:
    show: Json = {}
    connected = True
    for update in updates:
        if connected == isinstance(update, Outage):
            connected = not connected
            lost = "The connection to the service is lost. Trying again."
            say("Connected again." if connected else lost, err=err, fg="yellow")
        if isinstance(update, Cue):
            narrator.cue(update)
        elif isinstance(update, dict):
            narrator.catch_up(show := update)
    return show


def follow_or_cancel(client: Client, show_id: str, player: str | None, err: bool = False) -> Json:
    """For a show that this terminal started: Ctrl-C cancels it, and exits."""
    try:
        say(f"Started {show_id}. Ctrl-C cancels it.", err=err)
        return follow_show(client, show_id, player, err=err)
    except KeyboardInterrupt:
        say(f"Cancelling {show_id}.", label="\n", err=True)
    try:
        cancel_and_report(client, show_id, err=True)
    except (SetupError, Refusal, KeyboardInterrupt) as error:
        say(f"The robots may still move. {error}", err=True, fg="red")
    sys.exit(INTERRUPTED)


def cancel_and_report(client: Client, show_id: str, *, err: bool = False) -> None:
    show = ShowClient(client).cancel(show_id)
    say(
        "Cancelled." if show["state"] == "cancelled" else f"It was {show['state']} already.",
        err=err,
    )
    for member in show["members"]:
        robot = client.robot(member["robot_id"])
        if (robot["halt"] or {}).get("command_id") == member["command_id"]:
            halt = await_halt(client, robot["id"], robot)
            colour = "green" if is_still(halt) else "red"
            say(halt["message"], label=f"{robot['id']}: ", err=err, fg=colour)
