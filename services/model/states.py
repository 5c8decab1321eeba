"""The states of a command, from its submission to its end."""

from __future__ import annotations

from typing import Literal

CommandState = Literal["queued", "running", "done", "failed", "cancelled", "expired", "unconfirmed"]
ACTIVE_STATES: tuple[CommandState, ...] = ("queued", "running")
