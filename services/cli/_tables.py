"""Lists as tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import datetime

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from services.cli._terminal import tolerate_any_character
from services.client.http import printable


def local_time(iso_time: str) -> str:
    return f"{datetime.fromisoformat(iso_time).astimezone():%m-%d %H:%M:%S}"


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    columns = (Column(name, overflow="fold", no_wrap=name != headings[-1]) for name in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    tolerate_any_character()
    console = Console()
    if not console.is_terminal:
        console.width = 200  # One row a line, for grep.
    console.print(table)
