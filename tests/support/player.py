"""A stand-in for aplay that records what it played and when, and a driver that does the same.

    robot = agent(folder, url, "r1", *recorded_robot(log))
    read_log(log)    # [{"event": "play", "time": ..., "wav": path}, {"event": "move", ...}, ...]

Times are on the monotonic clock, which all processes of one machine share.
"""

import json
import shlex
import sys
from pathlib import Path


def player_command(log):
    return shlex.join(
        [sys.executable, "-S", str(Path(__file__).with_name("aplay_standin.py")), str(log)]
    )


def recorded_robot(log, slowness=1.0):
    driver = ["--driver", f"{Path(__file__).with_name('timed_driver.py')}:Timed"]
    options = ["--option", f"log={log}", "--option", f"slowness={slowness}"]
    return [*driver, *options, "--player", player_command(log)]


def read_log(log, *events):
    lines = Path(log).read_text().split("\n")[:-1] if Path(log).exists() else []
    return [one for one in map(json.loads, lines) if not events or one["event"] in events]
