import re
import signal
import socket
import stat
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from services.runtime.private_redis import with_running_redis
from services.runtime.redis_probe import connected
from services.settings import Settings
from tests.runtime.serving import Serve, alive, error_line, family, needs_redis, run
from tests.support.processes import STORYMOTION, Process, wait_until

pytestmark = needs_redis


def private_url(serve):
    secret = with_running_redis(Settings(data_dir=serve.data)).redis_url
    return secret and secret.get_secret_value()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_nothing_running_even_with_a_held_stream(tmp_path, number):
    with Serve(tmp_path) as serve, serve.request("GET", "/v1/robots/r1/events", stream=True):
        children = family(serve)
        serve.signal(number)
        assert serve.popen.wait() == 0
        wait_until(lambda: not alive(children), "the children to end", seconds=10)
        assert serve.stderr == ""
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "err", "out"]


@pytest.mark.parametrize("victims", ["the launcher", "it and its children", "everything"])
def test_a_start_after_kill_9_finds_its_data(tmp_path, victims):
    with Serve(tmp_path) as serve:
        serve.remember_something()
        old, children = family(serve), psutil.Process(serve.popen.pid).children()
        doomed = {"the launcher": [], "it and its children": children, "everything": old}[victims]
        for process in doomed:
            process.suspend()  # or it would tidy up
        serve.kill()
        for process in doomed:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        assert serve.start().remembers()
        wait_until(lambda: not alive(old), "the old processes to end")


def test_the_private_redis_is_private_durable_and_started_again_if_it_dies(tmp_path):
    with Serve(tmp_path) as serve:
        assert f"Console   {serve.url}\n  Provider  mock" in serve.stdout
        assert "API key" not in serve.stdout + serve.stderr
        wanted = {
            "port": "0",
            "appendonly": "yes",
            "appendfsync": "always",
            "maxmemory-policy": "noeviction",
        }
        with connected(private_url(serve)) as redis:
            assert wanted.items() <= redis.config_get().items()
        serve.remember_something()
        first = serve.redis()
        first.kill()
        wait_until(lambda: not alive([first]))
        wait_until(serve.remembers, "Redis to be back")
    assert private_url(serve) is None


def test_a_data_folder_too_long_for_a_socket_gets_one_elsewhere(tmp_path):
    with Serve(tmp_path, data="我的 数据 100%/" + "x" * 120) as serve:
        serve.remember_something()
        spare = Path(private_url(serve).removeprefix("unix://")).parent
        assert stat.S_IMODE(spare.stat().st_mode) == 0o700
    assert not spare.exists()


def test_a_second_serve_on_the_data_folder_is_refused_and_harms_nothing(tmp_path):
    with Serve(tmp_path) as serve:
        serve.remember_something()
        line = error_line(run("serve", "--port", serve.port, "--data-dir", serve.data))
        assert "Another `storymotion serve`" in line
        assert serve.remembers()


def test_settings_and_paths_are_the_working_folders_and_its_modules_are_not_imported(tmp_path):
    for name in ("app", "providers", "services"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/cat.toml").write_text('format_version = 1\nname = "cat"\nextends = "duos"')
    lines = ["PROFILES_DIR=mine", "DEFAULT_PROFILE=cat", "ALLOWED_HOSTS=a.test, b.test"]
    (tmp_path / ".env").write_text("\r\n".join(lines), "utf-16")
    with Serve(tmp_path, data=".") as serve:
        reply = serve.request("GET", "/v1/profiles", headers={"Host": "b.test"})
        assert reply.json()["default"] == "cat"


def test_a_public_address_shows_its_key_once_and_later_says_that_it_holds(tmp_path):
    with Serve(tmp_path, "--host", "0.0.0.0") as serve:
        [key] = re.findall(r"API key: (\S+)", serve.stderr)
        serve.stop()
        assert "first start" not in serve.stdout
        serve.start()
        wait_until(lambda: "first start still holds. To replace it" in serve.stdout)
        assert key not in serve.stdout + serve.stderr
        assert serve.request("GET", "/v1/robots").status_code == 401
        assert serve.request("GET", "/v1/robots", headers={"X-API-Key": key}).ok


def test_with_redis_url_no_redis_is_needed_on_path(tmp_path, redis_server, robot_id):
    with Serve(tmp_path, REDIS_URL=redis_server.url, REDIS_PREFIX=robot_id, PATH="") as serve:
        serve.remember_something()
        with redis_server.client() as redis:
            assert redis.keys(f"{robot_id}:*")


def test_it_ends_with_an_error_when_the_web_server_does(tmp_path):
    with Serve(tmp_path) as serve:
        children = family(serve)
        [keeper] = [one for one in children if "-I" in one.cmdline() and "-m" in one.cmdline()]
        keeper.children()[0].kill()
        assert serve.popen.wait() == 1
        assert "The web server exited" in serve.stderr
        wait_until(lambda: not alive(children), "the children to end")


def test_a_taken_port_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"Port {port} is taken" in error_line(run("serve", "--port", port, DATA_DIR="data"))


def test_a_worker_and_a_robot_find_the_service_by_its_settings(tmp_path):
    with Serve(tmp_path, PLANNER_SLOTS=0) as serve:
        settings = {"DATA_DIR": serve.data, "WEBHOOK_PORT": serve.port}
        agent = ["robot", "--driver", "sim", "--speed", "100", "--journal", tmp_path / "journal"]
        with (
            Process([*STORYMOTION, "worker"], tmp_path / "worker", settings),
            Process([*STORYMOTION, *agent], tmp_path / "robot", settings),
        ):
            assert "Done" in run("send", "Mia ran home.", **settings).stdout
