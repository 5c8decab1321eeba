"""What a serial board says and expects. The service checks a profile's table with this too."""

from __future__ import annotations

import re
from typing import NamedTuple


class Dialect(NamedTuple):
    """Each field is a key of a profile's `[serial]` table, and the flag of the same name."""

    baud: int = 115200  # the port's speed; always 8N1
    line: str = "{send}\n"  # what is written for an action, a skill or a reading
    done_line: str | None = None  # the answer that ends an action
    error_pattern: str | None = None  # answers that fail the command
    halt_line: str | None = None  # interrupts an action
    ready_line: str | None = None  # the last line of the boot output
    refuse_pattern: str | None = None  # lines that are never written
    boot_seconds: float = 2.5  # how long the board may be deaf and silent once its port opens
    silent_interrupt: bool = False  # an interrupted action sends no done line


def with_line_end(text: str) -> str:
    r"""Turns a typed \r or \n into that character, and ends the line if it has no end."""
    line = text.replace(r"\r", "\r").replace(r"\n", "\n")
    return line if line.endswith(("\r", "\n")) else line + "\n"


def checked_pattern(text: str) -> str:
    try:
        re.compile(text)
    except (re.error, OverflowError) as error:
        raise ValueError(f"{text!r} is not a regular expression: {error}") from None
    return text
