"""Submission to first motion, with a model that takes 1 s a call."""

import itertools
import statistics
import subprocess
import time

from benchmarks.harness import Rig, story
from services.profiles import load_catalog
from tests.support.processes import ROOT, wait_until
from tests.support.service import agent

# At this speed the shortest action takes 1.6 s, so a real robot has four times the slack.
SPEED = 4
RUNS = 3
SECONDS = {action.name: action.seconds / SPEED for action in load_catalog().get("duos").actions}


def plan_everything_then_poll(service, phase):
    """As a classic robot, whose 2 s poll is `phase` seconds from its next tick."""
    began = time.monotonic()
    service.post("/emotion", {"content": story(8), "client_id": f"classic-{phase}"})
    time.sleep(phase)
    assert "command_id" in service.get(f"/poll/classic-{phase}").json()
    return time.monotonic() - began


def streamed(service, robot, segments):
    """Returns the time to the first step, and the longest pause between two steps."""
    began = time.monotonic()
    command_id = service.submit("r1", text=story(segments), max_seconds=600)
    steps = []
    for line in robot.stdout:
        steps.append((time.monotonic(), line.split("name=")[1].strip()))
        if steps[-1][1] == "stand":
            break
    plan = service.wait_for("r1", command_id, "done")["plan"]
    assert (len(plan["segments"]), plan["degraded"]) == (segments, False)
    pauses = [then - now - SECONDS[name] for (now, name), (then, _) in itertools.pairwise(steps)]
    return steps[0][0] - began, max(pauses)


with Rig() as rig, rig.service(**rig.model("--delay", "1")) as service:
    baseline = statistics.mean(plan_everything_then_poll(service, phase) for phase in (0.5, 1.5))
    print(f"baseline, 8 segments planned whole and a 2 s poll: {baseline:.2f} s")
    command = agent(rig.folder, service.url, "r1", "--speed", SPEED).command
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    robot = rig.enter_context(subprocess.Popen(command, cwd=ROOT, text=True, **pipes))
    rig.callback(robot.kill)
    wait_until(lambda: service.get("/v1/robots/r1").json()["online"])
    for segments in (8, 24):
        firsts, pauses = zip(
            *(streamed(service, robot, segments) for _ in range(RUNS)), strict=True
        )
        print(
            f"{segments} segments: {max(firsts):.2f} s at worst, {max(firsts) / baseline:.2f} of "
            f"the baseline; longest pause between steps {max(pauses) * 1000:.0f} ms"
        )
