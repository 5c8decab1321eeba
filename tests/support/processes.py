"""Real processes for tests and benchmarks. Each is ended by its own id."""

import contextlib
import itertools
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STORYMOTION = [sys.executable, "-m", "services.cli"]
# Where .ci/run installs what the tests need.
TOOLS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "storymotion-ci")
# A port is free while its server starts or restarts, and nobody else may take it then. So each
# pytest worker has a thousand of its own, below those that the system hands out.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_FIRST_PORT = 22_000 + _WORKER % 10 * 1000
_port_numbers = itertools.count(os.getpid() * 97)  # two runs at once start apart


def free_port():
    while True:
        port = _FIRST_PORT + next(_port_numbers) % 1000
        with contextlib.suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port))
            return port


def wait_until(condition, what="the condition", seconds=60):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


class Process:
    """A command in a process group of its own, with its output in files in `folder`."""

    def __init__(self, command, folder, env=None):
        self.command = [str(part) for part in command]
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.env = {name: str(value) for name, value in (env or {}).items()}
        self.popen = None

    def start(self):
        env = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(self.folder)} | self.env
        with (self.folder / "out").open("ab") as out, (self.folder / "err").open("ab") as err:
            self.popen = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        return self

    def signal(self, number):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.popen.pid, number)

    def kill(self):
        if self.popen:
            self.signal(signal.SIGKILL)
            self.popen.wait()
            self.popen = None

    @property
    def stdout(self):
        return (self.folder / "out").read_text("utf-8")

    @property
    def stderr(self):
        return (self.folder / "err").read_text("utf-8")

    def wait_ready(self, probe):
        def ready():
            assert self.popen.poll() is None, f"{self.command} ended:\n{self.stdout}{self.stderr}"
            return probe()

        try:
            wait_until(ready, self.command)
        except BaseException:
            self.kill()
            raise
        return self

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()
