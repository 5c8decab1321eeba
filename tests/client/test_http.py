import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests

from services.cli._connection import configured_client
from services.client.http import Client
from services.model import SetupError
from tests.support.processes import free_port


@contextmanager
def front(handle):
    """A loopback server. `handle` returns a status, headers and a body, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if reply := handle(self, body):
                self.send_response(reply[0])
                for name, value in reply[1].items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply[2])

        do_GET = do_POST = answer

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_a_submission_whose_replies_are_lost_is_queued_once(service, robot_id):
    fates = [None, (502, {}, b"<html>Bad Gateway</html>")]

    def forward(request, body):
        url, headers = service.url + request.path, dict(request.headers)
        reply = requests.post(url, body, headers=headers, timeout=60)
        return fates.pop(0) if fates else (reply.status_code, {}, reply.content)

    with front(forward) as url:
        receipt = Client(url).submit(robot_id, text="wave")
    assert not fates
    [queued] = Client(service.url).commands(robot_id)
    assert queued["command_id"] == receipt["command_id"]


def test_a_reply_that_is_lost_slowly_is_still_asked_for_again():
    fates = [None, (200, {}, b'{"status": "ok"}')]

    def slow(request, body):
        time.sleep(0.1)
        return fates.pop(0)

    with front(slow) as url:
        assert Client(url, patience=0.01).health() == {"status": "ok"}


def test_loopback_never_goes_through_a_proxy(service, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    assert Client(service.url, patience=0).health()["status"] == "ok"


@pytest.mark.parametrize("status", [200, 302, 404])
def test_another_server_is_named_and_its_redirect_is_not_followed(status):
    asked = []

    def login_page(request, body):
        asked.append(request.path)
        return status, {"Location": "/login"}, b"<html>Log in</html>"

    with front(login_page) as url, pytest.raises(SetupError, match="is not storymotion"):
        Client(url, "key").default_robot()
    assert asked == ["/v1/service"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (None, "http://127.0.0.1:8765"),
        ("localhost", "http://localhost:8765"),
        (" 127.0.0.1:9000/ ", "http://127.0.0.1:9000"),
        ("https://localhost/robots/#/run", "https://localhost/robots"),
    ],
)
def test_addresses_are_taken_as_people_type_them(typed, meant):
    assert configured_client(typed).url == meant
