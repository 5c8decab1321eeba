"""Runs one program, and ends its whole process group when the launcher asks or dies.

It is a script, in the standard library alone, and leads a process group of its own. A byte on
standard input asks for an orderly end; the pipe's closing means that the launcher was killed.
"""

from __future__ import annotations

import ctypes
import json
import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

_PR_SET_PDEATHSIG = 1


def _die_with_the_keeper() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))


def _keep(command: list[str], files: list[int], grace: float) -> None:
    wake, waker = os.pipe()
    os.set_blocking(waker, False)
    signal.set_wakeup_fd(waker)
    for number in (signal.SIGCHLD, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    child = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, pass_fds=files, preexec_fn=_die_with_the_keeper
    )
    for file in files:
        os.close(file)
    while child.poll() is None:
        if wake not in select.select([0, wake], [], [])[0]:
            if not os.read(0, 1):
                return
            break
        if signal.SIGTERM in os.read(wake, 64):
            break
    child.terminate()
    with suppress(subprocess.TimeoutExpired):
        child.wait(grace)


if __name__ == "__main__":
    _job = json.loads(sys.argv[1])
    try:
        _keep(sys.argv[2:], _job["files"], _job["grace"])
    except OSError as error:
        print(f"{sys.argv[2]}: {error.strerror}", file=sys.stderr, flush=True)
    finally:
        if _job["scratch"]:
            import shutil  # only now: it takes a megabyte

            shutil.rmtree(_job["scratch"], ignore_errors=True)
        # Kill by our own group: a child's process id may have been reused by now.
        os.killpg(os.getpid(), signal.SIGKILL)
