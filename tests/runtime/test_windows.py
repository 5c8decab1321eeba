"""The paths that Windows takes, run on Linux without what Windows lacks."""

import signal
import socket
import subprocess
from contextlib import ExitStack

import pytest
import requests

from services.cli import SUBCOMMANDS
from services.web.server import MOST_CONNECTIONS
from tests.support.processes import Process, free_port, wait_until
from tests.support.windows import STORYMOTION


def run(folder, *arguments, **env):
    process = Process([*STORYMOTION, *arguments], folder / "run", env)
    with process:
        status = process.popen.wait(120)
    done = subprocess.CompletedProcess(arguments, status, process.stdout, process.stderr)
    for name in ("out", "err"):
        (process.folder / name).unlink()
    return done


@pytest.mark.parametrize(("command", "advice"), [("serve", "Memurai"), ("demo", "preview")])
def test_without_redis_one_line_says_what_to_do(tmp_path, command, advice):
    done = run(tmp_path, command)
    [line] = done.stderr.splitlines()
    assert (done.returncode, advice in line) == (1, True)


def test_every_command_can_be_imported(tmp_path):
    """Completing a command's name imports them all."""
    words = {"_STORYMOTION_COMPLETE": "bash_complete", "COMP_WORDS": "storymotion", "COMP_CWORD": 1}
    listed = run(tmp_path, **words).stdout
    assert {line.partition(",")[2] for line in listed.splitlines()} == set(SUBCOMMANDS)


def test_the_serial_driver_says_where_it_runs(tmp_path):
    flags = (
        "--url",
        "http://127.0.0.1:1",
        "--journal",
        "j",
        "--driver",
        "serial",
        "--port",
        "COM3",
    )
    assert "needs Linux or macOS" in run(tmp_path, "robot", *flags).stderr


def test_a_class_tells_a_story_and_stops_a_robot_on_a_crowded_server(tmp_path, redis_server):
    port, key = free_port(), "a-teachers-key-for-the-class"
    url = f"http://127.0.0.1:{port}"
    env = {"WEBHOOK_PORT": port, "API_AUTH_KEY": key, "REDIS_PREFIX": tmp_path.name}

    def call(method, path, **body):
        return requests.request(
            method, url + path, json=body or None, headers={"X-API-Key": key}, timeout=60
        ).json()

    flags = ("--id", "r1", "--driver", "sim", "--speed", "50", "--journal", "journal")
    with ExitStack() as stack:
        service = Process([*STORYMOTION, "serve"], tmp_path, env | {"REDIS_URL": redis_server.url})
        stack.enter_context(service).wait_ready(lambda: "API key" in service.stdout)
        assert requests.get(f"{url}/v1/robots").status_code == 401
        robot = Process([*STORYMOTION, "robot", *flags], tmp_path / "robot", env)
        stack.enter_context(robot).wait_ready(lambda: "connected as" in robot.stderr)
        story = ("--robot", "r1", "--narrate", "--player", "none", "小明走进教室，向老师鞠躬。")
        told = run(tmp_path, "send", *story, **env)
        assert (told.returncode, "向老师鞠躬" in told.stdout) == (0, True), told

        call("POST", "/v1/robots/r1/commands", text="wait 9 minutes, then wave")
        wait_until(
            lambda: call("GET", "/v1/robots/r1/commands")["commands"][0]["state"] == "running"
        )
        for _ in range(MOST_CONNECTIONS + 50):
            idle = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            idle.sendall(b"POST /v1/plans HTTP/1.1\r\n")
        call("POST", "/v1/robots/r1/stop")
        wait_until(lambda: call("GET", "/v1/robots/r1")["halt"]["state"] == "confirmed")

        for process in (robot, service):
            process.signal(signal.SIGINT)
            assert process.popen.wait(60) == 0
            assert "Traceback" not in process.stderr
        assert '"level": "error"' not in service.stderr
