"""Why Redis failed, in words for a person. Its own message may hold a key or an address."""

from __future__ import annotations

import re

from redis import RedisError

from services.model import Message, Refusal
from services.model.program import PROGRAM

FROZEN = Message("store.frozen")
MOVING = Message("store.moving")
_SEE_DOCTOR = Message("store.see_doctor", program=PROGRAM)
_REPLICA = Message("store.replica")
_UNREACHABLE = Message("store.unreachable")
_CLUSTER_DOWN = Message("store.cluster_down")

# Inside a script Redis wraps its errors, and differently in each version, so the words decide.
_CAUSES = {
    "maxmemory|OutOfMemory": Message("store.full"),
    "MISCONF": Message("store.disk"),
    "read.?only": _REPLICA,
    "NotReplicated": Message("store.unconfirmed"),
    "FailedOver": Message("store.failed_over"),
    "^MasterNotFound.*Authentication": Message("store.sentinel_password"),
    "^MasterNotFound": Message("store.no_primary"),
    "ClusterDown": _CLUSTER_DOWN,
    "^(Ask|TryAgain)Error": MOVING,
    "^MovedError": Message("store.moved"),
    "Cluster mode is not enabled": Message("store.no_cluster"),
    "unknown option": Message("store.unknown_option"),
    "NOREPLICAS": Message("store.few_replicas"),
    r"NoPermission|\bACL\b|user executing the script": Message("store.forbidden"),
    "Authentication": Message("store.password"),
    "BusyLoading": Message("store.loading"),
    r"Timeout|\bBUSY\b": FROZEN,
    "ConnectionError": _UNREACHABLE,
}


class NotReplicated(RedisError):
    """The primary did it, but too few replicas said that they have it."""


class FailedOver(RedisError):
    """The call did not run, and the new primary may first need its lost writes again."""


def cause_of(error: RedisError) -> Message:
    said = f"{type(error).__name__} {error}"
    known = (cause for words, cause in _CAUSES.items() if re.search(words, said, re.IGNORECASE))
    return next(known, Message("store.error", error=type(error).__name__))


def is_misdirected(error: RedisError) -> bool:
    """Whether another server may be the primary by now."""
    return cause_of(error) in (_REPLICA, _UNREACHABLE, _CLUSTER_DOWN, FROZEN)


class Outage(Refusal):
    """Redis did not do what it was asked."""

    def __init__(self, cause: Message, advice: Message = _SEE_DOCTOR) -> None:
        message = Message("store.unavailable", cause=cause, advice=advice)
        super().__init__("store_unavailable", message, retry_after=1)
        self.cause = cause


class StopNotStored(Outage):
    """Redis did not store a stop, so the service keeps it."""

    def __init__(self, cause: Message) -> None:
        super().__init__(
            cause,
            Message("store.stop_kept"),
        )
        self.extra = {"stop_pending": True}
