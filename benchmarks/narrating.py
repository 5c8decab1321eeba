"""What the benchmarks of narration share: a service with a voice, and an agent with a player."""

import argparse
import contextlib

from benchmarks.harness import Rig
from tests.support.player import recorded_robot
from tests.support.processes import wait_until
from tests.support.service import agent
from tests.support.voices import espeak_settings, kokoro_settings

STORIES = {
    "en": [
        "Mia walked into the classroom and waved to her friends. The teacher smiled at her.",
        "Once upon a time, a small fox lived beside a wide river. He was afraid of the water.",
        "The old fisherman pulled his empty net out of the cold grey sea. Then he shook his head.",
        "It rained all night. In the morning, the children ran outside and danced in the puddles.",
        "Nobody in the village had ever seen such a tall sunflower. They bowed to the gardener.",
    ],
    "zh": [
        "小美走进教室，向朋友们挥手。老师对她笑了笑。",
        "很久很久以前，河边住着一只小狐狸。它非常怕水。",
        "老渔夫从冰冷的海水里拉起了空空的渔网。他摇了摇头。",
        "雨下了一整夜。早上，孩子们跑到外面，高兴地跳起舞来。",
        "村子里谁也没有见过这么高的向日葵。大家向园丁鞠躬。",
    ],
}


def parse_options(description, **defaults):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--voice", choices=["kokoro", "espeak"], default="kokoro")
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    return parser.parse_args()


@contextlib.contextmanager
def narrating_robot(voice):
    """The robot is r1. The voice has loaded, as it has soon after the service starts."""
    settings = kokoro_settings() if voice == "kokoro" else espeak_settings()
    with Rig() as rig, rig.service(**settings) as service:
        log = rig.folder / "log"
        with agent(rig.folder / "robot", service.url, "r1", *recorded_robot(log)) as robot:
            # Several times, to reach each worker.
            for number in range(6):
                text = f"Number {number}. 第{number}个。"
                service.post("/v1/plans", {"text": text, "mode": "story", "narrate": True})
            wait_until(lambda: "connected" in robot.stderr)
            yield service, log
