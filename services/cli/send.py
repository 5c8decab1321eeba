from __future__ import annotations

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, get_args

import click

from services.cli._connection import configured_client, service_options
from services.cli._halts import report_halt
from services.cli._input import check_text, read_input
from services.cli._narrator import Narrator, player_option
from services.cli._progress import EXIT_CODES, ProgressPrinter, offline_note
from services.cli._saved_plan import saved_plan
from services.cli._scheduled import report_scheduled
from services.cli._terminal import print_json, say
from services.client.following import Follower
from services.client.halting import halt_in
from services.client.http import Client, Json, Unreachable
from services.documents.files import MAX_FILE_BYTES
from services.documents.textfiles import read_bytes
from services.model import Refusal, SendMode, SetupError
from services.model.program import PROGRAM
from services.runtime.interrupts import repeat_lost_interrupts

_INTERRUPTED = 130
_FILE_NAME = re.compile(
    r"[~.]*/\S+|.*\S\.(txt|text|md|json|docx?|rtf|pdf|markdown|html?|srt|vtt)", re.IGNORECASE
)


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT | -]")
@click.option("--file", metavar="PATH", help="Read the text, or a saved plan, from a file.")
@click.option("--encoding", help="The file's encoding, such as gbk or big5, if it is misread.")
@click.option("--robot", metavar="ID", help="[default: the service's DEFAULT_CLIENT_ID]")
@click.option(
    "--mode",
    type=click.Choice(get_args(SendMode)),
    default="auto",
    show_default=True,
    help="Read the text as a story, as orders, or as a goal for a model.",
)
@click.option("--narrate", is_flag=True, help="Tell the story aloud, in step with the gestures.")
@player_option
@click.option("--replace", is_flag=True, help="Cancel the robot's other commands first.")
@click.option("--no-wait", is_flag=True, help="Print the command's id, and leave.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@service_options
def command(
    words: tuple[str, ...],
    file: str | None,
    encoding: str | None,
    robot: str | None,
    mode: SendMode,
    narrate: bool,
    player: str | None,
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
    body = read_content(words, file, encoding)
    body |= {"mode": mode, "queue": "replace" if replace else "append"}
    if narrate:
        body["narrate"] = True
    client = configured_client(url, key)
    robot = client.default_robot() if robot is None else robot
    if no_wait:
        receipt = _submit(client, robot, body)
        if "schedule_id" in receipt:
            report_scheduled(receipt, as_json=as_json)
            return
        if as_json:
            print_json(receipt | {"robot_id": robot})
        else:
            say(receipt["command_id"])
        if "halt" in receipt:
            say(halt_in(receipt)["message"], err=True, fg="yellow")
        with suppress(SetupError, Refusal):  # It is queued, even if this look-up fails.
            if not client.without_retries().robot(robot)["online"]:
                say(offline_note(robot), err=True, fg="yellow")
        return
    printer = ProgressPrinter(client.profiles(), Narrator(client, player, err=as_json), err=as_json)
    with Follower(client, robot) as follower:
        receipt = _submit(client, robot, body)
        if "schedule_id" in receipt:
            report_scheduled(receipt, as_json=as_json)
            return
        command_id = receipt["command_id"]
        try:
            say(f"Sent {command_id} to {robot}. Ctrl-C cancels it.", err=as_json)
            ended = printer.show(follower.updates(command_id))
        except KeyboardInterrupt:
            cancel_and_exit(client, robot, command_id)
    if ended["kind"] == "stop":
        report_halt(client, robot, receipt, err=as_json)
    if as_json:
        print_json(ended)
    sys.exit(EXIT_CODES.get(ended["state"], 1))


def read_content(words: tuple[str, ...], file: str | None, encoding: str | None) -> Json:
    if words and file is not None:
        raise click.UsageError("Give either TEXT or --file, not both.")
    if len(words) == 1 and _FILE_NAME.fullmatch(words[0]):
        raise click.UsageError("That looks like a file's name. To send the file, use --file.")
    if words and words != ("-",):
        return {"text": check_text(" ".join(words))}
    if not words and file is None and sys.stdin.isatty():
        raise click.UsageError("Give a TEXT, --file, or - for standard input.")
    if file is None or file == "-" or not Path(file).is_file():  # A pipe can be read only once.
        text = read_input(file or "-", encoding)
        plan = saved_plan(text.encode(errors="replace"), "The input")
    elif not (plan := saved_plan(read_bytes(Path(file), MAX_FILE_BYTES), file)):
        text = read_input(file, encoding)
    return {"plan": plan, "profile": plan["profile"]} if plan else {"text": check_text(text)}


def _submit(client: Client, robot: str, body: Json) -> Json:
    doubt = f"It may have been queued: see `{PROGRAM} status {robot}`."
    try:
        receipt = client.submit(robot, **body)
    except Unreachable as error:
        raise SetupError(f"{error} {doubt}") from None
    except KeyboardInterrupt:
        say(f"Interrupted. {doubt}", label="\n", err=True)
        sys.exit(_INTERRUPTED)
    if ignored := receipt.get("ignored_fields"):
        warning = f"The service does not know, and ignored: {', '.join(ignored)}."
        say(warning, err=True, fg="yellow")
    return receipt


def cancel_and_exit(client: Client, robot: str, command_id: str) -> NoReturn:
    say(f"Cancelling {command_id}.", label="\n", err=True)
    try:
        receipt = client.cancel(robot, command_id)
        state = receipt["state"]
        say("Cancelled." if state == "cancelled" else f"It was {state} already.", err=True)
        if (receipt.get("halt") or {}).get("command_id") == command_id:
            with suppress(KeyboardInterrupt):
                report_halt(client, robot, receipt, err=True)
    except (SetupError, Refusal, KeyboardInterrupt) as error:
        say(f"It was NOT cancelled, so the robot may still move. {error}", err=True, fg="red")
    sys.exit(_INTERRUPTED)
