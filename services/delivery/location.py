"""Reads REDIS_URL. No message holds its password."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from redis.connection import parse_url

from services.model import SetupError

Kind = Literal["single", "sentinel", "cluster"]

_FORMS: dict[Kind, str] = {
    "single": "redis://host:6379/0",
    "sentinel": "redis+sentinel://host:26379,host2:26379/mymaster/0",
    "cluster": "redis+cluster://host:6379,host2:6379",
}


class Address(NamedTuple):
    """Where one server listens."""

    host: str  # or the path of a Unix socket
    port: int  # 0 for a Unix socket

    def __str__(self) -> str:
        return f"{self.host}:{self.port}" if self.port else self.host


@dataclass(frozen=True, repr=False)
class Location:
    """Where the store is, and how to connect."""

    kind: Kind  # what the addresses are: the one server, sentinels, or nodes of a cluster
    addresses: list[Address]  # any of them that answers will do
    options: dict[str, Any]  # for redis-py: user, password, database and TLS
    primary_name: str  # what the sentinels call the primary
    sentinel_login: dict[str, str]  # the sentinels' own user and password
    wait_replicas: int  # how many replicas must have a write before it counts


def locate(url: str) -> Location:
    scheme, _, rest = url.partition("://")
    scheme, _, variant = scheme.lower().partition("+")
    if variant not in ("", "sentinel", "cluster"):
        raise SetupError(f"REDIS_URL must look like {' or '.join(_FORMS.values())}.")
    kind: Kind = "sentinel" if variant == "sentinel" else "cluster" if variant else "single"
    try:
        return _read(kind, scheme, rest)
    except ValueError:
        raise SetupError(f"REDIS_URL must look like {_FORMS[kind]}.") from None


def _read(kind: Kind, scheme: str, rest: str) -> Location:
    if scheme == "unix" and kind == "single":
        options = _options(f"unix://{rest}")
        return Location(kind, [Address(options.pop("path", ""), 0)], options, "", {}, 0)
    # Without its brackets, since urlsplit takes only one IPv6 address.
    length = len(urlsplit("//" + rest.replace("[", "_").replace("]", "_")).netloc)
    (login, at, hosts), tail = rest[:length].rpartition("@"), rest[length:]
    if "@" in tail:
        raise SetupError(
            "In a password in REDIS_URL, write / as %2F, ? as %3F, # as %23 and @ as %40."
        )
    path, mark, query = tail.partition("?")
    name, port = "", 6379
    if kind == "sentinel":
        name, _, database = path.strip("/").partition("/")
        path, port = f"/{int(database or 0)}", 26379
    named = [urlsplit(f"//{one.strip()}") for one in hosts.split(",")]
    if (kind == "sentinel" and not name) or (kind == "single" and len(named) > 1):
        raise ValueError
    options = _options(f"{scheme}://{login}{at}host{path}{mark}{query}")
    del options["host"]
    if kind == "cluster" and options.pop("db", 0):
        raise SetupError("A Redis Cluster has only database 0. Take the number out of REDIS_URL.")
    wait_replicas = int(options.pop("wait_replicas", 0))
    if wait_replicas < 0:
        raise ValueError
    sentinel_login = {
        part: options.pop(f"sentinel_{part}")
        for part in ("username", "password")
        if f"sentinel_{part}" in options
    }
    addresses = [Address(one.hostname or "localhost", one.port or port) for one in named]
    return Location(kind, addresses, options, unquote(name), sentinel_login, wait_replicas)


def _options(url: str) -> dict[str, Any]:
    return dict(parse_url(url))  # type: ignore[no-untyped-call]
