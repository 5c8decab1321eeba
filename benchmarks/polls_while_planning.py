"""Poll latency while 50 stories wait on the model, and while none does."""

import asyncio
import time

from benchmarks.harness import Connection, Rig, percentile, story

ROUNDS = 4
POLLS = 2000


async def latencies(connections):
    found = []
    for number in range(POLLS):
        began = time.monotonic()
        await connections[number % len(connections)].ok(f"/poll/idle{number % 50}")
        found.append(time.monotonic() - began)
        await asyncio.sleep(0.004)
    return found


async def main(service):
    connections = [await Connection.open(service.port) for _ in range(8)]
    sender, quiet, busy = connections[0], [], []
    await latencies(connections)
    for _ in range(ROUNDS):
        quiet += await latencies(connections)
        for number in range(50):
            await sender.ok(f"/v1/robots/r{number}/commands", {"text": story(8)})
        await asyncio.sleep(1)
        busy += await latencies(connections)
        assert "storymotion_stories_planning 50.0" in service.get("/metrics").text
        for number in range(50):
            await sender.ok(f"/v1/robots/r{number}/commands", {"text": "stop"})
        await asyncio.sleep(1)
    before, after = percentile(quiet, 99), percentile(busy, 99)
    print(f"baseline, no story: p99 {before * 1000:.2f} ms")
    print(f"50 stories waiting: p99 {after * 1000:.2f} ms, {after / before:.2f} times the baseline")


with Rig() as rig, rig.service(**rig.model("--delay", "15")) as service:
    asyncio.run(main(service))
