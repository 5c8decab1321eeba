"""The downloaded agent's memory after 50 commands, and its CPU when idle."""

import sys
import time

from benchmarks.harness import Rig, cpu_seconds, megabytes
from tests.support.processes import Process
from tests.support.service import agent

IDLE_SECONDS = 60

with Rig() as rig, rig.service() as service:
    zipapp = rig.folder / "agent.pyz"
    zipapp.write_bytes(service.get("/agent.pyz").content)
    robot = agent(rig.folder / "robot", service.url, "r1", "--speed", "1000")
    robot.command[1:3] = ["-S", str(zipapp)]
    bare = Process(
        [sys.executable, "-S", "-c", "import time; time.sleep(600)"], rig.folder / "bare"
    )
    with robot, bare:
        for _ in range(50):
            service.wait_for("r1", service.submit("r1", action_sequence=[1, 2, 8]), "done")
        before = cpu_seconds(robot)
        time.sleep(IDLE_SECONDS)
        used = cpu_seconds(robot) - before
        print(f"baseline, a sleeping Python: {megabytes(bare):.1f} MB")
        print(f"agent: {megabytes(robot):.1f} MB, {used * 1000:.0f} ms of CPU in an idle minute")
