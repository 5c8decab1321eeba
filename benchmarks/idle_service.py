"""The memory (PSS) of all that `storymotion serve` starts, without Redis, after one story."""

import time

import requests

from benchmarks.harness import Rig, cpu_seconds, family, pss_megabytes
from tests.support.processes import STORYMOTION, Process, free_port

IDLE_SECONDS = 5


def measure(label, code, folder):
    port = free_port()
    command = [*STORYMOTION, "serve", "--port", port, "--data-dir", folder / "data"]
    with Process(command, folder, {"PYTHONPATH": code, "WEB_CONCURRENCY": 2}) as serve:
        serve.wait_ready(lambda: "Console" in serve.stdout)
        story = {"text": "小熊开心地向大家挥手，然后伤心地走了。"}
        requests.post(
            f"http://127.0.0.1:{port}/v1/robots/r1/commands", json=story
        ).raise_for_status()
        time.sleep(IDLE_SECONDS)
        before = cpu_seconds(serve)
        time.sleep(IDLE_SECONDS)
        cores = (cpu_seconds(serve) - before) / IDLE_SECONDS
        parts = [pss_megabytes([one]) for one in family(serve) if "redis" not in one.name()]
        each = " + ".join(f"{part:.0f}" for part in parts)
        print(f"{label}: {sum(parts):.0f} MB ({each}), {cores:.3f} cores")
        serve.popen.terminate()
        serve.popen.wait()


with Rig() as rig:
    for label, code in rig.versions.items():
        measure(label, code, rig.new_folder())
