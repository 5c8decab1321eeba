"""Opens the service's data: for `serve`, and for a command that runs with or without it."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from pydantic import SecretStr
from redis import ResponseError

from services.model import Refusal, SetupError
from services.model.program import PROGRAM
from services.runtime import stamp
from services.runtime.folder import DataFolder
from services.runtime.log_repair import open_log
from services.runtime.private_redis import PrivateRedis, with_running_redis
from services.runtime.redis_probe import connected, inspect_redis
from services.settings import Settings
from services.wiring import build_store, reveal

_log = logging.getLogger(__name__)


def start_private_redis(redis: PrivateRedis, settings: Settings) -> None:
    """Also stops the robots, if the data may be older than what the service last had."""
    folder = DataFolder(settings.data_dir).redis
    if log := open_log(folder):
        stamp.spoil_if_put_back(folder, log)
    redis.start()
    with connected(redis.url) as client:
        if stamp.is_copy(folder, client):
            _hold_robots(settings, redis.url)
        # On a full disk the service still starts, and /health names the cause.
        with suppress(OSError, ResponseError):
            stamp.renew(folder, client)


@contextmanager
def with_redis(settings: Settings) -> Iterator[Settings]:
    """The settings, with a REDIS_URL that answers. The private Redis is started if need be."""
    settings = with_running_redis(settings)
    if url := reveal(settings.redis_url):
        inspect_redis(url)
        yield settings
        return
    folder = DataFolder(settings.data_dir)
    redis = PrivateRedis(folder)
    folder.prepare()
    if not (lock := folder.try_lock("serve")):
        raise SetupError(f"storymotion is starting or ending on {folder.path}. Try again.")
    with lock, ExitStack() as stack:
        stack.callback(redis.stop)
        start_private_redis(redis, settings)
        yield _at(settings, redis.url)


def _at(settings: Settings, url: str) -> Settings:
    return settings.model_copy(update={"redis_url": SecretStr(url)})


def _hold_robots(settings: Settings, url: str) -> None:
    from services.usecases.hold_old_work import hold_old_work

    with closing(build_store(_at(settings, url))) as store:
        try:
            count = hold_old_work(store)
        except Refusal as refusal:
            raise SetupError(f"The robots of copied data cannot be stopped: {refusal}") from None
    if count:
        _log.warning(
            "The data folder was copied, moved or cut back, so it may lack a later stop. Every "
            "robot is stopped, and its commands are cancelled. Check them, then resume them in the "
            f"console or with: {PROGRAM} stop --all --resume"
        )
