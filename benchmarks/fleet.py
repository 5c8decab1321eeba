"""10,000 robots hold polls while 50 commands a second arrive, are polled and are acked."""

import argparse
import asyncio
import gc
import random
import statistics
import time

from benchmarks.harness import Connection, Rig, cpu_seconds, megabytes, percentile

WAIT = 20
RATE = 50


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
            if status != 200 or b"retry-after" in connection.head:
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


async def measure(label, server, redis, robots, seconds):
    fleet, names = Fleet(server.port), [f"r{number}" for number in range(robots)]
    tasks = [
        asyncio.create_task(fleet.robot(n, options.arrival * i / robots))
        for i, n in enumerate(names)
    ]
    await asyncio.sleep(WAIT + 3)
    began, idle, sends = time.monotonic(), [], []
    cpu = [cpu_seconds(process) for process in (server, redis)]
    for number, name in enumerate(random.Random(1).sample(names, RATE * seconds)):
        await asyncio.sleep(began + number / RATE - time.monotonic())
        sends.append(asyncio.create_task(fleet.send(name, idle)))
    await asyncio.wait_for(asyncio.gather(*sends), 30)
    cores = [
        (cpu_seconds(p) - then) / seconds for p, then in zip((server, redis), cpu, strict=True)
    ]
    await asyncio.sleep(2)
    errors = fleet.errors + len(fleet.sent) + sum(task.done() for task in tasks)
    print(
        f"{label}: median {statistics.median(fleet.delays) * 1000:.1f} ms, "
        f"p99 {percentile(fleet.delays, 99) * 1000:.1f} ms, {errors} errors, "
        f"{megabytes(server):.0f} MB, {cores[0]:.2f} cores; "
        f"Redis {megabytes(redis):.0f} MB, {cores[1]:.2f} cores"
    )


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--robots", type=int, default=10_000)
parser.add_argument("--seconds", type=int, default=60)
parser.add_argument("--arrival", type=float, default=WAIT, help="seconds over which they connect")
options = parser.parse_args()
gc.disable()  # The client's own pauses would be counted against the service.
with Rig() as rig:
    for label, server in (
        (
            "baseline, Flask with queues in memory",
            rig.baseline("polls_held_in_memory", WEB_CONCURRENCY=1),
        ),
        ("storymotion", rig.service()),
    ):
        with server:
            asyncio.run(measure(label, server, rig.redis, options.robots, options.seconds))
        gc.collect()
