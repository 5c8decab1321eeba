import os
import subprocess

import pytest

from services.model import SetupError
from services.runtime import folder as folders
from services.runtime.folder import DataFolder
from services.runtime.launcher import _environment
from services.runtime.private_redis import PrivateRedis, redis_program
from services.runtime.redis_probe import check_version, connected
from services.settings import Settings
from tests.runtime.serving import error_line, needs_redis, run
from tests.support.processes import free_port, wait_until


@pytest.fixture
def folder(tmp_path_factory):
    prepared = DataFolder(tmp_path_factory.mktemp("d"))
    prepared.prepare()
    return prepared


@needs_redis
@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({"PATH": ""}, "no redis-server or valkey-server on PATH"),
        ({"REDIS_URL": "redis://:hunter2@127.0.0.1:{closed}/0"}, "does not answer"),
        ({"REDIS_URL": "redis://:hunter2#x@127.0.0.1:{closed}/0"}, "%23"),
        ({"REDIS_URL": "127.0.0.1:{closed}"}, "must look like redis://"),
        ({"DATA_DIR": "file/data"}, "cannot be written"),
        ({"WEB_CONCURRENCY": "many"}, "WEB_CONCURRENCY"),
        ({"EMOTION_PROVIDER": "dashscope"}, "needs DASHSCOPE_API_KEY"),
        ({"DEFAULT_PROFILE": "cat"}, "DEFAULT_PROFILE must be one of"),
    ],
)
def test_a_fault_at_start_is_one_line(tmp_path, env, words):
    (tmp_path / "file").touch()
    env = {"DATA_DIR": "data"} | {k: v.format(closed=free_port()) for k, v in env.items()}
    line = error_line(run("serve", "--port", free_port(), **env))
    assert words in line
    assert "hunter2" not in line


def test_gunicorn_gets_the_same_settings_with_a_models_folder_made_absolute(tmp_path):
    (tmp_path / "model").mkdir()
    given = {"SEMANTIC_MODEL": "model", "EMOTION_PROVIDER": "semantic,llama", "API_AUTH_KEY": "a$b"}
    settings = Settings.model_validate(given | {"ENABLE_API_KEY_AUTH": "no"})
    expected = dict(settings) | {"semantic_model": str(tmp_path / "model")}
    assert dict(Settings.model_validate(_environment(settings))) == expected


def test_an_old_redis_is_refused():
    check_version("Redis", "10.0.1")
    with pytest.raises(SetupError, match=r"6\.0 or later"):
        check_version("Redis", "5.0.7")


def test_a_file_system_without_sockets_gets_one_elsewhere(folder, monkeypatch):
    monkeypatch.setattr(folders, "_can_bind", lambda path: folder.path not in path.parents)
    socket = folder.choose_socket()
    assert folder.path not in socket.parents
    folder.remove_sockets()
    assert not socket.parent.exists()


@needs_redis
def test_an_orphaned_redis_is_asked_to_leave_before_another_starts(folder):
    with folder.try_lock("redis") as lock:
        options = ["--port", "0", "--unixsocket", folder.choose_socket(), "--appendonly", "yes"]
        orphan = subprocess.Popen(
            [redis_program(), *options], cwd=folder.redis, pass_fds=[lock.fileno()]
        )
    redis = PrivateRedis(folder)
    try:
        [socket] = wait_until(folder.existing_sockets)
        with connected(f"unix://{socket}") as client:
            client.set("kept", "yes")
        redis.start()
        assert orphan.wait(30) == 0
        with connected(redis.url) as client:
            assert client.get("kept") == b"yes"
        assert folder.try_lock("redis") is None
    finally:
        redis.stop()
        orphan.kill()
        orphan.wait()


def test_a_redis_that_does_not_start_is_quoted(folder, tmp_path, monkeypatch):
    (tmp_path / "valkey-server").write_text("#!/bin/sh\necho '1:M # Bad file format'; exit 1")
    (tmp_path / "valkey-server").chmod(0o755)
    monkeypatch.setitem(os.environ, "PATH", str(tmp_path))
    with pytest.raises(SetupError, match=r"Redis did not start: Bad file format\. Its log is"):
        PrivateRedis(folder).start()
