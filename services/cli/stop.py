from __future__ import annotations

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import click

from services.cli._connection import configured_client, service_options
from services.cli._halts import report_halt
from services.cli._terminal import counted, say
from services.client.halting import await_halt, halt_in, is_still
from services.client.http import Client, Json, Unreachable
from services.model import Refusal, SetupError
from services.model.program import PROGRAM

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
    a classic robot finishes the sequence that it holds. It waits a few seconds for the robot to
    confirm, and says whether it has.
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
    reply = _send(client, robot)
    say(_headline(robot, reply))
    report_halt(client, robot, reply)
    say(f"To lift the stop: {PROGRAM} stop {robot} --resume")
    with suppress(SetupError, Refusal):
        _warn_if_offline(client.without_retries(), robot)


def _for_all(client: Client, resume: bool) -> None:
    robots = [robot for robot in client.robots() if robot["stopped"] or not resume]
    robots.sort(key=lambda robot: not robot["running"])  # Those that move come first.
    replies: dict[str, Json] = {}

    def stop(client: Client, robot_id: str) -> str:
        replies[robot_id] = client.stop(robot_id)
        return _headline(robot_id, replies[robot_id])

    change, failed = _resume if resume else stop, False
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        changes = {robot["id"]: pool.submit(change, client, robot["id"]) for robot in robots}
        for robot_id, outcome in changes.items():
            try:
                say(outcome.result())
            except (SetupError, Refusal) as error:
                failed = True
                verb = "resumed" if resume else "stopped"
                say(f"{robot_id} was NOT {verb}. {error}", err=True, fg="red")
        # Only now, so that no stop waits for another robot's answer.
        moving = [name for name, reply in replies.items() if not is_still(halt_in(reply))]
        halts = pool.map(lambda name: await_halt(client, name, replies[name]), moving)
        for name, halt in zip(moving, halts, strict=True):
            still = is_still(halt)
            say(f"{name}: {halt['message']}", err=not still, fg="green" if still else "red")
    if not robots:
        say("No robot is stopped." if resume else "The service knows no robot.")
    elif not resume:
        say(f"To lift the stops: {PROGRAM} stop --all --resume")
    sys.exit(1 if failed else 0)


def _send(client: Client, robot_id: str) -> Json:
    """A first failure is told at once: the person may have to reach for the power switch."""
    try:
        return client.without_retries().stop(robot_id)
    except Refusal as refusal:
        if refusal.code == "store_unavailable":
            say(refusal, err=True, fg="red")
    except Unreachable:
        pass
    return client.stop(robot_id)


def _headline(robot_id: str, reply: Json) -> str:
    what = "Stopped" if is_still(halt_in(reply)) else "Stop sent to"
    return f"{what} {robot_id}: {counted(reply['cancelled'], 'command')} cancelled."


def _resume(client: Client, robot_id: str) -> str:
    robot = client.robot(robot_id)
    if not robot["stopped"]:
        return f"{robot_id} is not stopped."
    client.resume(robot_id, robot["stop_id"])
    return f"Resumed {robot_id}."


def _warn_if_offline(client: Client, robot_id: str) -> None:
    """A stop under a mistyped id succeeds, while the robot that was meant goes on."""
    robot = client.robot(robot_id)
    if not robot["online"]:
        warning = f"{robot_id} is offline, so it has not heard this. Is that the right id?"
        say(f"{warning} `{PROGRAM} stop --all` stops every robot.", err=True, fg="yellow")
