"""What the agent says to people: one line at a time, on stderr."""

from __future__ import annotations

import contextlib
import sys

_MAX_CHARACTERS = 500


class StartError(Exception):
    """The agent cannot start. The message is one line, with the remedy."""


def one_line(text: str) -> str:
    """Text from a driver or a server, made fit for a log or an ack's `detail`."""
    printable = "".join(one if one.isprintable() else " " for one in text[: 4 * _MAX_CHARACTERS])
    return " ".join(printable.split())[:_MAX_CHARACTERS]


def log(message: str) -> None:
    # A closed terminal or a full disk must not keep the robot from stopping.
    with contextlib.suppress(OSError):
        sys.stderr.write(f"agent: {one_line(message)}\n")
        sys.stderr.flush()
