"""`storymotion serve` and the other commands, as a user runs them."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
import requests

from tests.support.processes import ROOT, Process, free_port, wait_until

# As the installed command does, this leaves the working folder off the import path.
STORYMOTION = [
    sys.executable,
    "-c",
    "import sys; del sys.path[0]; from services.cli import main; main()",
]

needs_redis = pytest.mark.skipif(
    not (shutil.which("redis-server") or shutil.which("valkey-server")),
    reason="needs redis-server on PATH",
)


def run(*arguments, stdin=b"", **env):
    done = subprocess.run(
        [*STORYMOTION, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": str(ROOT)} | {k: str(v) for k, v in env.items()},
        timeout=200,
    )
    return subprocess.CompletedProcess(
        done.args, done.returncode, done.stdout.decode(), done.stderr.decode()
    )


def error_line(done):
    assert done.returncode == 1, done
    [line] = done.stderr.splitlines()
    return line


def alive(processes):
    living = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


def family(process):
    return psutil.Process(process.popen.pid).children(recursive=True)


class Serve(Process):
    def __init__(self, folder, *options, data="data", **env):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data = folder / data
        command = [*STORYMOTION, "serve", "--port", self.port, "--data-dir", data, *options]
        super().__init__(command, folder, {"WEB_CONCURRENCY": 1} | env)

    def start(self):
        for name in ("out", "err"):
            (self.folder / name).unlink(missing_ok=True)
        return super().start().wait_ready(lambda: "Network" in self.stdout)

    def stop(self):
        self.popen.terminate()
        assert self.popen.wait() == 0
        self.popen = None

    def __exit__(self, *error):
        if self.popen and self.popen.poll() is None:
            self.stop()

    def request(self, method, path, **options):
        return requests.request(method, self.url + path, timeout=60, **options)

    def remember_something(self):
        assert self.request("PATCH", "/v1/robots/r1", json={"max_seconds": 77}).ok

    def remembers(self):
        return self.request("GET", "/v1/robots/r1").json().get("max_seconds") == 77

    def redis(self):
        return wait_until(lambda: next(filter(_is_redis, alive(family(self))), None))


def _is_redis(process):
    with suppress(psutil.NoSuchProcess):
        return process.name().startswith(("redis", "valkey"))
