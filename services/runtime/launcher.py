"""Checks the settings, then runs Redis and gunicorn until it is interrupted."""

from __future__ import annotations

import json
import os
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NoReturn

from pydantic import SecretStr

from services.client.http import Client
from services.delivery.policy import Policy
from services.delivery.store import Store
from services.model import Refusal, SetupError
from services.runtime.children import Child
from services.runtime.data_access import start_private_redis
from services.runtime.folder import DataFolder
from services.runtime.network import local_url
from services.runtime.port import listen
from services.runtime.private_redis import PrivateRedis
from services.runtime.proxies import system_proxy
from services.runtime.redis_probe import inspect_redis
from services.settings import Settings, read_environment
from services.wiring import build_catalog, build_provider, build_voice, reveal

SETTING_NAMES = (*map(str.upper, Settings.model_fields), "ROBOT_BEHAVIOR_PROVIDER")

_GUNICORN = ("-m", "gunicorn", "-c", "python:services.gunicorn_conf", "services.web:create_app()")
_SUPERVISOR = Path(__file__).with_name("_supervisor.py")
# Shutdown is quick: held polls would use up any longer wait, and accepted work is on disk.
_GRACE_SECONDS = 1.5
_PORT_PATIENCE_SECONDS = 2


@dataclass(frozen=True)
class Listening:
    """Where a service that has just started can be reached."""

    url: str  # for a client on this machine
    address: str  # the address that it listens on
    port: int  # the port that it listens on
    had_key: bool  # an earlier start made an API key


@dataclass(frozen=True)
class RunningService(Listening):
    """A service that `launch` has started."""

    _web: Child
    _redis: PrivateRedis | None
    _folder: DataFolder
    _locks: list[IO[bytes]]

    def supervise(self, log_level: str) -> NoReturn:
        """Replaces this process with _supervisor.py, which takes a tenth of its memory."""
        signals = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGCHLD}
        heeded = {one for one in signals if signal.getsignal(one) != signal.SIG_IGN}
        signal.pthread_sigmask(signal.SIG_BLOCK, heeded)
        folder, restart = self._folder, [sys.executable, "-m", "services.runtime.restart_redis"]
        leftovers = [*map(str, folder.existing_sockets()), f"{folder.spare}/"]
        for lock in self._locks:
            os.set_inheritable(lock.fileno(), True)
        job = {
            "web": self._web.hand_over(),
            "redis": self._redis and self._redis.hand_over(),
            "restart_redis": self._redis and [*restart, str(folder.path), log_level],
            "locks": [lock.fileno() for lock in self._locks],
            "leftovers": leftovers if self._redis else [],
        }
        sys.stdout.flush()
        os.chdir(folder.runtime)
        # The last two words are for whoever looks for it in `ps`.
        script = [str(_SUPERVISOR), json.dumps(job), "storymotion", "serve"]
        os.execv(sys.executable, [sys.executable, "-I", "-S", *script])

    def _check(self) -> None:
        if not self._web.running:
            raise SetupError("The web server exited. Its output above may say why.")
        if self._redis:
            self._redis.restart_if_exited()

    def _wait_until_ready(self) -> None:
        client = Client(self.url, patience=0)
        while True:
            self._check()
            try:
                client.health()
            except Refusal:  # It serves, and its log says what is wrong with Redis.
                return
            except SetupError:
                time.sleep(0.05)
            else:
                return


@contextmanager
def launch(settings: Settings, *, any_port: bool = False) -> Iterator[RunningService]:
    _check_settings(settings)
    folder = DataFolder(settings.data_dir)
    with ExitStack() as stack:
        redis, url = None, reveal(settings.redis_url)
        if url:
            inspect_redis(url)
        else:
            redis = PrivateRedis(folder)
        folder.prepare()
        # With REDIS_URL the folder holds nothing, so replicas may share it.
        locks = [stack.enter_context(_lock_folder(folder))] if redis else []
        wanted = 0 if any_port else settings.webhook_port
        with listen(settings.webhook_host, wanted, patience=_PORT_PATIENCE_SECONDS) as listener:
            address, port = listener.getsockname()[:2]
            if redis:
                stack.callback(redis.stop)
                start_private_redis(redis, settings)
                url = redis.url
            assert url
            had_key = has_key(url, settings)
            resolved = {"redis_url": SecretStr(url), "webhook_port": port}
            web = _start_gunicorn(settings.model_copy(update=resolved), folder, listener)
            stack.callback(web.stop)
        running = RunningService(
            local_url(address, port), address, port, had_key, web, redis, folder, locks
        )
        running._wait_until_ready()
        yield running


def _check_settings(settings: Settings) -> None:
    """Reports a wrong profile or provider in one line; a worker would show a traceback."""
    build_catalog(settings)
    for name in settings.providers:
        if close := getattr(build_provider(name, settings), "close", None):
            close()
    if voice := build_voice(settings):
        voice.close()


@contextmanager
def _lock_folder(folder: DataFolder) -> Iterator[IO[bytes]]:
    if not (lock := folder.try_lock("serve")):
        raise SetupError(
            f"Another `storymotion serve` is running on the data folder {folder.path}. "
            "Stop it, or give this one its own --data-dir and --port."
        )
    with lock:
        yield lock


def has_key(url: str, settings: Settings) -> bool:
    with closing(Store(url, Policy(namespace=settings.redis_prefix))) as store:
        return store.has_api_key()


def _start_gunicorn(settings: Settings, folder: DataFolder, listener: socket.socket) -> Child:
    metrics = tempfile.mkdtemp(prefix="storymotion-metrics-")
    return Child(
        [sys.executable, *_GUNICORN, "--bind", f"fd://{listener.fileno()}"],
        folder=folder.runtime,
        grace=_GRACE_SECONDS,
        environment={"PROMETHEUS_MULTIPROC_DIR": metrics} | _environment(settings),
        files=[listener.fileno()],
        scratch=metrics,
    )


def _environment(settings: Settings) -> dict[str, str]:
    """The settings as they were resolved here: gunicorn's folder has no `.env`."""
    values = dict(settings)
    if (model := Path(settings.semantic_model).expanduser()).is_dir():
        values["semantic_model"] = model.absolute()
    others = other_variables()
    own = {name.upper(): _as_text(value) for name, value in values.items() if value is not None}
    urls = (text for name, text in own.items() if name.endswith("_BASE_URL"))
    return others | own | system_proxy(others, urls)


def other_variables() -> dict[str, str]:
    """What the environment and `.env` hold besides settings, such as a proxy or HF_ENDPOINT."""
    given = read_environment() | dict(os.environ)
    return {name: text for name, text in given.items() if name.upper() not in SETTING_NAMES}


def _as_text(value: object) -> str:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return ",".join(value) if isinstance(value, tuple) else str(value)
