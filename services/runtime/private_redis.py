"""The Redis that `serve` runs when there is no REDIS_URL."""

from __future__ import annotations

import logging
import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

from pydantic import SecretStr

from services.model import SetupError
from services.runtime.children import Child
from services.runtime.folder import DataFolder
from services.runtime.log_repair import repair_log
from services.runtime.redis_probe import connected, inspect_redis
from services.settings import Settings

_log = logging.getLogger(__name__)

_OPTIONS = {
    "port": "0",
    "unixsocketperm": "700",
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    "maxmemory-policy": "noeviction",
    "loglevel": "warning",
}
NO_REDIS_ON_WINDOWS = (
    "On Windows, storymotion cannot start a Redis of its own. Install Memurai, or Redis in WSL or "
    "Docker, and put REDIS_URL=redis://127.0.0.1:6379 in .env."
)
_GRACE_SECONDS = 5
_PREDECESSOR_SECONDS = 15
_SILENT_START_SECONDS = 60
_RESTART_PAUSE_SECONDS = 2


def redis_program() -> str:
    if sys.platform == "win32":
        raise SetupError(NO_REDIS_ON_WINDOWS)
    if program := shutil.which("redis-server") or shutil.which("valkey-server"):
        return str(Path(program).absolute())
    install = "brew install redis" if sys.platform == "darwin" else "sudo apt install redis-server"
    raise SetupError(
        f"There is no redis-server or valkey-server on PATH. Install one ({install}), "
        "or set REDIS_URL."
    )


def with_running_redis(settings: Settings) -> Settings:
    """Without REDIS_URL, fills in the Redis of a `serve` that runs on the same data folder."""
    if settings.redis_url or sys.platform == "win32":
        return settings
    for path in DataFolder(settings.data_dir).existing_sockets():
        with suppress(SetupError):
            inspect_redis(_url(path))
            return settings.model_copy(update={"redis_url": SecretStr(_url(path))})
    return settings


def _url(socket: Path) -> str:
    return f"unix://{quote(os.fsencode(socket))}"


class PrivateRedis:
    """Starts, restarts and stops redis-server. The caller must hold the folder's `serve` lock."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._program = redis_program()
        self._log_file = folder.runtime / "redis.log"
        self._child: Child | None = None
        self._next_restart = 0.0
        self.url = ""

    def start(self) -> None:
        # Redis inherits the lock, so it is held while Redis runs, even if the launcher is killed.
        with self._take_lock() as lock, self._log_file.open("wb") as output:
            if repair := repair_log(self._program, self._folder):
                _log.warning("%s", repair)
            socket = self._folder.choose_socket()
            self.url = _url(socket)
            options = _OPTIONS | {"unixsocket": str(socket)}
            flags = [word for name, value in options.items() for word in (f"--{name}", value)]
            self._child = Child(
                [self._program, *flags],
                folder=self._folder.redis,
                grace=_GRACE_SECONDS,
                # Redis 7.2 refuses to start in a locale that is not installed, as often over ssh.
                environment=os.environ | {"LC_ALL": "C"},
                files=[lock.fileno()],
                output=output,
            )
        self._wait_until_loaded(self._child)

    def restart_if_exited(self) -> None:
        """Meanwhile the service answers 503, and it recovers by itself."""
        if (self._child and self._child.running) or time.monotonic() < self._next_restart:
            return
        _log.warning("the private Redis ended, and is started again")
        if self._child:
            self._child.stop()
        try:
            self.start()
        except (SetupError, OSError) as error:
            _log.error("%s", error)
            self._next_restart = time.monotonic() + _RESTART_PAUSE_SECONDS

    def hand_over(self) -> tuple[int, int] | None:
        """None if Redis has ended, and waits to be started again."""
        return self._child.hand_over() if self._child and self._child.running else None

    def stop(self) -> None:
        if self._child:
            self._child.stop()
            self._folder.remove_sockets()

    def _take_lock(self) -> IO[bytes]:
        deadline = time.monotonic() + _PREDECESSOR_SECONDS
        while not (lock := self._folder.try_lock("redis")):
            if time.monotonic() > deadline:
                raise SetupError(
                    f"A Redis from an earlier start still uses {self._folder.path}, and does not "
                    "answer. End that redis-server, or name another folder with --data-dir."
                )
            # Shut a leftover Redis down through its socket: a saved process id may be reused.
            for path in self._folder.existing_sockets():
                with suppress(SetupError), connected(_url(path)) as orphan:
                    orphan.shutdown()
            time.sleep(0.05)
        return lock

    def _wait_until_loaded(self, child: Child) -> None:
        deadline = time.monotonic() + _SILENT_START_SECONDS
        while child.running and time.monotonic() < deadline:
            if self._answers():
                if not inspect_redis(self.url).get("loading"):
                    return
                deadline = time.monotonic() + _SILENT_START_SECONDS
            time.sleep(0.02)
        child.stop()
        lines = self._log_file.read_text("utf-8", "replace").strip().splitlines() or ["no output"]
        cause = lines[-1].rpartition(" # ")[2].rstrip(".")
        raise SetupError(f"Redis did not start: {cause}. Its log is {self._log_file}.")

    def _answers(self) -> bool:
        with suppress(SetupError), connected(self.url) as redis:
            return bool(redis.info("persistence"))
        return False
