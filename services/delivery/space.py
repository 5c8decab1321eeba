"""A slot of its own, for data that belongs to no robot's queue."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from services.delivery.connection import Argument
from services.delivery.scripts import Scripts


class Space:
    """Keys that one script or command may touch together. Making one costs no call."""

    def __init__(self, scripts: Scripts, name: str) -> None:
        self._scripts = scripts
        self._prefix = scripts.keys.prefix(name)
        self.topic = scripts.keys.channel(self._prefix)  # for Listener.watch

    def key(self, name: str) -> str:
        return self._prefix + name

    def call(self, command: str, key: str, *arguments: Argument) -> Any:
        """Sends a plain command. Texts come back as bytes."""
        return self._scripts.call(command, key, *arguments)

    def run(self, script: str, names: Sequence[str], /, **arguments: object) -> dict[str, Any]:
        """Runs lua/<script>.lua after lua/_base.lua, with these names' keys as KEYS."""
        keys = [self.key(name) for name in names]
        return self._scripts.run_at(self._prefix, script, keys, **arguments)

    def announce(self, kind: str, /, **fields: object) -> None:
        self.run("announce", [], event={**fields, "type": kind})
