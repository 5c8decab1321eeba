"""A text from a file, from standard input or from the command line."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from services.documents.files import MAX_FILE_BYTES, extract_text
from services.documents.textfiles import read_bytes
from services.model import SetupError


def read_input(file: str, encoding: str | None) -> str:
    """The file - is standard input."""
    if file == "-":
        label, data = "The input", sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    else:
        label, data = file, read_bytes(Path(file), MAX_FILE_BYTES + 1)
    return extract_text(data, label, encoding, on_guess=_name_the_encoding)


def _name_the_encoding(encoding: str) -> None:
    click.echo(f"Read as {encoding}. If the text looks wrong, set --encoding.", err=True)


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
