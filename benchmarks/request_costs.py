"""CPU time for each kind of request, in the service and its Redis, beside the first release's.

It holds on a busy machine, where rates and delays mean nothing.
"""

import asyncio
import statistics

from benchmarks.harness import Connection, Rig, cpu_seconds

ROBOTS = 50
ROUNDS = 3


async def idle_classic_poll(robot, name):
    await robot.ok(f"/poll/classic-{name}")


async def held_poll(robot, name):
    await robot.ok(f"/poll/{name}?v=2&agent=a&wait=0.05&seen={robot.seen}")


async def command_with_its_acks(robot, name):
    await robot.ok(f"/v1/robots/{name}/commands", {"action_sequence": [1]})
    command = (await robot.ok(f"/poll/{name}?v=2&agent=a"))["command"]
    for step in command["steps"]:
        for result in ("started", "done"):
            report = {"agent": "a", "step": step["step"], "result": result}
            await robot.ok(f"/ack/{name}", {"command_id": command["command_id"]} | report)


async def stop_and_resume(robot, name):
    await robot.ok(f"/v1/robots/{name}/stop", {})
    await robot.ok(f"/v1/robots/{name}/resume", {})


async def cost(service, redis, request, times):
    """Milliseconds in the service, and in Redis."""

    async def repeat(robot, name):
        for _ in range(times):
            await request(robot, name)
        robot.close()

    robots = {f"r{number}": await Connection.open(service.port) for number in range(ROBOTS)}
    for name, robot in robots.items():
        robot.seen = (await robot.ok(f"/poll/{name}?v=2&agent=a"))["version"]
    before = {part: cpu_seconds(part) for part in (service, redis)}
    await asyncio.gather(*(repeat(robot, name) for name, robot in robots.items()))
    return [(cpu_seconds(part) - then) * 1000 / ROBOTS / times for part, then in before.items()]


with Rig() as rig, rig.service(rig.release) as theirs, rig.service() as ours:
    for request, times in (
        (idle_classic_poll, 20),
        (held_poll, 20),
        (command_with_its_acks, 2),
        (stop_and_resume, 4),
    ):
        rounds = [
            [asyncio.run(cost(one, rig.redis, request, times)) for one in (theirs, ours)]
            for _ in range(ROUNDS)
        ]
        old, new = (
            list(map(statistics.median, zip(*some, strict=True)))
            for some in zip(*rounds, strict=True)
        )
        print(
            f"{request.__name__.replace('_', ' ')}: {new[0]:.2f} ms + Redis {new[1]:.2f} ms; "
            f"the first release {old[0]:.2f} + {old[1]:.2f}, so {sum(new) / sum(old):.2f} times"
        )
