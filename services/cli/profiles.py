from __future__ import annotations

import sys
from pathlib import Path

import click

from services.cli._connection import configured_client, service_options
from services.cli._tables import print_table
from services.cli._terminal import print_json, say
from services.client.http import Json
from services.profiles import load_catalog
from services.profiles.faults import find_faults
from services.settings import read_environment

_local = click.option("--local", is_flag=True, help="Read this machine's files, with no service.")
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group()
def command() -> None:
    """List the profiles and their actions, or check a profile file."""


@command.command("list")
@_local
@_json
@service_options
def list_all(local: bool, as_json: bool, url: str | None, key: str | None) -> None:
    """List the robot models."""
    profiles = list(_profiles(local, url, key).values())
    if as_json:
        print_json({"profiles": profiles})
    else:
        rows = ((one["name"], len(one["actions"]), one["title"]) for one in profiles)
        print_table(("Profile", "Actions", "Robot"), rows)


@command.command()
@click.argument("name")
@_local
@_json
@service_options
def show(name: str, local: bool, as_json: bool, url: str | None, key: str | None) -> None:
    """List the actions, skills and sensors of the profile NAME."""
    profiles = _profiles(local, url, key)
    if name not in profiles:
        raise click.ClickException(f"There is no profile {name!r}. Choose: {', '.join(profiles)}.")
    profile = profiles[name]
    if as_json:
        print_json(profile)
        return
    rows = (
        (one["id"], one["name"], one["name_zh"], one["class"], _seconds(one), one["meaning"])
        for one in profile["actions"]
    )
    print_table(("Id", "Action", "Chinese", "Class", "Seconds", "Meaning"), rows)
    for kind in ("skills", "sensors"):
        if profile[kind]:
            say(f"{kind.title()}: {', '.join(one['name'] for one in profile[kind])}")


@command.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
def check(files: tuple[Path, ...]) -> None:
    """Check profile FILES, and print each fault with its line. It needs no service."""
    status = 0
    for file in files:
        faults = find_faults(file)
        for fault in faults:
            say(f"{file}:{fault.line}: {fault.message}", err=True)
            status = 1
        if not faults:
            say(f"{file}: no faults.")
    sys.exit(status)


def _seconds(action: Json) -> str:
    return f"{'about ' * action['estimated']}{action['seconds']:g}"


def _profiles(local: bool, url: str | None, key: str | None) -> dict[str, Json]:
    if not local:
        return configured_client(url, key).profiles()
    folder = read_environment().get("PROFILES_DIR")
    catalog = load_catalog(Path(folder).expanduser() if folder else None)
    return {one.name: one.model_dump(mode="json") for one in catalog}
