"""What `serve` becomes once the service runs, so that it no longer holds the service's code.

It is a script, in the standard library alone. It inherits the launcher's children and its lock,
and starts with the signals that it waits for blocked.
"""

from __future__ import annotations

import json
import os
import signal
import sys
import time
from contextlib import suppress

_RESTART_PAUSE_SECONDS = 0.25


class _Child:
    """It ends in order when a byte comes through its pipe, and at once when that closes."""

    def __init__(self, pid: int, pipe: int) -> None:
        self._pid: int | None = pid
        self._pipe = pipe
        os.set_inheritable(pipe, False)

    @classmethod
    def start(cls, command: list[str]) -> _Child:
        theirs, ours = os.pipe()
        as_input = [(os.POSIX_SPAWN_DUP2, theirs, 0)]
        # In a group of its own, so that Ctrl-C reaches this process alone.
        pid = os.posix_spawn(
            command[0], command, os.environ, file_actions=as_input, setpgroup=0, setsigmask=()
        )
        os.close(theirs)
        return cls(pid, ours)

    def has_exited(self) -> bool:
        if self._pid and os.waitpid(self._pid, os.WNOHANG)[0]:
            self._pid = None
        return self._pid is None

    def stop(self) -> None:
        with suppress(BrokenPipeError):
            os.write(self._pipe, b".")
        os.close(self._pipe)
        if self._pid:
            os.waitpid(self._pid, 0)


def _supervise(web: _Child, redis: _Child | None, restart_redis: list[str] | None) -> str | None:
    """Returns what went wrong, if it was no signal that ended it."""
    signal.signal(signal.SIGCHLD, lambda *_: None)  # macOS drops a signal that has no handler.
    awaited = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        while not web.has_exited():
            if restart_redis and (not redis or redis.has_exited()):
                time.sleep(_RESTART_PAUSE_SECONDS)
                if redis:
                    redis.stop()
                redis = _Child.start(restart_redis)
            if signal.sigwait(awaited) != signal.SIGCHLD:
                return None
        return "Error: The web server exited. Its output above may say why."
    finally:
        web.stop()
        if redis:
            redis.stop()


if __name__ == "__main__":
    _job = json.loads(sys.argv[1])
    for _lock in _job["locks"]:
        os.set_inheritable(_lock, False)
    _redis = _Child(*_job["redis"]) if _job["redis"] else None
    _fault = _supervise(_Child(*_job["web"]), _redis, _job["restart_redis"])
    for _path in _job["leftovers"]:
        with suppress(OSError):
            (os.rmdir if _path.endswith("/") else os.unlink)(_path)
    sys.exit(_fault)
