"""Memory in the service and in Redis over 100,000 commands, a tenth of them stories."""

import asyncio
import time

from benchmarks.harness import Connection, Rig, megabytes, story

ROBOTS = 20
STAGES = 5
COMMANDS = 100_000


async def robot(port, name, commands):
    connection = await Connection.open(port)
    for number in range(commands):
        if number % 10:
            await connection.ok(f"/action/{name}", {"action_sequence": [1, 2]})
        else:
            await connection.ok(f"/v1/robots/{name}/commands", {"text": story(3)})
        while "command_id" not in (command := await connection.ok(f"/poll/{name}")):
            await asyncio.sleep(0.01)
        await connection.ok(f"/ack/{name}", command)
    connection.close()


async def main(service, redis):
    each = COMMANDS // STAGES // ROBOTS
    for stage in range(1, STAGES + 1):
        began = time.monotonic()
        await asyncio.gather(*(robot(service.port, f"r{n}", each) for n in range(ROBOTS)))
        print(
            f"{stage * each * ROBOTS:>7,} commands: service {megabytes(service):.1f} MB, "
            f"Redis {redis.info('memory')['used_memory'] / 1e6:.1f} MB in {redis.dbsize():,} keys "
            f"({each * ROBOTS / (time.monotonic() - began):.0f} commands a second)"
        )


with Rig() as rig, rig.service() as service, rig.redis.client() as redis:
    asyncio.run(main(service, redis))
