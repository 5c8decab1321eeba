from __future__ import annotations

import click

from services.cli._connection import configured_client, service_options
from services.cli._terminal import say


@click.command()
@click.argument("robot")
@click.option("--replace", is_flag=True, help="End the token that it has, and issue another.")
@click.option("--revoke", is_flag=True, help="Remove its token.")
@service_options
def command(robot: str, replace: bool, revoke: bool, url: str | None, key: str | None) -> None:
    """Issue a robot's token. It is shown this once, and the robot needs it from then on."""
    if replace and revoke:
        raise click.UsageError("Give --replace or --revoke, not both.")
    client = configured_client(url, key)
    if revoke:
        client.revoke_token(robot)
        say(f"{robot} has no token now.")
        return
    if client.robot(robot)["has_token"] and not replace:
        raise click.ClickException(f"{robot} has a token. --replace ends it, and issues another.")
    say(client.issue_token(robot))
    say(f"Give it to the agent of {robot} as ROBOT_TOKEN. It is not shown again.", err=True)
