"""Finds which of the rights that the service needs a Redis user lacks.

Redis checks a command's rights as it is queued in a transaction, so each is queued and discarded:
nothing is run, and no right to read the ACL itself is needed.
"""

from __future__ import annotations

import re
from importlib import resources
from typing import Any

from redis import Redis, ResponseError
from redis.exceptions import NoPermissionError

from services.delivery.keys import Keys

# Besides those that the scripts call. SCAN, RENAME and the transaction are for backups.
_COMMANDS = {
    *("EVAL", "EVALSHA", "PING", "PUBLISH", "SUBSCRIBE", "UNSUBSCRIBE", "SCAN", "RENAME"),
    *("PEXPIRE", "PEXPIREAT", "SADD", "SMEMBERS", "SREM", "HKEYS", "HVALS", "ZREVRANGE"),
}
_IN_A_CLUSTER = {"SPUBLISH", "SSUBSCRIBE", "SUNSUBSCRIBE"}
_CALLED = re.compile(r"\bcall\('([A-Z]+)'")
_MOST_ARGUMENTS = 6


def missing_rights(redis: Redis, keys: Keys, *, clustered: bool) -> list[str]:
    """As ACL SETUSER takes them. Without +multi, no other right can be tested."""
    connection: Any = redis.connection_pool.get_connection()
    try:
        if isinstance(_send(connection, "MULTI"), NoPermissionError):
            return ["+multi", "+exec"]
        key, channel = keys.of_robot("doctor")[0], keys.robot_channel("doctor")
        commands = _needed_commands() | (_IN_A_CLUSTER if clustered else set())
        missing = [f"+{one.lower()}" for one in sorted(commands) if _lacks(connection, one, key)]
        if any("key" in _denial(connection, *one) for one in (("GET", key), ("SET", key, ""))):
            missing.append(f"~{keys.namespace}:*")
        tries = (("PUBLISH", channel, ""), ("SUBSCRIBE", channel), ("SUBSCRIBE", keys.jobs_channel))
        if any("channel" in _denial(connection, *one) for one in tries):
            missing.append(f"&{keys.namespace}:*")
        return missing
    finally:
        connection.disconnect()  # This discards the transaction.
        redis.connection_pool.release(connection)


def _needed_commands() -> set[str]:
    scripts = (resources.files("services.delivery") / "lua").iterdir()
    return _COMMANDS.union(*(_CALLED.findall(script.read_text("utf-8")) for script in scripts))


def _lacks(connection: Any, command: str, key: str) -> bool:
    """Redis counts the arguments before it looks at the rights."""
    for count in range(_MOST_ARGUMENTS):
        reply = _send(connection, command, *[key] * count)
        if "wrong number of arguments" not in str(reply):
            return isinstance(reply, NoPermissionError) and "to run" in str(reply)
    return False


def _denial(connection: Any, *command: str) -> str:
    """What an ACL refuses access to, in Redis's words. They start with the user's name."""
    reply = _send(connection, *command)
    found = isinstance(reply, NoPermissionError) and re.search("to access (.*)", str(reply))
    return found[1] if found else ""


def _send(connection: Any, *command: str) -> object:
    connection.send_command(*command)
    try:
        return connection.read_response()
    except ResponseError as error:
        return error
