"""10,000 robots hold polls while 50 commands a second arrive, are polled and are acked."""

import argparse
import asyncio
import gc
import random
import statistics
import time
from contextlib import ExitStack
from typing import NamedTuple

from benchmarks.harness import Connection, Rig, cpu_seconds, family, percentile, pss_megabytes
from benchmarks.nchan import Nchan

WAIT = 20
SECONDS_BETWEEN_A_ROBOTS_COMMANDS = 200
SUBJECTS = ("nchan", "release", "storymotion", "cluster")


class Fleet:
    def __init__(self, port):
        self.port, self.sent, self.delays, self.errors = port, {}, [], 0

    async def robot(self, name, start_after):
        await asyncio.sleep(start_after)
        connection, seen = await Connection.open(self.port), ""
        while True:
            status, orders = await connection.call(
                f"/poll/{name}?v=2&agent=a&wait={WAIT}&seen={seen}"
            )
            if status != 200 or connection.header("Retry-After"):
                self.errors += 1
                await asyncio.sleep(1)
                continue
            seen = orders["version"]
            if command := orders["command"]:
                self.delays.append(time.monotonic() - self.sent.pop(name))
                for step in command["steps"]:
                    for result in ("started", "done"):
                        report = {"agent": "a", "step": step["step"], "result": result}
                        await connection.ok(f"/ack/{name}", command | report)

    async def send(self, name, idle):
        connection = idle.pop() if idle else await Connection.open(self.port)
        self.sent[name] = time.monotonic()
        status, _ = await connection.call(f"/v1/robots/{name}/commands", {"action_sequence": [1]})
        self.errors += status >= 300
        idle.append(connection)


class NchanFleet(Fleet):
    async def robot(self, name, start_after):
        """It names the last message that it has. A poll that times out gets 408."""
        await asyncio.sleep(start_after)
        connection, seen = await Connection.open(self.port), ""
        while True:
            status, _ = await connection.call(f"/poll/{name}", headers=seen)
            if status == 200:
                self.delays.append(time.monotonic() - self.sent.pop(name))
                time_, tag = (connection.header(one) for one in ("Last-Modified", "Etag"))
                seen = f"If-Modified-Since: {time_}\r\nIf-None-Match: {tag}\r\n"
            self.errors += status not in (200, 408)
            if connection.header("Connection") == "close":
                connection.close()
                connection = await Connection.open(self.port)


class Use(NamedTuple):
    """What a server took, and its Redis servers."""

    cores: float
    megabytes: float
    redis_cores: list[float]


async def measure(label, fleet, server, stores):
    robots, seconds = options.robots, options.seconds
    names, rate = [f"r{n}" for n in range(robots)], robots / SECONDS_BETWEEN_A_ROBOTS_COMMANDS
    tasks = [
        asyncio.create_task(fleet.robot(n, options.arrival * i / robots))
        for i, n in enumerate(names)
    ]
    await asyncio.sleep(WAIT + 3)
    began, idle, sends, parts = time.monotonic(), [], [], [server, *stores]
    before = list(map(cpu_seconds, parts))
    for number, name in enumerate(random.Random(1).sample(names, round(rate * seconds))):
        await asyncio.sleep(began + number / rate - time.monotonic())
        sends.append(asyncio.create_task(fleet.send(name, idle)))
    await asyncio.wait_for(asyncio.gather(*sends), 30)
    cores = [(cpu_seconds(p) - then) / seconds for p, then in zip(parts, before, strict=True)]
    await asyncio.sleep(2)
    errors = fleet.errors + len(fleet.sent) + sum(task.done() for task in tasks)
    megabytes = [pss_megabytes(family(part)) for part in parts]
    print(
        f"{label}: median {statistics.median(fleet.delays) * 1000:.1f} ms, "
        f"p99 {percentile(fleet.delays, 99) * 1000:.1f} ms, {errors} errors, "
        f"{sum(cores):.3f} cores, {sum(megabytes):.0f} MB"
    )
    for used, held in zip(cores[1:], megabytes[1:], strict=True):
        print(f"    of which Redis: {used:.3f} cores, {held:.0f} MB")
    return Use(sum(cores), sum(megabytes), cores[1:])


def run(subject):
    """Each subject has a Redis of its own, so that none is charged for another's data."""
    with Rig() as rig, ExitStack() as stack:
        if subject == "nchan":
            server, stores = Nchan(rig.new_folder(), options.robots, WAIT), []
        elif subject == "cluster":
            from tests.support.redis_groups import RedisCluster

            cluster = stack.enter_context(RedisCluster(rig.new_folder()))
            server, stores = rig.service(REDIS_URL=cluster.url), cluster.servers
        else:
            server = rig.service(rig.release) if subject == "release" else rig.service()
            stores = [rig.redis]
        fleet = (NchanFleet if subject == "nchan" else Fleet)(server.port)
        return asyncio.run(measure(subject, fleet, stack.enter_context(server), stores))


def compare(uses):
    for baseline in ("nchan", "release"):
        if (theirs := uses.get(baseline)) and (ours := uses.get("storymotion")):
            print(
                f"storymotion against {baseline}: {ours.cores / theirs.cores:.2f} times the CPU, "
                f"{ours.megabytes / theirs.megabytes:.2f} times the memory"
            )
    if (cluster := uses.get("cluster")) and (single := uses.get("storymotion")):
        busiest = max(cluster.redis_cores)
        print(
            f"the busiest node: {busiest / single.redis_cores[0]:.0%} of a single Redis's CPU, "
            f"{busiest / sum(cluster.redis_cores):.0%} of the cluster's"
        )


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--robots", type=int, default=10_000)
parser.add_argument("--seconds", type=int, default=60)
parser.add_argument("--arrival", type=float, default=WAIT, help="seconds over which they connect")
parser.add_argument("--only", nargs="+", choices=SUBJECTS, default=SUBJECTS)
options = parser.parse_args()
gc.disable()  # The client's own pauses would be counted against the service.
uses = {}
for subject in options.only:
    uses[subject] = run(subject)
    gc.collect()
compare(uses)
