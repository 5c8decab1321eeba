from __future__ import annotations

import click

from services.cli._connection import configured_client, service_options
from services.cli._halts import report_halt
from services.cli._terminal import say
from services.model.program import PROGRAM


@click.command()
@click.argument("command_id", required=False)
@click.option("--robot", metavar="ID", help="[default: the service's DEFAULT_CLIENT_ID]")
@service_options
def command(command_id: str | None, robot: str | None, url: str | None, key: str | None) -> None:
    """Cancel one command, by default the running one. The robot goes on with its queue."""
    client = configured_client(url, key)
    robot = client.default_robot() if robot is None else robot
    if command_id is None:
        command_id = client.robot(robot)["running"]
    if command_id is None:
        raise click.ClickException(
            f"{robot} is running no command. `{PROGRAM} status {robot}` lists those that wait."
        )
    receipt = client.cancel(robot, command_id)
    state = receipt["state"]
    say(f"Cancelled {command_id}." if state == "cancelled" else f"It was {state} already.")
    if (receipt.get("halt") or {}).get("command_id") == command_id:
        report_halt(client, robot, receipt)
