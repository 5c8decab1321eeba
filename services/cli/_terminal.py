"""Prints text safely: control characters from a story or a robot never reach the terminal."""

from __future__ import annotations

import io
import json
import re
import sys
from typing import Any

import click

from services.client.http import printable

_RAW_CONTROL = re.compile("[\x7f-\x9f]")  # JSON does not ask for these to be escaped


def tolerate_any_character() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def say(text: object, *, label: str = "", err: bool = False, **style: Any) -> None:
    """`text` is untrusted, and is cleaned. `label` is printed before it as it is."""
    tolerate_any_character()
    click.secho(label + printable(text), err=err, **style)


def print_json(value: object) -> None:
    document = json.dumps(value, ensure_ascii=False, indent=2)
    document = _RAW_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", document)
    click.echo(document.encode())  # UTF-8, whatever the console's code page


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
