import re
import signal
import socket
import subprocess

import pytest

from tests.support import windows
from tests.support.processes import STORYMOTION
from tests.web.console.driving import STORY, Preview


def test_it_plans_and_serves_scripts_with_only_what_windows_has(tmp_path):
    with Preview(tmp_path, windows.STORYMOTION) as preview:
        assert preview.plan(STORY)["action_sequence"] == [9, 3, 9, 1, 0]
        assert preview.get("/v1/service").json()["robots"] is False
        script = preview.get("/console/js/main.js")
        assert script.headers["Content-Type"] == "text/javascript; charset=utf-8"
        preview.signal(signal.SIGINT)
        assert preview.popen.wait(60) == 0
        assert preview.stderr == ""


def test_a_taken_port_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        command = [*STORYMOTION, "preview", "--port", str(port)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 1
    assert re.fullmatch(rf"Error: Port {port} is taken.*--port.*\n", result.stderr)


@pytest.mark.parametrize(
    ("path", "media_type"),
    [
        ("/", "text/html"),
        ("/docs", "text/html"),
        ("/favicon.ico", "image/svg+xml"),
        ("/console/css/base.css", "text/css"),
    ],
)
def test_files_are_revalidated_under_a_strict_policy(preview, path, media_type):
    reply = preview.get(path)
    assert reply.headers["Content-Type"].startswith(media_type)
    assert reply.headers["Cache-Control"] == "no-cache"
    policy = reply.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "require-trusted-types-for 'script'" in policy
    assert not re.search(r"unsafe|\*|:", policy.replace("media-src blob:", ""))
    assert preview.get(path, headers={"If-None-Match": reply.headers["ETag"]}).status_code == 304


@pytest.mark.parametrize("name", ["missing.js", "js", "..%2F__init__.py"])
def test_only_the_consoles_own_files_are_served(preview, name):
    assert preview.get(f"/console/{name}").json()["code"] == "not_found"
