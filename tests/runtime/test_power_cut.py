"""The private Redis's log, as a power cut leaves it."""

import os

import pytest

from services.model import SetupError
from services.runtime import private_redis
from services.runtime.folder import DataFolder
from services.runtime.private_redis import PrivateRedis
from services.runtime.redis_probe import connected
from tests.runtime.serving import Serve, needs_redis
from tests.support.processes import wait_until

pytestmark = needs_redis

# Redis 6 keeps one file, and Redis 7 and Valkey a folder of parts.
OTHERS = [path for path in os.environ.get("TEST_OTHER_REDIS", "").split(":") if path]
BEGUN = b"*1\r\n$5\r\nMULTI\r\n*3\r\n$3\r\nSET\r\n$4\r\nkept\r\n$8\r\nhal"
TAILS = {
    "zeros": bytes(4096),
    "torn": BEGUN,
    "torn, then zeros": BEGUN + bytes(4096),
    "old blocks": b"\x89PNG\r\n\xff\xfe" * 50,
}


@pytest.fixture(params=[None, *OTHERS])
def redis(request, tmp_path_factory, monkeypatch):
    if request.param:
        monkeypatch.setattr(private_redis, "redis_program", lambda: request.param)
    folder = DataFolder(tmp_path_factory.mktemp("d"))
    folder.prepare()
    server = PrivateRedis(folder)
    server.folder = folder
    yield server
    server.stop()


def newest_log(folder):
    return max(folder.rglob("appendonly*.aof"), key=lambda path: path.stat().st_mtime_ns)


def append(log, tail):
    with log.open("ab") as file:
        file.write(tail)
    return log.read_bytes()


def write_and_stop(redis, *, rewritten):
    redis.start()
    with connected(redis.url) as client:
        client.set("kept", "yes")
        if rewritten:
            client.bgrewriteaof()
            wait_until(lambda: not client.info()["aof_rewrite_in_progress"])
    redis.stop()


@pytest.mark.parametrize(("tail", "rewritten"), [("zeros", True), *((one, False) for one in TAILS)])
def test_a_damaged_tail_is_copied_and_cut_off(redis, tail, rewritten):
    write_and_stop(redis, rewritten=rewritten)
    damaged = append(newest_log(redis.folder.redis), TAILS[tail])
    redis.start()
    with connected(redis.url) as client:
        assert client.get("kept") == b"yes"
        client.set("later", "yes")
    redis.stop()
    redis.start()
    with connected(redis.url) as client:
        assert client.get("later") == b"yes"
    assert [copy.read_bytes() for copy in redis.folder.copies.iterdir()] == [damaged]


def test_damage_that_cannot_be_cut_off_changes_nothing(redis):
    write_and_stop(redis, rewritten=True)
    [snapshot] = (
        path
        for path in redis.folder.redis.rglob("appendonly*")
        if path.is_file() and path.read_bytes().startswith((b"REDIS", b"VALKEY"))
    )
    damaged = snapshot.read_bytes().replace(b"kept", b"\xff\xff\xff\xff")
    snapshot.write_bytes(damaged)
    with pytest.raises(SetupError, match="Redis did not start"):
        redis.start()
    assert snapshot.read_bytes() == damaged
    assert not list(redis.folder.copies.glob("*"))


def test_nothing_is_cut_without_a_copy(redis):
    write_and_stop(redis, rewritten=False)
    log = newest_log(redis.folder.redis)
    damaged = append(log, bytes(100))
    redis.folder.copies.touch()
    with pytest.raises(SetupError, match="no copy of it can be kept"):
        redis.start()
    assert log.read_bytes() == damaged


def test_serve_starts_after_a_power_cut_and_says_what_it_did(tmp_path):
    with Serve(tmp_path) as serve:
        serve.remember_something()
        serve.stop()
        append(newest_log(serve.data / "redis"), bytes(4096))
        serve.start()
        assert serve.remembers()
        assert not serve.request("GET", "/v1/robots/r1").json()["stopped"]
        [copy] = (serve.data / "copies").iterdir()
        assert "last 4096 bytes were cut off" in serve.stderr
        assert str(copy) in serve.stderr


def test_robots_are_stopped_if_whole_changes_lay_behind_the_damage(tmp_path):
    with Serve(tmp_path) as serve:
        serve.remember_something()
        log = newest_log(serve.data / "redis")
        sound = log.stat().st_size
        serve.request("POST", "/v1/robots/r1/stop", json={})
        serve.stop()
        with log.open("r+b") as file:
            file.seek(sound)
            file.write(bytes(20))
        serve.start()
        assert "latest changes are lost" in serve.stderr
        assert serve.request("GET", "/v1/robots/r1").json()["restored"]
