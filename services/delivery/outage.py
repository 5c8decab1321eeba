"""Why Redis failed, in words for a person. Its own message may hold a key or an address."""

from __future__ import annotations

import re

from redis import RedisError

from services.model import Refusal

FROZEN = "it does not answer in time"
MOVING = "a slot is being moved between its nodes"
_REPLICA = "it is a read-only replica, and no primary has been found yet"
_UNREACHABLE = "it cannot be reached"
_CLUSTER_DOWN = "its cluster has slots without a primary"

# Inside a script Redis wraps its errors, and differently in each version, so the words decide.
_CAUSES = {
    "maxmemory|OutOfMemory": "it is full (raise its maxmemory)",
    "MISCONF": "it cannot write to its disk, which may be full",
    "read.?only": _REPLICA,
    "NotReplicated": "too few replicas confirm its writes (wait_replicas in REDIS_URL)",
    "FailedOver": "a replica has just taken its primary's place",
    "^MasterNotFound.*Authentication": "its sentinels refuse the sentinel_password in REDIS_URL",
    "^MasterNotFound": "no sentinel knows a working primary by the name in REDIS_URL",
    "ClusterDown": _CLUSTER_DOWN,
    "^(Ask|TryAgain)Error": MOVING,
    "^MovedError": "its cluster sends the call to another node",
    "Cluster mode is not enabled": "it is no cluster, though REDIS_URL says so",
    "unknown option": "REDIS_URL has an option after its ? that is not known",
    "NOREPLICAS": "it has fewer replicas than its min-replicas-to-write",
    r"NoPermission|\bACL\b|user executing the script": "its ACL forbids what the service needs",
    "Authentication": "it refuses the password in REDIS_URL",
    "BusyLoading": "it is still loading its data",
    r"Timeout|\bBUSY\b": FROZEN,
    "ConnectionError": _UNREACHABLE,
}


class NotReplicated(RedisError):
    """The primary did it, but too few replicas said that they have it."""


class FailedOver(RedisError):
    """The call did not run, and the new primary may first need its lost writes again."""


def cause_of(error: RedisError) -> str:
    said = f"{type(error).__name__} {error}"
    known = (cause for words, cause in _CAUSES.items() if re.search(words, said, re.IGNORECASE))
    return next(known, f"it answers with an error ({type(error).__name__})")


def is_misdirected(error: RedisError) -> bool:
    """Whether another server may be the primary by now."""
    return cause_of(error) in (_REPLICA, _UNREACHABLE, _CLUSTER_DOWN, FROZEN)


class Outage(Refusal):
    """Redis did not do what it was asked."""

    def __init__(self, cause: str, advice: str = "`storymotion doctor` says more.") -> None:
        message = f"Redis is not available: {cause}. {advice}"
        super().__init__("store_unavailable", message, retry_after=1)
        self.cause = cause


class StopNotStored(Outage):
    """Redis did not store a stop, so the service keeps it."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            cause,
            "The stop is NOT stored yet, and the robot has not confirmed it. The service keeps it "
            "and stores it when Redis is back, unless the service is restarted first. Meanwhile "
            "an agent starts no further step, but a classic robot finishes what it holds, and a "
            "first-release agent on another replica goes on for up to 60 s.",
        )
        self.extra = {"stop_pending": True}
