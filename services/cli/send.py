from __future__ import annotations

import re
import sys
from typing import NoReturn, get_args

import click

from services.cli._connection import configured_client, service_options
from services.cli._input import check_text, read_input
from services.cli._progress import EXIT_CODES, ProgressPrinter, offline_note
from services.cli._terminal import print_json, say
from services.client.following import Follower
from services.client.http import Client, Json, Unreachable
from services.model import Mode, Refusal, SetupError
from services.runtime.interrupts import repeat_lost_interrupts

_INTERRUPTED = 130
_FILE_NAME = re.compile(r"[~.]*/\S+|.*\S\.(txt|text|md|json|docx?|rtf|pdf)", re.IGNORECASE)


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT | -]")
@click.option("--file", metavar="PATH", help="Read the text from a file.")
@click.option("--encoding", help="The file's encoding, such as gbk or big5, if it is misread.")
@click.option("--robot", metavar="ID", help="[default: the service's DEFAULT_CLIENT_ID]")
@click.option(
    "--mode",
    type=click.Choice(get_args(Mode)),
    default="auto",
    show_default=True,
    help="Read the text as a story or as orders.",
)
@click.option("--replace", is_flag=True, help="Cancel the robot's other commands first.")
@click.option("--no-wait", is_flag=True, help="Print the command's id, and leave.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@service_options
def command(
    words: tuple[str, ...],
    file: str | None,
    encoding: str | None,
    robot: str | None,
    mode: Mode,
    replace: bool,
    no_wait: bool,
    as_json: bool,
    url: str | None,
    key: str | None,
) -> None:
    """Send a story or a command to a robot, and follow it. Ctrl-C cancels it.

    The exit status is 0 done, 1 an error, 3 failed, 4 cancelled, 5 expired or 6 unconfirmed.
    """
    repeat_lost_interrupts()
    text = check_text(_text(words, file, encoding))
    body = {"text": text, "mode": mode, "queue": "replace" if replace else "append"}
    client = configured_client(url, key)
    robot = client.default_robot() if robot is None else robot
    if no_wait:
        online = client.robot(robot)["online"]
        receipt = _submit(client, robot, body)
        if as_json:
            print_json(receipt | {"robot_id": robot})
        else:
            say(receipt["command_id"])
        if not online:
            say(offline_note(robot), err=True, fg="yellow")
        return
    printer = ProgressPrinter(client.profiles(), err=as_json)
    with Follower(client, robot) as follower:
        command_id = _submit(client, robot, body)["command_id"]
        try:
            say(f"Sent {command_id} to {robot}. Ctrl-C cancels it.", err=as_json)
            ended = printer.show(follower.updates(command_id))
        except KeyboardInterrupt:
            _cancel(client, robot, command_id)
    if as_json:
        print_json(ended)
    sys.exit(EXIT_CODES.get(ended["state"], 1))


def _text(words: tuple[str, ...], file: str | None, encoding: str | None) -> str:
    if words and file is not None:
        raise click.UsageError("Give either TEXT or --file, not both.")
    if len(words) == 1 and _FILE_NAME.fullmatch(words[0]):
        raise click.UsageError("That looks like a file's name. To send the file, use --file.")
    if words and words != ("-",):
        return " ".join(words)
    if not words and file is None and sys.stdin.isatty():
        raise click.UsageError("Give a TEXT, --file, or - for standard input.")
    return read_input(file or "-", encoding)


def _submit(client: Client, robot: str, body: Json) -> Json:
    doubt = f"It may have been queued: see `storymotion status {robot}`."
    try:
        return client.submit(robot, **body)
    except Unreachable as error:
        raise SetupError(f"{error} {doubt}") from None
    except KeyboardInterrupt:
        say(f"Interrupted. {doubt}", label="\n", err=True)
        sys.exit(_INTERRUPTED)


def _cancel(client: Client, robot: str, command_id: str) -> NoReturn:
    say(f"Cancelling {command_id}.", label="\n", err=True)
    try:
        state = client.cancel(robot, command_id)["state"]
        say("Cancelled." if state == "cancelled" else f"It was {state} already.", err=True)
    except (SetupError, Refusal, KeyboardInterrupt) as error:
        say(f"It was NOT cancelled, so the robot may still move. {error}", err=True, fg="red")
    sys.exit(_INTERRUPTED)
