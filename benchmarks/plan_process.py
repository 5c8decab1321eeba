"""`storymotion plan` on one Chinese sentence, as a whole process."""

import os
import resource
import statistics
import subprocess
import time

from benchmarks.harness import Rig
from tests.support.processes import STORYMOTION

RUNS = 9
SENTENCE = "小熊开心地向大家挥手，然后伤心地走了。"


def run(code, folder):
    """Its seconds on the clock, and of CPU."""
    environment = os.environ | {"PYTHONPATH": str(code), "PYTHONDONTWRITEBYTECODE": ""}
    command = [*STORYMOTION, "plan", "--text", SENTENCE]
    began, used = time.monotonic(), children_cpu_seconds()
    subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.monotonic() - began, children_cpu_seconds() - used


def children_cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


with Rig() as rig:
    runs = {label: [] for label in rig.versions}
    for _ in range(1 + RUNS):
        for label, code in rig.versions.items():
            runs[label].append(run(code, rig.folder))
    baseline = None
    for label, (_, *warm) in runs.items():  # The first run saves the bytecode.
        clock, cpu = map(statistics.median, zip(*warm, strict=True))
        baseline = baseline or cpu
        print(f"{label}: {clock:.2f} s, {cpu:.2f} s of CPU, {cpu / baseline:.2f} of the baseline's")
