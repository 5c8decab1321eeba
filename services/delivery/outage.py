"""Why Redis failed, in words for a person. Its own message may hold a key or an address."""

from __future__ import annotations

import re

from redis import RedisError

from services.model import Refusal

FROZEN = "it does not answer in time"

# Inside a script Redis wraps its errors, and differently in each version, so the words decide.
_CAUSES = {
    "maxmemory|OutOfMemory": "it is full (raise its maxmemory)",
    "MISCONF": "it cannot write to its disk, which may be full",
    "read.?only": "it is a read-only replica, and REDIS_URL must name the primary",
    "NOREPLICAS": "it has fewer replicas than its min-replicas-to-write",
    r"NoPermission|\bACL\b|user executing the script": "its ACL forbids what the service needs",
    "Authentication": "it refuses the password in REDIS_URL",
    "BusyLoading": "it is still loading its data",
    r"Timeout|\bBUSY\b": FROZEN,
    "ConnectionError": "it cannot be reached",
}


def cause_of(error: RedisError) -> str:
    said = f"{type(error).__name__} {error}"
    known = (cause for words, cause in _CAUSES.items() if re.search(words, said, re.IGNORECASE))
    return next(known, f"it answers with an error ({type(error).__name__})")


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
