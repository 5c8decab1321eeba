from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from services.cli._connection import configured_client, service_options
from services.cli._input import check_unicode
from services.cli._tables import local_time, print_table
from services.cli._terminal import counted, print_json, say
from services.client.http import Client, Json

_OPEN, _PRIVATE = "/v1/memories", "/v1/private-memories"
_private_option = click.option(
    "--private", is_flag=True, help="The private memories. It asks for their password."
)
_yes_option = click.option("--yes", is_flag=True, help="Do not ask first.")


class _Robot:
    """Calls the routes for one robot's memories."""

    def __init__(self, client: Client, robot_id: str | None) -> None:
        self._client = client
        self.id = robot_id or client.default_robot()

    def call(self, method: str, path: str, **body: str) -> Json:
        # Sent again, a wrong password would count twice.
        client = self._client if method == "GET" else self._client.without_retries()
        return client.call(method, path, params={"robot_id": self.id}, json=body or None)


def _for_a_robot(command: Callable[..., None]) -> Callable[..., None]:
    @click.option("--robot", metavar="ID", help="[default: the service's DEFAULT_CLIENT_ID]")
    @service_options
    @wraps(command)
    def connected(robot: str | None, url: str | None, key: str | None, **others: Any) -> None:
        command(_Robot(configured_client(url, key), robot), **others)

    return connected


@click.group()
def command() -> None:
    """See, edit, export and delete what a robot remembers."""


@command.command("list")
@_private_option
@click.option("--json", "as_json", is_flag=True, help="Print them as JSON.")
@_for_a_robot
def list_all(robot: _Robot, private: bool, as_json: bool) -> None:
    """List the memories, newest first."""
    if private:
        reply = robot.call("POST", f"{_PRIVATE}/read", password=_ask("Password"))
    else:
        reply = robot.call("GET", _OPEN)
    if as_json:
        print_json(reply)
        return
    if found := reply["private" if private else "memories"]:
        rows = ((one["id"], local_time(one["kept_at"]), one["text"]) for one in found)
        print_table(("Memory", "Kept", "Text"), rows)
    else:
        say(f"{robot.id} has no {'private' if private else 'open'} memories.")
    if hidden := reply.get("private_count"):
        say(f"It also has {counted(hidden, 'private fact')}, which --private shows.")


@command.command()
@click.argument("memory_id", metavar="ID")
@click.argument("words", nargs=-1, metavar="[TEXT]")
@_private_option
@_for_a_robot
def edit(robot: _Robot, memory_id: str, words: tuple[str, ...], private: bool) -> None:
    """Change a memory's words. Without TEXT it asks, and the shell's history stays clean."""
    path = _path(memory_id, private)
    password = {"password": _ask("Password")} if private else {}
    check_unicode(text := " ".join(words) or click.prompt("Text", err=True))
    edited = robot.call("PATCH", path, text=text, **password)
    say("Changed." if private else f"Changed to: {edited['text']}")


@command.command()
@click.argument("memory_id", metavar="ID")
@_private_option
@_for_a_robot
def delete(robot: _Robot, memory_id: str, private: bool) -> None:
    """Delete one memory."""
    path = _path(memory_id, private)
    if private:
        robot.call("POST", f"{path}/delete", password=_ask("Password"))
    else:
        robot.call("DELETE", path)
    say(f"Deleted {memory_id}.")


@command.command()
@click.option("--private", is_flag=True, help="The private ones and their password, unasked for.")
@_yes_option
@_for_a_robot
def erase(robot: _Robot, private: bool, yes: bool) -> None:
    """Delete all open memories, or all private ones."""
    what = f"{robot.id}'s {'private memories and their password' if private else 'open memories'}"
    if not yes:
        click.confirm(f"Erase {what}?", abort=True, err=True)
    robot.call("DELETE", _PRIVATE if private else _OPEN)
    say(f"Erased {what}.")


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--private", is_flag=True, help="With the private ones, in plain text.")
@_for_a_robot
def export(robot: _Robot, file: Path | None, private: bool) -> None:
    """Write the memories as JSON, to a new FILE or the screen."""
    if private:
        document = robot.call("POST", f"{_PRIVATE}/export", password=_ask("Password"))
    else:
        document = robot.call("GET", f"{_OPEN}/export")
    if not file:
        print_json(document)
        return
    try:
        file.touch(mode=0o600, exist_ok=False)
        file.write_text(json.dumps(document, ensure_ascii=False, indent=2) + "\n", "utf-8")
    except OSError as error:
        raise click.ClickException(f"{file} cannot be written: {error.strerror}.") from None
    say(f"Wrote {file}.")


@command.command()
@_for_a_robot
def password(robot: _Robot) -> None:
    """Set or change the private memories' password. It needs six digits in a row."""
    is_set = robot.call("GET", _OPEN)["has_password"]
    old = {"old_password": _ask("Present password")} if is_set else {}
    robot.call("PUT", f"{_PRIVATE}/password", password=_ask("New password", twice=True), **old)
    say("The password is set. If it is forgotten, the private memories can only be erased.")


def _ask(question: str, *, twice: bool = False) -> str:
    """Never an option, which other users and the shell's history would see. A pipe gives a line."""
    if sys.stdin.isatty():
        answer: str = click.prompt(question, hide_input=True, confirmation_prompt=twice, err=True)
    elif not (answer := sys.stdin.readline().strip()):
        raise click.UsageError("Give the password as a line on standard input.")
    check_unicode(answer)
    return answer


def _path(memory_id: str, private: bool) -> str:
    if not re.fullmatch("mem_[0-9a-f]{16}", memory_id):
        raise click.UsageError("That is no memory's id. `memories list` shows them.")
    return f"{_PRIVATE if private else _OPEN}/{memory_id}"
