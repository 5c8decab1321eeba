"""A cast, as it is written on the command line."""

from __future__ import annotations

from collections.abc import Iterable

import click

cast_option = click.option(
    "--cast", multiple=True, metavar="CHARACTER=ROBOT", help="Once for each character."
)


def read_pairs(
    pairs: Iterable[str], usage: str = "--cast as CHARACTER=ROBOT, such as --cast Fox=r1"
) -> dict[str, str]:
    found: dict[str, str] = {}
    for pair in pairs:
        name, _, value = (one.strip() for one in pair.replace("＝", "=").rpartition("="))
        if not (name and value):
            raise click.UsageError(f"Write {usage}.")
        if found.setdefault(name, value) != value:
            raise click.UsageError(f"{name} is given both {found[name]} and {value}.")
    return found
