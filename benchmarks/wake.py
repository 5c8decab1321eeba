"""From sending a command, or a stop, to its arrival at a waiting robot."""

import asyncio
import random
import statistics
import time

from benchmarks.harness import Connection, Rig, percentile

SAMPLES = 200
WAVE = {"action_sequence": [1]}


async def classic(port, name, phase):
    """A robot that polls every 2 s, and a command sent `phase` seconds into that period."""
    robot, sender = await Connection.open(port), await Connection.open(port)
    await robot.ok(f"/poll/{name}")
    tick = asyncio.create_task(asyncio.sleep(2))
    await asyncio.sleep(phase)
    began = time.monotonic()
    await sender.ok(f"/action/{name}", WAVE)
    await tick
    while "command_id" not in await robot.ok(f"/poll/{name}"):
        await asyncio.sleep(2)
    return time.monotonic() - began


async def held(robot, sender, path, body):
    poll = "/poll/r1?v=2&agent=a"
    seen = (await robot.ok(poll))["version"]
    waiting = asyncio.create_task(robot.ok(f"{poll}&wait=20&seen={seen}"))
    await asyncio.sleep(0.03)
    began = time.monotonic()
    sending = asyncio.create_task(sender.ok(f"/v1/robots/r1/{path}", body))
    assert (await waiting)["version"] != seen
    took = time.monotonic() - began
    await sending
    return took


async def main(port):
    chance = random.Random(1)
    polled = await asyncio.gather(
        *(classic(port, f"c{n}", chance.uniform(0, 2)) for n in range(200))
    )
    print(f"baseline, a 2 s poll: mean {statistics.mean(polled) * 1000:.0f} ms")
    robot, sender = await Connection.open(port), await Connection.open(port)
    times = {"command": [], "stop": []}
    for _ in range(SAMPLES):
        times["command"].append(await held(robot, sender, "commands", WAVE))
        times["stop"].append(await held(robot, sender, "stop", {}))
        await sender.ok("/v1/robots/r1/resume", {})
    for name, took in times.items():
        median, p99 = statistics.median(took), percentile(took, 99)
        print(
            f"{name}: median {median * 1000:.1f} ms, p99 {p99 * 1000:.1f} ms; "
            f"{statistics.mean(polled) / median:.0f} times sooner"
        )


# With the rate limit's own write, as by default.
with Rig() as rig, rig.service(RATE_LIMIT_PER_MINUTE=100_000) as service:
    asyncio.run(main(service.port))
