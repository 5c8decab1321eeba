"""Submission to the first word from a real agent's player, with `mock` and Kokoro. Target: 1.5 s.

python -m benchmarks.first_word [--voice espeak] [--runs N]
"""

import statistics
import time

from benchmarks.narrating import STORIES, narrating_robot, parse_options
from tests.support.player import read_log
from tests.support.processes import wait_until

TARGET_SECONDS = 1.5
options = parse_options(__doc__, runs=len(STORIES["en"]))

with narrating_robot(options.voice) as (service, log):
    for language, stories in STORIES.items():
        waits = []
        # Each story is new to the service, so no sound comes from its cache.
        for story in stories[: options.runs]:
            played, began = len(read_log(log, "play")), time.monotonic()
            command_id = service.submit("r1", text=story, mode="story", narrate=True)
            first = wait_until(lambda played=played: read_log(log, "play")[played:])[0]
            waits.append(first["time"] - began)
            # Once it is planned the voice is idle again, and cannot delay the next story.
            service.wait_for("r1", command_id, where=lambda command: command["complete"])
            for step in service.read("r1", command_id)["plan"]["performance"]["steps"]:
                if step.get("audio"):
                    service.get(step["audio"])
            service.request("DELETE", f"/v1/robots/r1/commands/{command_id}")
            wait_until(lambda: service.get("/v1/robots/r1").json()["halt"]["state"] != "sent")
        print(
            f"{language}: median {statistics.median(waits):.2f} s, worst {max(waits):.2f} s of "
            f"{len(waits)} stories; the worst is {max(waits) / TARGET_SECONDS:.2f} of the target"
        )
