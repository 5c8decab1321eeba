"""Waits a bounded time for what a message has set off, so that the reply can tell how it went."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

from services.conversation.outcomes import has_started
from services.delivery.records import Command, Robot
from services.delivery.store import Store
from services.model import ACTIVE_STATES

_T = TypeVar("_T")

START_SECONDS = 3.0
END_SECONDS = 6.0  # a little more than a device usually gets to confirm its state
_BUSY_SECONDS = 1.0  # what is ahead in the queue may be about to end


def watch_until(
    store: Store,
    robot_id: str,
    read: Callable[[], _T],
    is_over: Callable[[_T], bool],
    seconds: float,
) -> _T:
    """What `read` gives once it `is_over`, or after that long."""
    deadline = time.monotonic() + seconds
    with store.listener.watch(robot_id) as watch:
        while not is_over(found := read()) and (left := deadline - time.monotonic()) > 0:
            watch.wait(left)
        return found


def follow(store: Store, robot: Robot, command_id: str, *, to_its_end: bool) -> Command:
    """`robot` is as it was before the command was queued. One that is away is not waited for."""

    def wait(is_over: Callable[[Command], bool], seconds: float) -> Command:
        return watch_until(
            store,
            robot.id,
            lambda: store.commands.get(robot.id, command_id),
            lambda command: command.state not in ACTIVE_STATES or is_over(command),
            seconds,
        )

    patience = _BUSY_SECONDS if robot.is_busy else START_SECONDS * robot.online
    command = wait(lambda one: has_started(one, robot), patience)
    if to_its_end and command.state == "running":
        return wait(lambda _: False, END_SECONDS)
    return command
