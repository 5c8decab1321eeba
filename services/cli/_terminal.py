"""What the commands that call the service share: their options, and safe output."""

from __future__ import annotations

import io
import json
import re
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from services.client import printable

_F = TypeVar("_F", bound=Callable[..., Any])
_RAW_CONTROL = re.compile("[\x7f-\x9f]")  # JSON does not ask for these to be escaped


def service_options(command: _F) -> _F:
    url = click.option("--url", help="The service.  [default: STORYMOTION_URL, or this machine's]")
    key = click.option("--key", help="Its API key.  [default: API_AUTH_KEY]")
    return url(key(command))


def tolerate_any_character() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def say(text: object, *, label: str = "", err: bool = False, **style: Any) -> None:
    """`text` may be anyone's. `label` is ours, and keeps its spaces."""
    tolerate_any_character()
    click.secho(label + printable(text), err=err, **style)


def print_json(value: object) -> None:
    document = json.dumps(value, ensure_ascii=False, indent=2)
    document = _RAW_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", document)
    click.echo(document.encode())  # UTF-8, whatever the console's code page


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
