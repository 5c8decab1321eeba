"""Spoken orders that a real agent carries out. Target: at least 90%, and none wrongly.

python -m benchmarks.spoken_orders [--set tuning] [--rounds N] [--verbose]

Kokoro says each order, in one of four voices for its language. It crosses a simulated room, with
pink noise 20, 15 or 10 dB below it, to the listener and Whisper. TEST_WHISPER names another model.
"""

import argparse
import json
import re
import shutil
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
import tomli

from benchmarks.harness import Rig
from services.client.http import Client
from services.listening.listener import Listener
from services.listening.robot_watch import RobotWatch
from tests.support.processes import ROOT, wait_until
from tests.support.room import People, recorded, whisper_settings
from tests.support.service import agent

NOISE_BELOW = (20, 15, 10)
_STEP = re.compile(r"^cmd_\w+ step=.* name=(\w+)(?:.* arguments=(.*))?$", re.MULTILINE)


def performed(output):
    """The steps that the `sim` driver printed, as the orders' files write them."""
    return [
        "=".join([name, *map(json.dumps, json.loads(values or "{}").values())])
        for name, values in _STEP.findall(output)
        if name != "stand"
    ]


def hear(client, robot_id, process, sound):
    """What the robot did, and what the listener told."""
    before, notes = len(process.stdout), []
    with closing(RobotWatch(client, robot_id)) as watch:
        Listener(client, watch, notes.append).run([sound.astype(np.float32)])

    def is_idle():
        robot = client.robot(robot_id)
        return not (robot["running"] or robot["queued"])

    wait_until(is_idle)
    return performed(process.stdout[before:]), [note.text for note in notes]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=["orders", "tuning"], default="orders")
    parser.add_argument("--rounds", type=int, default=1, help="each with other voices and noise")
    parser.add_argument("--verbose", action="store_true", help="show each order that fails")
    options = parser.parse_args()
    file = Path(__file__).with_name("spoken") / f"{options.set}.toml"
    groups = tomli.loads(file.read_text("utf-8"))["groups"]
    orders = [(group, *order) for group in groups for order in group["orders"].items()]
    with People() as people:
        cases = [
            (*order, people.say(order[1], number + turn), number + turn * (len(orders) * 3 + 1))
            for turn in range(options.rounds)
            for number, order in enumerate(orders)
        ]

    counts = {label: Counter() for label in ("all", "en", "zh", *NOISE_BELOW)}
    with Rig() as rig:
        shutil.copy(ROOT / "tests/orders/flat.toml", profiles := rig.new_folder())
        settings = whisper_settings() | {"PROFILES_DIR": profiles, "MODEL_TIMEOUT_SECONDS": 120}
        service = rig.service(**settings).start()
        client, robots = Client(service.url), {}
        for group, text, wanted, speech, seed in cases:
            if (robot_id := group["profile"]) not in robots:
                flags = ["--profile", robot_id, "--speed", "1000"]
                started = agent(rig.new_folder(), service.url, robot_id, *flags)
                robots[robot_id] = rig.enter_context(started)
                started.wait_ready(lambda started=started: "connected" in started.stderr)
            service.configure(robot_id, wake_name=group["name"])
            below = NOISE_BELOW[seed % len(NOISE_BELOW)]
            did, told = hear(client, robot_id, robots[robot_id], recorded(speech, below, seed))
            outcome = "right" if did == wanted.split() else "wrong" if did else "missed"
            for label in ("all", "en" if text.isascii() else "zh", below):
                counts[label][outcome] += 1
            if outcome == "wrong" or (options.verbose and outcome == "missed"):
                print(f"{outcome}, {below} dB: {text} did {did}; {told}", flush=True)

    for label, count in counts.items():
        name = f"noise {label} dB below" if label in NOISE_BELOW else label
        print(
            f"{name}: {count['right']} of {count.total()} carried out, {count['wrong']} wrongly, "
            f"{count['missed']} not at all"
        )


if __name__ == "__main__":
    main()
