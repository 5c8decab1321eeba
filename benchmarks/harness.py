"""What the benchmarks share: the processes under test, and a client light enough not to count."""

import asyncio
import contextlib
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from functools import cached_property
from pathlib import Path

import psutil

from tests.support.processes import ROOT, Process
from tests.support.service import RedisServer, Service

RELEASE = "e0e40a7"


class Rig(contextlib.ExitStack):
    """A Redis that syncs every write, and whatever is started on it. All of it ends together."""

    def __enter__(self):
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 65_536), hard))
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.redis = self.enter_context(RedisServer(self.folder / "redis"))
        return self

    @cached_property
    def release(self):
        """A folder with the first release's code, from git's history."""
        folder = self.new_folder()
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        return folder

    @property
    def versions(self):
        """The folders of code to compare, by label."""
        return {"baseline, the first release": self.release, "storymotion": ROOT}

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.folder))

    def service(self, code=ROOT, **settings):
        """With two workers, as `serve` has. End it early by using it in a `with` of its own."""
        folder = self.new_folder()
        defaults = {"WEB_CONCURRENCY": 2, "REDIS_PREFIX": folder.name, "PYTHONPATH": code}
        service = Service(folder, self.redis.url, **defaults | settings)
        service.command[-2] = str(code / "gunicorn.conf.py")
        self.callback(service.kill)
        return service

    def baseline(self, name, **settings):
        """An app of `baselines.py`, on the same gunicorn settings."""
        service = self.service(**settings)
        configuration = ROOT / "benchmarks/baseline_gunicorn.py"
        service.command[-2:] = [str(configuration), f"benchmarks.baselines:{name}()"]
        return service

    def model(self, *options):
        """Returns the settings for a stand-in model in a process of its own."""
        command = [sys.executable, "-m", "tests.support.model_standin", *options]
        process = self.enter_context(Process(command, self.new_folder()))
        process.wait_ready(lambda: "\n" in process.stdout)
        url = process.stdout.split()[0]
        return {"EMOTION_PROVIDER": "llama", "LLAMA_BASE_URL": f"{url}/v1", "PLAN_CACHE_SIZE": 0}


class Connection:
    """One keep-alive HTTP connection on asyncio."""

    @classmethod
    async def open(cls, port):
        self = cls()
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def call(self, path, body=None, headers=""):
        """The status, and the reply if it is JSON."""
        data = b"" if body is None else json.dumps(body).encode()
        start = f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        self._writer.write(f"{start}{headers}Content-Length: {len(data)}\r\n\r\n".encode() + data)
        self._head = (await self._reader.readuntil(b"\r\n\r\n")).decode()
        reply = await self._reader.readexactly(int(self.header("Content-Length") or 0))
        return int(self._head[9:12]), json.loads(reply) if reply.startswith(b"{") else None

    def header(self, name):
        """Of the last reply; empty if it had none."""
        return self._head.partition(f"\r\n{name}: ")[2].partition("\r\n")[0]

    async def ok(self, path, body=None):
        status, reply = await self.call(path, body)
        if status >= 300:
            raise RuntimeError(f"{path}: {status} {reply}")
        return reply

    def close(self):
        self._writer.close()


def story(sentences):
    animals = ["fox", "hen", "dog", "owl", "cat", "goat"]
    return " ".join(f"On day {n + 1} the {animals[n % 6]} came by." for n in range(sentences))


def percentile(values, rank):
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]


def family(process):
    parent = psutil.Process(process.popen.pid)
    return [parent, *parent.children(recursive=True)]


def megabytes(process):
    """Resident memory, which counts shared pages once for each process that has them."""
    return sum(one.memory_info().rss for one in family(process)) / 1e6


def pss_megabytes(processes):
    """Proportional memory, which divides each shared page among those who have it."""
    return sum(one.memory_full_info().pss for one in processes) / 1e6


def cpu_seconds(process):
    return sum(sum(one.cpu_times()[:2]) for one in family(process))
