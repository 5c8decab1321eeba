from __future__ import annotations

import sys

import click

from services.cli._connection import configured_client, service_options
from services.cli._narrator import Narrator, player_option
from services.cli._progress import EXIT_CODES, ProgressPrinter
from services.cli._terminal import print_json, say
from services.cli.send import cancel_and_exit
from services.client.following import Follower
from services.client.http import Client
from services.model import SetupError
from services.runtime.interrupts import repeat_lost_interrupts


@click.command()
@click.argument("command_id", required=False)
@click.option("--robot", metavar="ID", help="[default: the service's DEFAULT_CLIENT_ID]")
@player_option
@click.option("--no-wait", is_flag=True, help="Print the new command's id, and leave.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@service_options
def command(
    command_id: str | None,
    robot: str | None,
    player: str | None,
    no_wait: bool,
    as_json: bool,
    url: str | None,
    key: str | None,
) -> None:
    """Run a failed or cancelled command again, from its first unfinished step.

    Without COMMAND_ID it takes the robot's latest. It follows the command, and exits, as `send`.
    """
    repeat_lost_interrupts()
    client = configured_client(url, key)
    robot = client.default_robot() if robot is None else robot
    origin = command_id or _latest(client, robot)
    if no_wait:
        receipt = client.retry(robot, origin)
        if as_json:
            print_json(receipt | {"robot_id": robot})
        else:
            say(receipt["command_id"])
        return
    printer = ProgressPrinter(client.profiles(), Narrator(client, player, err=as_json), err=as_json)
    with Follower(client, robot) as follower:
        receipt = client.retry(robot, origin)
        made = receipt["command_id"]
        try:
            if receipt["new"]:
                say(
                    f"Sent {made} to {robot}: the rest of {origin}. Ctrl-C cancels it.", err=as_json
                )
            else:
                say(f"{origin} was tried again already, as {made}.", err=as_json, fg="yellow")
            if names := ", ".join(receipt["set_again"]):
                say(f"Set again as before the interruption: {names}.", err=as_json, fg="yellow")
            ended = printer.show(follower.updates(made))
        except KeyboardInterrupt:
            cancel_and_exit(client, robot, made)
    if as_json:
        print_json(ended)
    sys.exit(EXIT_CODES.get(ended["state"], 1))


def _latest(client: Client, robot: str) -> str:
    """A cry to stop is a command too, and is passed over for the one that it cancelled."""
    for one in client.commands(robot):
        if one["kind"] != "stop":
            return str(one["command_id"])
    raise SetupError(f"{robot} has no command to try again.")
