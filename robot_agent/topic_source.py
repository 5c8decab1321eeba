"""Asks the service which MQTT topics a profile's devices report on."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Callable

from robot_agent import shapes
from robot_agent.link import Link, LinkError

_REFRESH_SECONDS = 60


class TopicSource:
    """Without an answer the driver still works: it listens to a topic from its first use."""

    def __init__(self, profile: str | None, watch: Callable[[Iterable[str]], None]) -> None:
        self._profile = profile
        self._watch = watch
        self._due = time.monotonic()

    def refresh(self, link: Link) -> None:
        if not self._profile or time.monotonic() < self._due:
            return
        try:
            reply = link.exchange(f"/topics/{self._profile}").body
        except LinkError:
            return  # The poll that follows logs the cause.
        self._due = time.monotonic() + _REFRESH_SECONDS
        if not shapes.fault(reply, {"topics": shapes.LIST}):
            self._watch(filter(shapes.LINE.passes, reply["topics"]))
