from __future__ import annotations

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import click

from services.cli._connection import configured_client, service_options
from services.cli._terminal import counted, say
from services.client.http import Client
from services.model import Refusal, SetupError

_AT_ONCE = 16


@click.command()
@click.argument("robot", required=False)
@click.option("--all", "everyone", is_flag=True, help="Every robot that the service knows.")
@click.option("--resume", is_flag=True, help="Lift the stop.")
@service_options
def command(
    robot: str | None, everyone: bool, resume: bool, url: str | None, key: str | None
) -> None:
    """Cancel the commands of ROBOT, and refuse new ones until it is resumed.

    Without ROBOT it is the service's DEFAULT_CLIENT_ID. This is no hardware emergency stop, and
    a classic robot finishes the sequence that it holds.
    """
    if robot is not None and everyone:
        raise click.UsageError("Give either ROBOT or --all, not both.")
    client = configured_client(url, key)
    if everyone:
        _for_all(client, resume)
        return
    robot = client.default_robot() if robot is None else robot
    if resume:
        say(_resume(client, robot))
        return
    say(_stop(client, robot))
    say(f"To lift the stop: storymotion stop {robot} --resume")
    with suppress(SetupError, Refusal):
        _warn_if_it_may_still_move(client.without_retries(), robot)


def _for_all(client: Client, resume: bool) -> None:
    robots = [robot for robot in client.robots() if robot["stopped"] or not resume]
    robots.sort(key=lambda robot: not robot["running"])  # Those that move come first.
    change, failed = _resume if resume else _stop, False
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        changes = {robot["id"]: pool.submit(change, client, robot["id"]) for robot in robots}
        for robot_id, outcome in changes.items():
            try:
                say(outcome.result())
            except (SetupError, Refusal) as error:
                failed = True
                verb = "resumed" if resume else "stopped"
                say(f"{robot_id} was NOT {verb}. {error}", err=True, fg="red")
    if not robots:
        say("No robot is stopped." if resume else "The service knows no robot.")
    elif not resume:
        say("To lift the stops: storymotion stop --all --resume")
    sys.exit(1 if failed else 0)


def _stop(client: Client, robot_id: str) -> str:
    cancelled = client.stop(robot_id)["cancelled"]
    return f"Stopped {robot_id}: {counted(cancelled, 'command')} cancelled."


def _resume(client: Client, robot_id: str) -> str:
    robot = client.robot(robot_id)
    if not robot["stopped"]:
        return f"{robot_id} is not stopped."
    client.resume(robot_id, robot["stop_id"])
    return f"Resumed {robot_id}."


def _warn_if_it_may_still_move(client: Client, robot_id: str) -> None:
    """A stop under a mistyped id succeeds, while the robot that was meant goes on."""
    robot = client.robot(robot_id)
    if not robot["online"]:
        warning = f"{robot_id} is offline, so it has not heard this. Is that the right id?"
        say(f"{warning} `storymotion stop --all` stops every robot.", err=True, fg="yellow")
    elif (robot["announced"] or {}).get("protocol") == "classic":
        say("A classic robot finishes the sequence that it holds.", err=True, fg="yellow")
