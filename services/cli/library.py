from __future__ import annotations

import sys
from pathlib import Path
from typing import get_args

import click

from services.cli._cast import cast_option, read_pairs
from services.cli._connection import configured_client, service_options
from services.cli._input import check_text, check_unicode, read_input
from services.cli._narrator import Narrator, player_option
from services.cli._progress import EXIT_CODES, ProgressPrinter
from services.cli._saved_plan import saved_plan
from services.cli._show_progress import follow_or_cancel
from services.cli._tables import local_time, print_table
from services.cli._terminal import counted, print_json, say
from services.cli.send import cancel_and_exit
from services.client.following import Follower
from services.client.http import Json
from services.client.library import LibraryClient
from services.documents.files import MAX_FILE_BYTES
from services.documents.textfiles import read_bytes
from services.model import Mode, SetupError
from services.model.program import PROGRAM
from services.model.stories import MAX_LIBRARY_FILE_BYTES
from services.runtime.interrupts import repeat_lost_interrupts

_json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_ORIGINS = {"teacher": "saved", "pupil": "handed in", "shipped": "shipped"}


@click.group()
def command() -> None:
    """Keep stories on the service, and perform them.

    STORY is an id, a title, or words that only one title has.
    """


def _library(url: str | None, key: str | None) -> LibraryClient:
    return LibraryClient(configured_client(url, key))


def _joined(words: tuple[str, ...]) -> str:
    check_unicode(text := " ".join(words))
    return text


@command.command("list")
@click.argument("words", nargs=-1)
@click.option("--handed-in", is_flag=True, help="Only what pupils have handed in.")
@_json_option
@service_options
def list_stories(
    words: tuple[str, ...], handed_in: bool, as_json: bool, url: str | None, key: str | None
) -> None:
    """List the stories, or those that have all the WORDS."""
    stories = list(_library(url, key).search(_joined(words), "pupil" if handed_in else None))
    if as_json:
        print_json({"stories": stories})
    elif stories:
        print_table(("Story", "From", "Saved", "Title"), map(_row, stories))
    else:
        say("No story was found.")


def _row(story: Json) -> tuple[str, ...]:
    saved = local_time(story["updated_at"]) if story["updated_at"] else ""
    title = story["title"] + (f", by {story['author']}" if story["author"] else "")
    return story["story_id"], _ORIGINS[story["origin"]], saved, title


@command.command()
@click.argument("story", nargs=-1, required=True)
@_json_option
@service_options
def show(story: tuple[str, ...], as_json: bool, url: str | None, key: str | None) -> None:
    """Print a story, with its version and cast."""
    found = _library(url, key).get(_joined(story))
    if as_json:
        print_json(found)
        return
    say(found["title"], bold=True)
    facts = [found["story_id"], f"version {found['version']}", found["author"]]
    facts += [f"{character}={robot}" for character, robot in found["cast"].items()]
    say(", ".join(filter(None, facts)), dim=True)
    for line in ("", *found["text"].splitlines()):
        say(line)


@command.command()
@click.argument("file")
@click.option("--title", help="[default: the start of the text]")
@click.option("--author", help="Who wrote it.")
@click.option("--plan", metavar="PATH", help="The text's plan, perhaps edited, as saved JSON.")
@cast_option
@click.option("--mode", type=click.Choice(get_args(Mode)), help="Read it as a story or as orders.")
@click.option("--max-seconds", type=float, help="The longest that it may take.")
@click.option("--narrate/--no-narrate", default=None, help="Speak the words too.")
@click.option("--return-to-start/--no-return-to-start", default=None, help="Walk back at the end.")
@click.option("--over", metavar="STORY", help="Replace this story. Its other settings stay.")
@click.option("--version", type=int, help="For --over: the version that you have seen.")
@click.option("--encoding", help="The file's encoding, such as gbk or big5, if it is misread.")
@_json_option
@service_options
def save(
    file: str,
    plan: str | None,
    cast: tuple[str, ...],
    over: str | None,
    encoding: str | None,
    as_json: bool,
    url: str | None,
    key: str | None,
    **settings: object,
) -> None:
    """Save the text in FILE, or - for standard input. With a pupil's key, this hands it in."""
    if (over is None) != (settings["version"] is None):
        raise click.UsageError("--over and --version go together. `library show` has the version.")
    content: Json = {name: value for name, value in settings.items() if value is not None}
    content["text"] = check_text(read_input(file, encoding))
    if cast:
        content["cast"] = read_pairs(cast)
    if plan:
        content["plan"] = saved_plan(read_bytes(Path(plan), MAX_FILE_BYTES), plan)
        if not content["plan"]:
            raise SetupError(f"{plan} is no plan. `{PROGRAM} plan --json` writes one.")
    library = _library(url, key)
    _report(library.change(library.get(over), content) if over else library.add(content), as_json)


def _report(story: Json, as_json: bool) -> None:
    if as_json:
        print_json(story)
    else:
        say(f"Saved {story['title']} as {story['story_id']}, version {story['version']}.")


@command.command()
@click.argument("story", nargs=-1, required=True)
@click.option("--title", default="", help="[default: the story's own, with a number]")
@_json_option
@service_options
def copy(
    story: tuple[str, ...], title: str, as_json: bool, url: str | None, key: str | None
) -> None:
    """Save a copy of a story."""
    library = _library(url, key)
    _report(library.copy(library.get(_joined(story)), title), as_json)


@command.command()
@click.argument("story", nargs=-1, required=True)
@click.option("--yes", is_flag=True, help="Do not ask first.")
@service_options
def delete(story: tuple[str, ...], yes: bool, url: str | None, key: str | None) -> None:
    """Delete a story for good."""
    library = _library(url, key)
    found = library.get(_joined(story))
    say(f"{found['title']} ({found['story_id']})")
    if not yes:
        click.confirm("Delete it for good?", abort=True)
    library.delete(found)
    say("Deleted.")


@command.command()
@click.argument("story", nargs=-1, required=True)
@click.option("--robot", metavar="ID", help="[default: the story's cast, or DEFAULT_CLIENT_ID]")
@player_option
@click.option("--replace", is_flag=True, help="Cancel the robot's other commands first.")
@click.option("--no-wait", is_flag=True, help="Print the command's id, and leave.")
@service_options
def perform(
    story: tuple[str, ...],
    robot: str | None,
    player: str | None,
    replace: bool,
    no_wait: bool,
    url: str | None,
    key: str | None,
) -> None:
    """Perform a story, and follow it as `send` does. Ctrl-C cancels it."""
    repeat_lost_interrupts()
    client = configured_client(url, key)
    library = LibraryClient(client)
    found = library.get(_joined(story))
    if found["cast"] and not robot:
        if replace:
            raise click.UsageError("A show takes only free robots. --replace needs --robot.")
        show_id = library.perform(found, None, replace=False)["show_id"]
        if no_wait:
            say(show_id)
            return
        sys.exit(EXIT_CODES[follow_or_cancel(client, show_id, player)["state"]])
    robot = robot or client.default_robot()
    if no_wait:
        say(library.perform(found, robot, replace=replace)["command_id"])
        return
    printer = ProgressPrinter(client.profiles(), Narrator(client, player))
    with Follower(client, robot) as follower:
        command_id = library.perform(found, robot, replace=replace)["command_id"]
        try:
            say(f"Sent {found['title']} to {robot}, as {command_id}. Ctrl-C cancels it.")
            ended = printer.show(follower.updates(command_id))
        except KeyboardInterrupt:
            cancel_and_exit(client, robot, command_id)
    sys.exit(EXIT_CODES.get(ended["state"], 1))


@command.command("export")
@click.argument("file")
@service_options
def export_file(file: str, url: str | None, key: str | None) -> None:
    """Write the whole library to FILE, or - for standard output."""
    content = _library(url, key).export_file()
    try:
        with click.open_file(file, "wb", atomic=True) as output:
            output.write(content)
    except OSError as error:
        raise SetupError(f"{file} cannot be written: {error.strerror}.") from None


@command.command("import")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@service_options
def import_file(file: Path, url: str | None, key: str | None) -> None:
    """Add the stories of an exported FILE. No story is changed or deleted."""
    content = read_bytes(file, MAX_LIBRARY_FILE_BYTES + 1)
    if len(content) > MAX_LIBRARY_FILE_BYTES:
        raise SetupError(f"{file} is over {MAX_LIBRARY_FILE_BYTES // 10**6} MB. No export is.")
    counts = _library(url, key).import_file(content)
    say(f"Added {counts['added']}; {counts['unchanged']} already there.")
    if counts["copies"]:
        say(f"Kept {counted(counts['copies'], 'other version')} beside the library's own.")
