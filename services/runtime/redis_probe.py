"""Asks a Redis about itself. No message holds its password."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast
from urllib.parse import urlsplit

from redis import AuthenticationError, Redis, RedisError

from services.delivery.connection import open_pool
from services.model import SetupError

_OLDEST_VERSION = 6


def redis_address(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        raise SetupError("REDIS_URL must look like redis://host:6379/0.") from None
    if parts.scheme != "unix" and "@" in parts.path + parts.query + parts.fragment:
        raise SetupError("In the password in REDIS_URL, write / as %2F, ? as %3F and # as %23.")
    return parts.path if parts.scheme == "unix" else parts.netloc.rpartition("@")[2]


@contextmanager
def connected(url: str) -> Iterator[Redis]:
    address = redis_address(url)
    redis = Redis(connection_pool=open_pool(url))
    try:
        yield redis
    except AuthenticationError:
        raise SetupError(
            f"Redis at {address} needs another password. "
            "Put it in REDIS_URL, as in redis://:password@host:6379/0."
        ) from None
    except TypeError:
        raise SetupError("REDIS_URL has an option after its ? that is not known.") from None
    except RedisError as error:
        raise SetupError(
            f"Redis at {address} does not answer ({type(error).__name__}). Start it, correct "
            "REDIS_URL, or leave REDIS_URL out to have `storymotion serve` start its own."
        ) from None
    finally:
        redis.connection_pool.disconnect()


def inspect_redis(url: str) -> dict[str, Any]:
    """Its INFO, if the service can use it."""
    with connected(url) as redis:
        info = redis.info()
    where = f"Redis at {redis_address(url)}"
    check_version(where, str(info.get("redis_version")))
    if info.get("cluster_enabled") or info.get("role") == "slave":
        raise SetupError(f"{where} is a cluster or a replica. REDIS_URL must name one primary.")
    return info


def check_version(label: str, version: str) -> None:
    major = version.partition(".")[0]
    if major.isdigit() and int(major) < _OLDEST_VERSION:
        raise SetupError(f"{label} is version {version}. Install {_OLDEST_VERSION}.0 or later.")


def read_option(url: str, name: str) -> str | None:
    """None where CONFIG is turned off, as on most hosted servers."""
    with suppress(SetupError), connected(url) as redis:
        return cast("dict[str, str]", redis.config_get(name)).get(name)
    return None
