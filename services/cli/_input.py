"""A text from a file, from standard input or from the command line."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from services.documents.textfiles import decode, read_bytes
from services.model import MAX_TEXT_CHARACTERS, Refusal, SetupError

_MOST_BYTES = 4 * (MAX_TEXT_CHARACTERS + 1)  # the longest text in any encoding, with a BOM


def read_input(file: str, encoding: str | None) -> str:
    """The file - is standard input."""
    if file == "-":
        label, data = "The input", sys.stdin.buffer.read(_MOST_BYTES + 1)
    else:
        label, data = file, read_bytes(Path(file), _MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        limit = f"{MAX_TEXT_CHARACTERS:,} characters"
        raise Refusal("text_too_long", f"{label} is too long; the limit is {limit}.")
    text, taken = decode(data, label, encoding)
    if encoding is None and not taken.startswith("utf"):
        click.echo(f"Read as {taken}. If the text looks wrong, set --encoding.", err=True)
    return text


def check_text(text: str) -> str:
    if not text.strip():
        raise SetupError("The text is empty.")
    check_unicode(text)
    return text


def check_unicode(text: str) -> None:
    try:
        text.encode()
    except UnicodeError:
        raise SetupError("The text is not valid Unicode. Save it in a file, as UTF-8.") from None
