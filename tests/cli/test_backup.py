import gzip
import os
import shutil
import stat
import time
from contextlib import closing

import pytest

from services.delivery import backups
from services.delivery.backup_file import Backup, Entry, read_backup, write_backup
from services.delivery.policy import Policy
from services.delivery.store import Store
from services.model import SetupError
from services.runtime.data_access import with_redis
from services.runtime.log_repair import open_log
from services.settings import Settings
from services.usecases.restore import restore
from services.wiring import build_store
from tests.runtime.serving import Serve, error_line, needs_redis, run
from tests.support.redis_groups import start_redis
from tests.support.service import Service

pytestmark = needs_redis

WAVE = {"action_sequence": [1]}
TOY = Backup(
    created_at="2026-01-01T00:00:00+00:00",
    entries=[Entry(key="2:{toy}:text", type="string", values=["kept"])],
)


def robot(web, robot_id):
    return web.request("GET", f"/v1/robots/{robot_id}").json()


def queue(web, robot_id):
    return web.request("POST", f"/v1/robots/{robot_id}/commands", json=WAVE).json()["command_id"]


def assert_held(web, robot_id, command_id):
    found = robot(web, robot_id)
    assert (found["stopped"], found["restored"], found["halt"]["state"]) == (True, True, "idle")
    assert web.request("POST", f"/v1/robots/{robot_id}/resume", json={}).ok
    assert web.request("GET", f"/poll/{robot_id}?v=2&agent=a").json()["command"] is None
    command = web.request("GET", f"/v1/robots/{robot_id}/commands/{command_id}").json()
    assert (command["state"], "restored" in command["detail"]) == ("cancelled", True)


def test_yesterdays_backup_moves_no_robot_and_loses_nothing(tmp_path):
    data = ("--data-dir", "data")
    with Serve(tmp_path) as serve:
        serve.remember_something()
        command_id = queue(serve, "r1")
        assert run("backup", "monday", *data).returncode == 0
        assert stat.S_IMODE((tmp_path / "monday").stat().st_mode) == 0o600
        serve.request("PATCH", "/v1/robots/r1", json={"max_seconds": 5})
        serve.request("POST", "/v1/robots/r2/stop", json={})
        serve.stop()
        assert run("restore", "monday", *data, stdin=b"n\n").returncode == 1
        done = run("restore", "monday", *data, stdin=b"y\n")
        assert "Stopped 2 robots" in done.stdout, done
        serve.start()
        assert serve.remembers()
        assert robot(serve, "r2")["stopped"]
        assert_held(serve, "r1", command_id)
        [before] = (serve.data / "copies").iterdir()
        assert run("restore", before, "--yes", *data).returncode == 0
        assert robot(serve, "r1")["max_seconds"] == 5


@pytest.mark.parametrize("part", ["", "redis/appendonly*"], ids=["the folder", "the log alone"])
def test_a_data_folder_that_is_copied_back_moves_no_robot(tmp_path, part):
    with Serve(tmp_path) as serve:
        command_id = queue(serve, "r1")
        serve.stop()
        shutil.copytree(serve.data, tmp_path / "yesterday")
        serve.start()
        assert not robot(serve, "r1")["stopped"]
        serve.request("POST", "/v1/robots/r1/stop", json={})
        serve.stop()
        for old in (tmp_path / "yesterday").glob(part) if part else [tmp_path / "yesterday"]:
            place = serve.data / old.relative_to(tmp_path / "yesterday")
            if old.is_dir():
                shutil.rmtree(place)
            (shutil.copytree if old.is_dir() else shutil.copy2)(old, place)
        serve.start()
        assert "Every robot is stopped" in serve.stderr
        assert_held(serve, "r1", command_id)


def test_a_log_that_rsync_puts_back_is_noticed(tmp_path):
    def start():
        settings = Settings(data_dir=tmp_path / "data")
        with with_redis(settings) as reached, closing(build_store(reached)) as store:
            store.robots.configure("r1", {"redeliver": True})
            return store.robots.get("r1").restored

    assert [start(), start()] == [False, False]
    yesterday = time.time() - 86_400
    os.utime(open_log(tmp_path / "data/redis"), (yesterday, yesterday))
    assert start()


def test_data_of_every_type_moves_from_one_redis_to_a_running_cluster(tmp_path, start_service):
    old = start_service()
    commands = {f"r{number}": queue(old, f"r{number}") for number in range(20)}
    old.get("/poll/r0?v=2&agent=a")
    source = {name: old.env[name] for name in ("REDIS_URL", "REDIS_PREFIX")}
    values = {
        "SET": [bytes(range(256))],
        "RPUSH": [f"第{number}" for number in range(450)],
        "SADD": ["only"],
        "HSET": [b"\xff", ""],
        "ZADD": ["0.1", "a", "-inf", "b"],
    }
    with closing(Store(source["REDIS_URL"], Policy(namespace=source["REDIS_PREFIX"]))) as store:
        space = store.space("其他")
        for command, arguments in values.items():
            space.call(command, space.key(command), *arguments)
        space.call("EXPIRE", space.key("SET"), 5000)
    assert run("backup", "moved", **source).returncode == 0
    with (
        start_redis("cluster", tmp_path / "cluster") as cluster,
        Service(tmp_path / "new", cluster.url) as new,
        closing(Store(cluster.url, Policy())) as store,
    ):
        queue(new, "newer")
        done = run("restore", "moved", "--yes", REDIS_URL=cluster.url, DATA_DIR="data")
        assert "Stopped 20 robots" in done.stdout, done
        for robot_id, command_id in commands.items():
            assert_held(new, robot_id, command_id)
        assert not robot(new, "newer")["known"]
        space = store.space("其他")
        assert space.call("GET", space.key("SET")) == bytes(range(256))
        assert 0 < space.call("TTL", space.key("SET")) <= 5000
        assert space.call("LRANGE", space.key("RPUSH"), 0, -1) == [
            one.encode() for one in values["RPUSH"]
        ]
        assert space.call("SMEMBERS", space.key("SADD")) == [b"only"]
        assert space.call("HGETALL", space.key("HSET")) == [b"\xff", b""]
        assert space.call("ZRANGE", space.key("ZADD"), 0, -1) == [b"b", b"a"]
        assert float(space.call("ZSCORE", space.key("ZADD"), "a")) == 0.1
        assert not [key for key in store.scan() if "restoring" in key]


def test_a_restore_that_fails_on_the_way_changes_nothing(start_service, monkeypatch):
    web = start_service()
    url, command_id = web.env["REDIS_URL"], queue(web, "r1")
    monkeypatch.setattr(backups, "move_in", lambda *_: 1 / 0)
    with closing(Store(url, Policy(namespace=web.env["REDIS_PREFIX"]))) as store:
        before = set(store.scan())
        with pytest.raises(ZeroDivisionError):
            restore(store, url, TOY)
        assert set(store.scan()) == before
    assert web.get("/poll/r1").json()["command_id"] == command_id


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: data[:-5], "damaged or cut short"),
        (lambda data: data[:-8] + bytes(4) + data[-4:], "damaged or cut short"),
        (lambda data: b"", "not a file as"),
        (lambda data: gzip.compress(b"a story"), "not a file as"),
        (lambda data: gzip.compress(gzip.decompress(data).replace(b": 1,", b": 2,")), "newer"),
    ],
)
def test_a_file_that_is_no_whole_backup_is_refused(tmp_path, change, words):
    write_backup(file := tmp_path / "file", TOY)
    assert read_backup(file) == TOY
    file.write_bytes(change(file.read_bytes()))
    with pytest.raises(SetupError, match=words):
        read_backup(file)


def test_a_good_backup_is_not_replaced_by_mistake(tmp_path):
    (tmp_path / "monday").write_text("good")
    assert "exists" in error_line(run("backup", "monday", DATA_DIR="typo"))
    assert "no data" in error_line(run("backup", "monday", "--force", DATA_DIR="typo"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good"]
