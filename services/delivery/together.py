"""Makes many calls at once, so that they share a batch."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from gevent.pool import Pool

from services.delivery.outage import Outage

_Item = TypeVar("_Item")
_Reply = TypeVar("_Reply")
_AT_ONCE = 200


def attempts(call: Callable[[_Item], _Reply], items: Iterable[_Item]) -> list[_Reply | Outage]:
    """Each reply, or its outage, in order."""

    def attempt(item: _Item) -> _Reply | Outage:
        try:
            return call(item)
        except Outage as outage:
            return outage

    items = list(items)
    return list(map(attempt, items) if len(items) < 2 else Pool(_AT_ONCE).map(attempt, items))


def together(call: Callable[[_Item], _Reply], items: Iterable[_Item]) -> list[_Reply]:
    """Raises the first outage, once all have been tried."""
    replies = []
    for reply in attempts(call, items):
        if isinstance(reply, Outage):
            raise reply
        replies.append(reply)
    return replies
