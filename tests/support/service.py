"""A real Redis, the service on real gunicorn, and real agents, each as a process.

    with RedisServer(tmp / "redis") as redis, Service(tmp / "web", redis.url) as web:
        with agent(tmp / "robot", web.url, "r1", "--speed", "100") as robot:
            command_id = web.submit("r1", text="wave twice")
            web.wait_for("r1", command_id, "done")
            robot.stdout

`kill()` and `start()` restart any of them on the same port and files. Tests have the fixtures
`redis_server`, `start_service(**settings)` and `service`, which is shared: use `robot_id` with it.
"""

import os
import shutil
import sys

import pytest
import redis
import requests

from tests.support.processes import ROOT, STORYMOTION, Process, free_port, wait_until


class RedisServer(Process):
    def __init__(self, folder):
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        if not (program := os.environ.get("TEST_REDIS_SERVER", program)):
            pytest.skip("needs redis-server on PATH")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        options = ["--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        durable = ["--appendonly", "yes", "--appendfsync", "always"]
        super().__init__([program, *options, *durable], folder)

    def client(self):
        return redis.Redis.from_url(self.url, protocol=2, decode_responses=True)

    def start(self):
        return super().start().wait_ready(self._answers)

    def _answers(self):
        try:
            with self.client() as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class Service(Process):
    """Settings are given by their names in the environment."""

    def __init__(self, folder, redis_url, **settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.headers = {"X-API-Key": key} if (key := settings.get("API_AUTH_KEY")) else {}
        env = {
            "REDIS_URL": redis_url,
            "WEBHOOK_PORT": self.port,
            "WEB_CONCURRENCY": 1,
            "RATE_LIMIT_PER_MINUTE": 0,
            # A test that forgets its stand-in must still reach no other host.
            "DASHSCOPE_HTTP_BASE_URL": f"{self.url}/no-model",
            "LLAMA_BASE_URL": f"{self.url}/no-model",
        }
        gunicorn = [sys.executable, "-m", "gunicorn", "-c", ROOT / "gunicorn.conf.py", "app:app"]
        super().__init__(gunicorn, folder, env | settings)

    def start(self):
        return super().start().wait_ready(self._answers)

    def _answers(self):
        try:
            return self.get("/health").status_code in (200, 503)
        except requests.ConnectionError:
            return False

    def request(self, method, path, *, headers=None, **options):
        headers = self.headers | (headers or {})
        return requests.request(method, self.url + path, headers=headers, timeout=60, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, json=None, **options):
        return self.request("POST", path, json=json, **options)

    def submit(self, robot_id, **body):
        reply = self.post(f"/v1/robots/{robot_id}/commands", body)
        assert reply.status_code == 202, reply.text
        return reply.json()["command_id"]

    def configure(self, robot_id, **settings):
        reply = self.request("PATCH", f"/v1/robots/{robot_id}", json=settings)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def read(self, robot_id, command_id):
        return self.get(f"/v1/robots/{robot_id}/commands/{command_id}").json()

    def wait_for(self, robot_id, command_id, state=None, *, where=lambda command: True):
        """Returns the command once it is in `state` and `where` holds. Another end fails."""

        def reached():
            command = self.read(robot_id, command_id)
            now = command.get("state")
            if now and state in (None, now) and where(command):
                return command
            assert now in (None, "queued", "running"), command
            return None

        return wait_until(reached, f"{command_id} to be {state}")


def worker(folder, redis_url, **settings):
    return Process([*STORYMOTION, "worker"], folder, {"REDIS_URL": redis_url} | settings)


def agent(folder, url, robot_id, *options):
    """The `sim` driver, unless the options name another."""
    driver = [] if "--driver" in options else ["--driver", "sim"]
    identity = ["--url", url, "--id", robot_id, "--journal", folder / "journal"]
    return Process([sys.executable, "-m", "robot_agent", *identity, *driver, *options], folder)
