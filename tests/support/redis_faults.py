"""The ways in which a real Redis fails to store a stop."""

import signal
from contextlib import contextmanager

from tests.support.processes import free_port, wait_until

# Each fault, with words that the service must use for its cause.
FAULTS = {
    "full": "maxmemory",
    "disk": "disk",
    "replica": "read-only replica",
    "too few replicas": "min-replicas-to-write",
    "no writes allowed": "ACL",
    "frozen": "does not answer in time",
    "dead": "cannot be reached",
}

_COMMANDS = {
    "full": ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0"),
    "replica": ("REPLICAOF 127.0.0.1 {unused_port}", "REPLICAOF NO ONE"),
    "too few replicas": (
        "CONFIG SET min-replicas-to-write 1",
        "CONFIG SET min-replicas-to-write 0",
    ),
    "no writes allowed": ("ACL SETUSER default -@write", "ACL SETUSER default +@all"),
}


@contextmanager
def broken(server, fault):
    """`server` is a RedisServer. It is well again afterwards."""
    begin, end = _steps(server, fault)
    begin()
    try:
        yield
    finally:
        end()


def _steps(server, fault):
    if fault == "dead":
        return server.kill, server.start
    if fault == "frozen":
        return lambda: server.signal(signal.SIGSTOP), lambda: server.signal(signal.SIGCONT)
    if fault == "disk":
        return lambda: _fail_a_snapshot(server), lambda: _send(server, "CONFIG SET save ")
    begin, end = (one.format(unused_port=free_port()) for one in _COMMANDS[fault])
    return lambda: _send(server, begin), lambda: _send(server, end)


def _send(server, command):
    with server.client() as client:
        client.execute_command(*command.split(" "))


def _fail_a_snapshot(server):
    """A folder in the snapshot's place fails it as a full disk does: writes get MISCONF."""
    (server.folder / "dump.rdb").mkdir(exist_ok=True)
    with server.client() as client:
        client.config_set("save", "3600 1000000")
        client.bgsave()
        wait_until(lambda: client.info()["rdb_last_bgsave_status"] == "err")
