"""A real agent delivers every reading, though it drops progress and loses replies."""

import random

from tests.robot_agent.stage import READ, routine
from tests.support.processes import wait_until


def test_every_reading_arrives_before_the_result(stage, start):
    chance, kept = random.Random(1), {}

    def lose_some(handler):
        if chance.random() < 0.3:
            handler.drop()
            return True
        kept.update((one["number"], one["value"]) for one in handler.body.get("readings", ()))
        if handler.body["result"] == "done":
            kept.setdefault("at the result", len(kept))
        return False

    stage.on_ack = lose_some
    start("--readings", "voltage=" + ",".join(map(str, range(1, 701))))
    stage.offer(routine("a", {"op": "repeat", "times": 700, "body": [READ]}))
    wait_until(lambda: "at the result" in kept)
    assert kept == {n: n for n in range(1, 701)} | {"at the result": 700}
