"""When a recogniser's runner-up is taken in place of its first text."""

import pytest

from services.settings import Settings
from services.wiring import build_service


@pytest.fixture(scope="module")
def likeliest(redis_server):
    _, fleet = build_service(Settings(redis_url=redis_server.url, redis_prefix="likeliest"))
    fleet.store.robots.configure("r1", {"wake_name": "Maya", "misheard_as": ["小多"]})
    robot = fleet.store.robots.get("r1")
    yield lambda texts, **state: fleet.messages.likeliest(robot.model_copy(update=state), texts)
    fleet.store.close()


@pytest.mark.parametrize(
    ("texts", "chosen"),
    [
        (["Maya, ways.", "Maya, way.", "Maya, wave."], 2),
        (["小多，挥手自自。", "小多，挥手四次。"], 1),
        (["Maya, fly.", "Maya, wave."], 0),
        (["Maya, ways.", "Maya, wave.", "Maya, wave twice."], 0),
        (["Mama, wave.", "Maya, wave."], 0),
        (["Maya, stop.", "Maya, squat."], 0),
        (["Maya, not ways.", "Maya, now wave."], 0),
        (["小多，投远后飞翔。", "小多鞠躬后飞翔。"], 0),
        ([""], 0),
    ],
    ids=str,
)
def test_a_runner_up_counts_only_as_the_one_order_that_sounds_alike(likeliest, texts, chosen):
    assert likeliest(texts) == texts[chosen]


def test_a_runner_up_that_is_a_stop_counts_for_a_busy_robot(likeliest):
    assert likeliest(["Stone.", "Stop!"], running="cmd_1") == "Stop!"
    assert likeliest(["Stone.", "Stop!"]) == "Stone."
    assert likeliest(["Good evening.", "Stop!"], running="cmd_1") == "Good evening."
    assert likeliest(["Now.", "No."], running="cmd_1") == "Now."
