"""How soon a stop, and a refusal, are answered while 200 clients send the longest stories.

With --orders they send short orders that are slow to parse.
"""

import asyncio
import statistics
import sys
import time

from benchmarks.harness import Connection, Rig, percentile, story

CLIENTS = 200
SECONDS = 20
ORDERS = "please wave twice and then squat, " * 11
FLOOD = {"text": ORDERS if "--orders" in sys.argv else story(1000)[:20_000]}


async def stops(port, seconds):
    took, end = [], time.monotonic() + seconds
    while (began := time.monotonic()) < end:
        connection = await Connection.open(port)
        await connection.ok("/v1/robots/urgent/stop", {})
        took.append(time.monotonic() - began)
        connection.close()
        await asyncio.sleep(0.1)
    return took


async def flood(port, number, times):
    connection = await Connection.open(port)
    path = "/v1/plans" if number % 2 else f"/v1/robots/r{number}/commands"
    while True:
        began = time.monotonic()
        status, _ = await connection.call(path, FLOOD | {"queue": "replace"})
        times["accepted" if status < 300 else "refused"].append(time.monotonic() - began)
        if status >= 300:
            assert (status, bool(connection.header("Retry-After"))) == (503, True)
            await asyncio.sleep(1)


async def main(port):
    times = {"baseline, a stop when idle": await stops(port, 3), "accepted": [], "refused": []}
    clients = [asyncio.create_task(flood(port, number, times)) for number in range(CLIENTS)]
    times["a stop under the flood"] = await stops(port, SECONDS)
    assert not any(client.done() for client in clients)
    for name, took in times.items():
        median, p99 = (statistics.median(took), percentile(took, 99)) if took[1:] else (0, 0)
        print(f"{name}: {len(took)} times, median {median * 1000:.0f} ms, p99 {p99 * 1000:.0f} ms")


with Rig() as rig, rig.service() as service:
    asyncio.run(main(service.port))
