"""Breaks Redis in each way under moving robots, on a sound network, and audits what they do.

One robot is stopped through another replica, while silent connections crowd it. It must start no
step from 3 s after the fault began. The other robot is not stopped, and its command must end done.
"""

import contextlib
import socket
import sys
import time

from benchmarks.faults.audit import unheeded_stop
from tests.support.processes import wait_until
from tests.support.redis_faults import FAULTS, broken
from tests.support.service import RedisServer, Service, agent

_PROMISED_SECONDS = 3
_WATCHED_SECONDS = 1
_HALF_A_REQUEST = b"POST /emotion HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"


def run_outages(folder, faults=tuple(FAULTS), *, pausing=True):
    """Returns the broken promises. Without `pausing`, agents take a refused poll for silence."""
    with contextlib.ExitStack() as stack:
        enter = stack.enter_context
        redis = enter(RedisServer(folder / "redis"))
        near = enter(Service(folder / "near", redis.url, WEB_CONCURRENCY=2))
        far = Service(folder / "far", redis.url)
        far.command = ["sh", "-c", 'ulimit -n 128 && exec "$@"', "sh", *far.command]
        enter(far)
        robots = {}
        for name in ("stopped", "spared"):
            robot = agent(folder / name, near.url, name, "--speed", "40")
            if not pausing:
                robot.command[:3] = [sys.executable, "-m", "benchmarks.faults.heedless_agent"]
            robots[name] = enter(robot)
        return [
            f"{fault}: {one}"
            for fault in faults
            for one in _outage(fault, redis, near, far, robots)
        ]


def _outage(fault, redis, near, far, robots):
    ids = {name: near.submit(name, action_sequence=[1] * 30) for name in robots}
    wait_until(lambda: all(ids[name] in robot.stdout for name, robot in robots.items()))
    robot = robots["stopped"]
    with broken(redis, fault), contextlib.ExitStack() as crowd:
        began = time.monotonic()
        for _ in range(150):
            silent = crowd.enter_context(socket.create_connection(("127.0.0.1", far.port)))
            silent.sendall(_HALF_A_REQUEST)
        reply = far.post("/v1/robots/stopped/stop").json()
        time.sleep(max(0, began + _PROMISED_SECONDS - time.monotonic()))
        mark = len(robot.stdout)
        time.sleep(_WATCHED_SECONDS)
        if near.get("/health").ok:
            yield "/health was 200"
    if not reply.get("stop_pending"):
        yield f"the stop was not kept: {reply}"
    if (end := _end(near, "spared", ids["spared"])) != "done":
        yield f"a command that nobody stopped was {end}"
    if (end := _end(near, "stopped", ids["stopped"])) != "cancelled":
        yield f"a command that was stopped was {end}"
    yield from unheeded_stop(robot.stdout[mark:])
    far.post("/v1/robots/stopped/resume").raise_for_status()


def _end(service, name, command_id):
    def ended():
        state = service.read(name, command_id).get("state")
        return state not in (None, "queued", "running") and state

    return wait_until(ended, f"{command_id} to end")
