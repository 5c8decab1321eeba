"""A driver that logs when each move starts and ends. See player.py."""

import json
import time
from pathlib import Path

from robot_agent import Driver


class Timed(Driver):
    def __init__(self, log, slowness):
        self._log, self._slowness = Path(log), float(slowness)

    def perform(self, step, halt):
        self._note("move", step)
        halt.wait(step.seconds * self._slowness)
        self._note("moved", step)

    def _note(self, event, step):
        entry = {"time": time.monotonic(), "event": event, "step": step.step, "name": step.name}
        with self._log.open("a") as file:
            file.write(json.dumps(entry) + "\n")
