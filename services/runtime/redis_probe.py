"""Asks a Redis about itself. No message holds its password."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, cast

from redis import AuthenticationError, Redis, RedisError
from redis.exceptions import NoPermissionError

from services.delivery.location import locate
from services.delivery.outage import cause_of
from services.delivery.topology import Topology
from services.model import SetupError
from services.model.program import PROGRAM

_OLDEST_VERSION = 6
_UNKNOWN_OPTION = "REDIS_URL has an option after its ? that is not known."


def redis_address(url: str) -> str:
    return ",".join(map(str, locate(url).addresses))


@contextmanager
def primaries(url: str) -> Iterator[list[Redis]]:
    """A client for each primary: one, or several in a cluster."""
    address = redis_address(url)
    with closing(Topology(url)) as topology:
        try:
            topology.await_refresh()
            yield [topology.client(one) for one in topology.primaries()]
        except AuthenticationError:
            raise SetupError(
                f"Redis at {address} needs another password. "
                "Put it in REDIS_URL, as in redis://:password@host:6379/0."
            ) from None
        except NoPermissionError as error:
            # Its message may name the user, and is not shown.
            command = re.search(r"run the '([\w|]+)' command", str(error))
            right = f"+{command[1]}" if command else "a right"
            raise SetupError(
                f"The user of Redis at {address} lacks {right}. Grant it with ACL SETUSER."
            ) from None
        except TypeError:
            raise SetupError(_UNKNOWN_OPTION) from None
        except RedisError as error:
            if str(error) == "unknown option":
                raise SetupError(_UNKNOWN_OPTION) from None
            if topology.location.kind != "single":
                raise SetupError(f"Redis at {address} cannot be used: {cause_of(error)}.") from None
            raise SetupError(
                f"Redis at {address} does not answer ({type(error).__name__}). Start it, correct "
                f"REDIS_URL, or leave REDIS_URL out to have `{PROGRAM} serve` start its own."
            ) from None


@contextmanager
def connected(url: str) -> Iterator[Redis]:
    """The primary, or a cluster's first."""
    with primaries(url) as clients:
        yield clients[0]


def inspect_redis(url: str) -> dict[str, Any]:
    """Its INFO, if the service can use it. For a cluster, that of the least durable primary."""
    with primaries(url) as clients:
        infos = [redis.info() for redis in clients]
    where = f"Redis at {redis_address(url)}"
    if not infos:
        raise SetupError(f"{where} is a cluster with no slots. Run `redis-cli --cluster create`.")
    for info in infos:
        check_version(where, str(info.get("redis_version")))
        if info.get("redis_mode", info.get("server_mode")) == "sentinel":
            raise SetupError(f"{where} is a sentinel. Write redis+sentinel://host:26379/mymaster.")
        if info.get("cluster_enabled") and locate(url).kind != "cluster":
            raise SetupError(f"{where} is a cluster. Start REDIS_URL with redis+cluster://.")
        if info.get("role") == "slave":
            raise SetupError(f"{where} is a replica with no primary. Name a primary in REDIS_URL.")
    weakest = min(
        infos, key=lambda one: (one.get("maxmemory_policy") == "noeviction", one.get("aof_enabled"))
    )
    return weakest | {"connected_slaves": min(one.get("connected_slaves", 0) for one in infos)}


def check_version(label: str, version: str) -> None:
    major = version.partition(".")[0]
    if major.isdigit() and int(major) < _OLDEST_VERSION:
        raise SetupError(f"{label} is version {version}. Install {_OLDEST_VERSION}.0 or later.")


def read_option(url: str, name: str) -> str | None:
    """None where CONFIG is turned off, as on most hosted servers."""
    with suppress(SetupError), connected(url) as redis:
        return cast("dict[str, str]", redis.config_get(name)).get(name)
    return None
