"""The whole plan of 8 segments, uncached, with a model that takes 1 s a call and breaks seams."""

import statistics
import time

import requests

from benchmarks.harness import Rig, story

RUNS = 3

with Rig() as rig:
    # Forward and backward may not be neighbours, and the stand-in gives them out in turn.
    model = rig.model("--delay", "1", "--actions", "9/10/1")
    stats = model["LLAMA_BASE_URL"].replace("/v1", "/stats")
    medians = {}
    for planning in ("chain", "parallel"):
        with rig.service(PLANNING=planning, **model) as service:
            times, before = [], requests.get(stats).json()["calls"]
            for _ in range(RUNS):
                began = time.monotonic()
                plan = service.post("/v1/plans", {"text": story(8), "max_seconds": 600}).json()
                times.append(time.monotonic() - began)
                assert (len(plan["segments"]), plan["degraded"]) == (8, False)
            calls = (requests.get(stats).json()["calls"] - before) / RUNS
        medians[planning] = statistics.median(times)
        print(f"{planning}: {medians[planning]:.2f} s (worst {max(times):.2f}), {calls:.1f} calls")
    print(f"ratio: {medians['parallel'] / medians['chain']:.2f}")
