"""The command, with only what Windows has: python -m tests.support.windows ARGUMENTS."""

import mimetypes
import os
import select
import signal
import sys
import time
import types

STORYMOTION = [sys.executable, "-m", __name__]


class _Platform(str):
    """It is "win32" to our own code. Libraries keep their Linux back ends."""

    __hash__ = str.__hash__

    def __eq__(self, other):
        return other == ("win32" if _is_ours(sys._getframe(1)) else str(self))

    def __ne__(self, other):
        return other != ("win32" if _is_ours(sys._getframe(1)) else str(self))


def _is_ours(frame):
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    return package in ("services", "providers", "robot_agent")


def _hide(module, *names):
    class Lacking(types.ModuleType):
        def __getattribute__(self, name):
            if name in names and _is_ours(sys._getframe(1)):
                raise AttributeError(f"Windows has no {module.__name__}.{name}")
            return super().__getattribute__(name)

    module.__class__ = Lacking


def _pretend():
    import fcntl

    os.environ["GEVENT_LOOP"] = "libuv"  # as there
    del select.poll  # for libraries too, since redis-py then takes another way
    # These pick their back ends as they are imported.
    import gevent.monkey
    import gevent.os
    import gevent.subprocess  # noqa: F401
    import psutil  # noqa: F401

    for name in ("fcntl", "termios", "resource", "pwd", "grp", "gunicorn"):
        sys.modules[name] = None
    sys.modules["msvcrt"] = types.SimpleNamespace(
        LK_NBLCK=fcntl.LOCK_EX | fcntl.LOCK_NB, locking=lambda file, how, _: fcntl.flock(file, how)
    )
    _hide(os, "fork", "getuid", "killpg", "nice", "execv", "posix_spawn", "O_NOCTTY")
    _hide(signal, "SIGHUP", "SIGKILL", "SIGCHLD", "pthread_sigmask")
    _hide(time, "clock_gettime")
    mimetypes.add_type("text/plain", ".js")  # as in many a Windows registry
    sys.platform = _Platform(sys.platform)


if __name__ == "__main__":
    _pretend()
    from services.cli import main

    main()
