"""The downloaded agent's memory and CPU for 50 commands, and its CPU when idle."""

import sys
import time

from benchmarks.harness import Rig, cpu_seconds, megabytes
from tests.support.processes import Process
from tests.support.service import agent

IDLE_SECONDS = 20


def measure(label, service, folder):
    zipapp = folder / "agent.pyz"
    zipapp.write_bytes(service.get("/agent.pyz").content)
    robot = agent(folder, service.url, "r1", "--speed", "1000")
    robot.command[1:3] = ["-S", str(zipapp)]
    with robot:
        for _ in range(50):
            service.wait_for("r1", service.submit("r1", action_sequence=[1, 2, 8]), "done")
        busy = cpu_seconds(robot)
        time.sleep(IDLE_SECONDS)
        print(
            f"{label}: {megabytes(robot):.1f} MB, {busy:.2f} s of CPU, "
            f"then {(cpu_seconds(robot) - busy) * 1000:.0f} ms in {IDLE_SECONDS} idle seconds"
        )


with Rig() as rig:
    sleep = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
    with Process(sleep, rig.new_folder()) as bare:
        for label, code in rig.versions.items():
            with rig.service(code) as service:
                measure(label, service, rig.new_folder())
        print(f"a sleeping Python: {megabytes(bare):.1f} MB")
