import shutil
import socket
import subprocess

import pytest
import requests

from tests.support.processes import ROOT, Process, free_port, wait_until
from tests.support.service import agent

MAIN = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path t1; proxy_temp_path t2; fastcgi_temp_path t3;
    uwsgi_temp_path t4; scgi_temp_path t5;
    include site.conf;
}
"""


@pytest.fixture
def behind_nginx(start_service, tmp_path):
    """The shipped file, with only its ports and its certificate's folder changed."""
    if not (shutil.which("nginx") and shutil.which("openssl")):
        pytest.skip("needs nginx and openssl on PATH")
    service = start_service(TRUSTED_PROXIES=1, API_AUTH_KEY="k", RATE_LIMIT_PER_MINUTE=3)
    port = free_port()
    subprocess.run(
        "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=storymotion "
        "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem",
        shell=True,
        check=True,
        capture_output=True,
    )
    site = (ROOT / "deploy/nginx/storymotion.conf").read_text()
    site = site.replace(":8765", f":{service.port}").replace("443 ssl", f"127.0.0.1:{port} ssl")
    (tmp_path / "site.conf").write_text(site.replace("/etc/ssl/storymotion", str(tmp_path)))
    (tmp_path / "nginx.conf").write_text(MAIN)

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def call(method, path, headers=None, **options):
        headers = service.headers | (headers or {})
        certificate = tmp_path / "fullchain.pem"
        return requests.request(
            method, call.url + path, headers=headers, verify=certificate, timeout=60, **options
        )

    call.url = f"https://127.0.0.1:{port}"
    with Process(["nginx", "-p", tmp_path, "-c", tmp_path / "nginx.conf"], tmp_path) as nginx:
        nginx.wait_ready(listening)
        yield service, call


def test_an_agent_holds_polls_and_events_flow_over_tls(behind_nginx, tmp_path):
    service, call = behind_nginx
    options = ("--speed", "200", "--ca-file", tmp_path / "fullchain.pem")
    with agent(tmp_path / "robot", call.url, "r1", *options) as robot:
        wait_until(lambda: service.get("/v1/robots/r1").json()["online"])
        with call("GET", "/v1/robots/r1/events", stream=True) as events:
            lines = events.iter_lines()
            assert next(lines) == b"event: snapshot"
            page = {"Origin": call.url}
            assert call("POST", "/v1/robots/r1/commands", page, json={"text": "wave"}).ok
            assert b"event: done" in lines
        assert "name=wave" in robot.stdout


def test_a_client_cannot_dodge_the_rate_limit_through_the_proxy(behind_nginx):
    _, call = behind_nginx
    statuses = [
        call(
            "POST", "/v1/plans", {"X-Forwarded-For": f"127.0.0.{n}"}, json={"text": ""}
        ).status_code
        for n in range(2, 6)
    ]
    assert statuses == [200, 200, 200, 429]


def test_nginxs_own_errors_are_json(behind_nginx):
    service, call = behind_nginx
    assert call("POST", "/emotion", data=b"a" * 300_000).json()["code"] == "body_too_large"
    service.kill()
    down = call("GET", "/poll/r1")
    assert (down.status_code, set(down.json())) == (503, {"error", "code"})
