"""A command's progress, a line at a time, so that a pipe or a log reads as a terminal does."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from services.cli._narrator import Narrator
from services.cli._tables import local_time
from services.cli._terminal import counted, say
from services.client.following import Cue, Outage, RoutineReport, Snapshot, Update
from services.client.goal_timeline import goal_lines
from services.client.http import Json
from services.model.program import PROGRAM
from services.model.steps import plain

EXIT_CODES = {"done": 0, "failed": 3, "cancelled": 4, "expired": 5, "unconfirmed": 6}

_LONGEST_TEXT = 200


class ProgressPrinter:
    """Prints what is new in each update of a command."""

    def __init__(self, profiles: dict[str, Json], narrator: Narrator, *, err: bool = False) -> None:
        self._narrator = narrator
        self._profiles = profiles
        self._say = partial(say, err=err)
        self._steps_shown = 0
        self._segments_shown = 0
        self._goal_lines_shown = 0
        self._outline: dict[str, str] = {}
        self._report: RoutineReport | None = None
        self._notes: set[str] = set()
        self._connected = self._online = True

    def show(self, updates: Iterable[Update]) -> Json:
        """Returns the ended command."""
        try:
            command = self._follow(updates)
            if command["state"] == "done":
                self._narrator.finish()
        finally:
            self._narrator.silence()
        self._show_readings(command)
        self._show_end(command)
        return command

    def _follow(self, updates: Iterable[Update]) -> Json:
        command: Json = {}
        for update in updates:
            self._show_connection(not isinstance(update, Outage))
            if isinstance(update, Snapshot):
                command = update.command
                self._show_robot(update.robot, command)
                self._show_command(command, update.robot)
            elif isinstance(update, Cue):
                self._narrator.cue(update)
            elif isinstance(update, RoutineReport) and command.get("kind") != "goal":
                self._show_report(update)
        return command

    def _show_connection(self, connected: bool) -> None:
        if connected != self._connected:
            lost = "The connection to the service is lost. Trying again."
            self._say("Connected again." if connected else lost, fg="yellow")
        self._connected = connected

    def _show_robot(self, robot: Json, command: Json) -> None:
        name, waits = robot["id"], command["state"] == "queued"
        if self._online and not robot["online"] and command["state"] not in EXIT_CODES:
            self._say(offline_note(name) if waits else f"{name} has gone offline.", fg="yellow")
        elif robot["online"] and not self._online:
            self._say(f"{name} is online.")
        self._online = robot["online"]
        if waits and robot["running"] not in (None, command["command_id"]):
            self._note(f"{name} is busy, so this waits its turn. --replace would go first.")
        classic = (robot["announced"] or {}).get("protocol") == "classic"
        if classic and command["state"] == "running" and command["plan"]["format_version"] == 1:
            self._note(f"{name} has taken it. A classic robot reports only at the end.")

    def _show_command(self, command: Json, robot: Json) -> None:
        plan, progress = command["plan"], command["progress"]
        if plan["degraded"]:
            self._note(f"Degraded: {plan['degraded_cause']}")
        if plan["kind"] == "goal":
            self._show_goal(command)
            return
        if plan["kind"] == "routine":
            self._outline = {line["node"]: line["text"] for line in plan["outline"]}
            return
        if plan["format_version"] > 1:
            self._narrator.follow(command, robot)
            return
        finished = command["state"] == "done"
        reached = progress["steps"] if finished else max(progress["done"], progress["current"] or 0)
        segments = plan["segments"]
        owners = [number for number, one in enumerate(segments, 1) for _ in one["actions"]]
        actions = self._profiles.get(plan["profile"], {}).get("actions", ())
        names = {one["id"]: f"{one['name']} {one['name_zh']}" for one in actions}
        for index in range(self._steps_shown, min(reached, len(plan["action_sequence"]))):
            self._show_segments(segments, owners[index] if index < len(owners) else len(segments))
            action = plan["action_sequence"][index]
            name = f"{names.get(action, 'action')} ({action})"
            self._say(name, label=f"    step {index + 1}: ", fg="cyan")
            self._steps_shown = index + 1

    def _show_goal(self, command: Json) -> None:
        for label, text in list(goal_lines(command))[self._goal_lines_shown :]:
            self._goal_lines_shown += 1
            if label != "answered":  # The last line says it.
                colour = "yellow" if label in ("refused", "failed") else "cyan"
                self._say(text, label=f"    {label}: ", fg=colour)

    def _show_segments(self, segments: list[Json], last: int) -> None:
        for number in range(self._segments_shown + 1, last + 1):
            segment = segments[number - 1]
            text = segment["text"].strip()
            excerpt = text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 3] + "..."
            self._say(f"Segment {number} [{segment['emotion']}] {excerpt}", bold=True)
            self._segments_shown = number

    def _show_report(self, report: RoutineReport) -> None:
        if report.repeated and self._report and self._report[:2] == report[:2]:
            return
        self._report = report
        line, detail = self._outline.get(report.node or "", ""), report.detail or ""
        # Other details only name the node, which the outline does better.
        is_reading = " = " in detail
        self._say(detail if is_reading else line or detail, label="    ", fg="cyan")

    def _show_readings(self, command: Json) -> None:
        """A fast routine reports only some as it runs. One for each sensor is in the last line."""
        readings = command.get("readings", [])
        if len(readings) == len({one["sensor"] for one in readings}) and command["state"] == "done":
            return
        if readings:
            taken = command["readings_taken"]
            kept = f", {len(readings):,} of {taken:,}" if taken > len(readings) else ""
            self._say(f"Readings{kept}:", bold=True)
        for one in readings:
            value = f"{plain(one['value'])} {one['unit']}".rstrip()
            self._say(f"{one['sensor']}  {value}", label=f"    {local_time(one['at'])}  ")

    def _show_end(self, command: Json) -> None:
        state, detail = command["state"], command["detail"]
        if state != "done":
            self._say(f"{state.capitalize()}. {detail or ''}", fg="red")
        elif command["kind"] == "stop":
            self._say("Stop sent: the robot's commands are cancelled.")
        elif command["kind"] == "goal":
            self._say(f"Done. The model says: {detail}", fg="green")
        elif command["kind"] == "routine":
            self._say(f"Done. {detail or ''}", fg="green")
        else:
            steps = counted(len(command["action_sequence"]), "step")
            self._say(f"Done: {steps}, {command['action_sequence']}.", fg="green")

    def _note(self, text: str) -> None:
        if text not in self._notes:
            self._notes.add(text)
            self._say(text, fg="yellow")


def offline_note(robot_id: str) -> str:
    return (
        f"{robot_id} is offline: the command waits for it, until it expires. "
        f"`{PROGRAM} status` lists the robots."
    )
