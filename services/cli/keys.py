from __future__ import annotations

from pathlib import Path

import click
import segno

from services.cli._connection import configured_client, service_options
from services.cli._input import check_unicode
from services.cli._tables import local_time, print_table
from services.cli._terminal import print_json, say, tolerate_any_character
from services.client.library import list_keys, make_key, revoke_key
from services.model.program import PROGRAM

_WARNINGS = {
    "no_api_key": "The service asks for no key, so a pupil who leaves this one out may do "
    "everything. Set API_AUTH_KEY.",
    "loopback": "Only this computer can open the link. Start the service with --host 0.0.0.0.",
}


@click.group()
def command() -> None:
    """Make, list and revoke pupils' keys."""


@command.command()
@click.argument("name", nargs=-1)
@click.option("--qr", type=click.Path(path_type=Path), help="Write the QR code to a .png or .svg.")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@service_options
def make(
    name: tuple[str, ...], qr: Path | None, as_json: bool, url: str | None, key: str | None
) -> None:
    """Make a key for the pupil or class NAME. Its link is shown this once."""
    if qr and qr.suffix.lower() not in (".png", ".svg"):
        raise click.UsageError("The file for --qr must end in .png or .svg.")
    check_unicode(" ".join(name))
    made = make_key(configured_client(url, key), " ".join(name))
    code = segno.make_qr(made["link"], error="m")
    if as_json:
        print_json(made)
    else:
        if not qr:
            tolerate_any_character()
            code.terminal(compact=True)
        say(made["link"])
    for warning in made["warnings"]:
        say(_WARNINGS.get(warning, warning), err=True, fg="yellow")
    if qr:
        try:
            code.save(str(qr), scale=10, light="white")
        except OSError as error:
            raise click.ClickException(f"{qr} cannot be written: {error.strerror}.") from None


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print them as JSON.")
@service_options
def list_all(as_json: bool, url: str | None, key: str | None) -> None:
    """List the keys, without their secrets."""
    keys = list_keys(configured_client(url, key))
    if as_json:
        print_json({"keys": keys})
    elif keys:
        rows = ((one["key_id"], local_time(one["created_at"]), one["name"]) for one in keys)
        print_table(("Key", "Made", "For"), rows)
    else:
        say(f"There is no pupil's key. `{PROGRAM} keys make NAME` makes one.")


@command.command()
@click.argument("name", nargs=-1, required=True)
@service_options
def revoke(name: tuple[str, ...], url: str | None, key: str | None) -> None:
    """Revoke the key with this NAME or id. What was handed in stays."""
    revoked = revoke_key(configured_client(url, key), " ".join(name))
    say(f"Revoked {revoked['key_id']} {revoked['name']}")
