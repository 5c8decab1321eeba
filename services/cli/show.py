from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from services.cli._cast import cast_option, read_pairs
from services.cli._connection import configured_client, service_options
from services.cli._narrator import choose_player, player_option
from services.cli._progress import EXIT_CODES
from services.cli._show_progress import (
    INTERRUPTED,
    cancel_and_report,
    follow_or_cancel,
    follow_show,
    say_cast,
    say_step,
)
from services.cli._tables import local_time, print_table
from services.cli._terminal import print_json, say
from services.cli.send import read_content
from services.client.http import Json, Unreachable
from services.client.shows import ShowClient
from services.model import SetupError
from services.model.program import PROGRAM
from services.runtime.interrupts import repeat_lost_interrupts

_F = TypeVar("_F", bound=Callable[..., Any])
_DOUBT = f"It may have started: see `{PROGRAM} show list`."
_json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


@click.group()
def command() -> None:
    """Perform one story on several robots."""


def _story_options(function: _F) -> _F:
    for option in (
        click.option("--narrate", is_flag=True, help="Tell it aloud, a voice for each character."),
        cast_option,
        click.option("--encoding", help="The file's encoding, such as gbk, if it is misread."),
        click.option("--file", metavar="PATH", help="Read the text, or a saved plan, from a file."),
        click.argument("words", nargs=-1, metavar="[TEXT | -]"),
    ):
        function = option(function)
    return function


def _body(
    words: tuple[str, ...],
    file: str | None,
    encoding: str | None,
    cast: tuple[str, ...],
    narrate: bool,
) -> Json:
    if not cast:
        raise click.UsageError("Give a character a robot, such as --cast Fox=r1.")
    body = {"cast": read_pairs(cast), "narrate": narrate} | read_content(words, file, encoding)
    body.pop("profile", None)  # Each robot has its own.
    return body


@command.command()
@_story_options
@player_option
@click.option("--no-wait", is_flag=True, help="Print the show's id, and leave.")
@_json_option
@service_options
def start(
    player: str | None, no_wait: bool, as_json: bool, url: str | None, key: str | None, **story: Any
) -> None:
    """Start a show, and follow it. Ctrl-C cancels it. The exit status is that of `send`."""
    repeat_lost_interrupts()
    body, client = _body(**story), configured_client(url, key)
    choose_player(player)  # A wrong one is refused before any robot moves.
    try:
        show_id = ShowClient(client).start(**body)
    except Unreachable as error:
        raise SetupError(f"{error} {_DOUBT}") from None
    except KeyboardInterrupt:
        say(f"Interrupted. {_DOUBT}", label="\n", err=True)
        sys.exit(INTERRUPTED)
    if not no_wait:
        _exit_with(follow_or_cancel(client, show_id, player, err=as_json), as_json)
    elif as_json:
        print_json({"show_id": show_id})
    else:
        say(show_id)


@command.command()
@_story_options
@click.option(
    "--profile", multiple=True, metavar="ROBOT=PROFILE", help="For a robot that is not there."
)
@_json_option
@service_options
def rehearse(
    profile: tuple[str, ...], as_json: bool, url: str | None, key: str | None, **story: Any
) -> None:
    """Print who would do and say what. No robot moves."""
    profiles = read_pairs(profile, "--profile as ROBOT=PROFILE, such as --profile r1=bittle")
    plan = ShowClient(configured_client(url, key)).plan(**_body(**story), profiles=profiles)
    if as_json:
        print_json(plan)
        return
    say_cast(plan)
    if uncast := [one["name"] for one in plan["characters"] if one["name"] not in plan["cast"]]:
        say(f"Without a robot: {', '.join(uncast)}.")
    for step in plan["performance"]["steps"]:
        say_step(step)
    say(f"It takes {plan['seconds']:.0f} s.")


@command.command()
@click.argument("show_id")
@player_option
@_json_option
@service_options
def follow(
    show_id: str, player: str | None, as_json: bool, url: str | None, key: str | None
) -> None:
    """Follow a show, and say the lines that no robot says. Ctrl-C leaves it running."""
    repeat_lost_interrupts()
    try:
        _exit_with(follow_show(configured_client(url, key), show_id, player, err=as_json), as_json)
    except KeyboardInterrupt:
        say(f"It goes on. To end it: {PROGRAM} show cancel {show_id}", label="\n", err=True)
        sys.exit(INTERRUPTED)


def _exit_with(show: Json, as_json: bool) -> None:
    if as_json:
        print_json(show)
    sys.exit(EXIT_CODES[show["state"]])


@command.command()
@click.argument("show_id")
@service_options
def cancel(show_id: str, url: str | None, key: str | None) -> None:
    """End a show for all its robots."""
    cancel_and_report(configured_client(url, key), show_id)


@command.command("list")
@_json_option
@service_options
def list_shows(as_json: bool, url: str | None, key: str | None) -> None:
    """List the latest shows."""
    shows = ShowClient(configured_client(url, key)).recent()
    if as_json:
        print_json({"shows": shows})
    elif shows:
        print_table(("Show", "State", "Started", "Title"), map(_row, shows))
    else:
        say("There has been no show.")


def _row(show: Json) -> tuple[str, ...]:
    title = show["title"] + (f" [{show['detail']}]" if show["detail"] else "")
    return show["show_id"], show["state"], local_time(show["created_at"]), title
