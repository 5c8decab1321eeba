from __future__ import annotations

from collections.abc import Sequence

import click

from services.cli._connection import configured_client, service_options
from services.cli._tables import local_time, print_table
from services.cli._terminal import print_json, say
from services.client.http import Client, Json
from services.model.program import PROGRAM


@click.command()
@click.argument("robot", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@service_options
def command(robot: str | None, as_json: bool, url: str | None, key: str | None) -> None:
    """Show the robots, or the latest commands of ROBOT."""
    client = configured_client(url, key)
    if robot is None:
        _show_fleet(client, as_json)
    else:
        _show_robot(client, robot, as_json)


def _show_fleet(client: Client, as_json: bool) -> None:
    robots = list(client.robots())
    if as_json:
        print_json({"robots": robots})
    elif robots:
        _print_robots(robots)
    else:
        say("No robot has connected yet. To start a simulated one:")
        say(f"{PROGRAM} robot --url {client.url} --driver sim", label="  ")


def _show_robot(client: Client, robot_id: str, as_json: bool) -> None:
    robot, commands = client.robot(robot_id), client.commands(robot_id)
    if as_json:
        print_json({"robot": robot, "commands": commands})
        return
    if not robot["known"]:
        raise click.ClickException(f"No robot {robot_id} is known. `{PROGRAM} status` lists them.")
    _print_robots([robot])
    if commands:
        click.echo()
        print_table(("Command", "Sent", "State", "Steps", "Text"), map(_command_row, commands))
    if robot["stopped"]:
        say(f"To lift the stop: {PROGRAM} stop {robot_id} --resume", label="\n")


def _print_robots(robots: list[Json]) -> None:
    headings = ("Robot", "Presence", "Doing", "Queued", "Profile", "Last seen")
    print_table(headings, map(_robot_row, robots))
    for robot in robots:
        if clash := robot.get("clash"):
            say(
                f"Two agents call themselves {robot['id']}: the one on {clash['holder']} runs it, "
                f"and the one on {clash['newcomer']} is refused.",
                fg="red",
            )
    if any(robot.get("restored") for robot in robots):
        say("Robots were stopped because the service's data is from an earlier time.")


def _robot_row(robot: Json) -> Sequence[object]:
    doing = "stopped" if robot["stopped"] else "running" if robot["running"] else "idle"
    halt = (robot.get("halt") or {}).get("state")
    if halt == "finishing":
        doing = f"finishing ({robot['halt']['seconds_left']:.0f} s)"
    elif halt == "sent":
        doing = "stop sent" if robot["stopped"] else "unconfirmed"
    presence = "online" if robot["online"] else "offline"
    seen = local_time(robot["last_seen"]) if robot["last_seen"] else "never"
    return robot["id"], presence, doing, robot["queued"], robot["profile"], seen


def _command_row(command: Json) -> Sequence[object]:
    progress = command["progress"]
    steps = f"{progress['done']}/{progress['steps']}{'' if command['complete'] else '+'}"
    text = command["title"] or command["action_sequence"]
    if detail := command["detail"] or progress["detail"]:
        text = f"{text} ({detail})"
    return command["command_id"], local_time(command["created_at"]), command["state"], steps, text
