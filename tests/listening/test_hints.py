"""What a recogniser is told to expect."""

import pytest

from providers.voices.sound import write_wav
from services.settings import Settings
from services.usecases.transcribe import hints_for, read_clip
from services.wiring import build_service


@pytest.mark.parametrize(
    ("running", "seconds", "expects_a_stop"),
    [("cmd_1", 1, True), ("cmd_1", 2, False), (None, 1, False)],
)
def test_a_stop_is_expected_only_in_a_short_sound_for_a_busy_robot(
    redis_server, running, seconds, expects_a_stop
):
    planning, fleet = build_service(Settings(redis_url=redis_server.url, redis_prefix="hints"))
    fleet.store.robots.configure("r1", {"wake_name": "Maya"})
    robot = fleet.store.robots.get("r1").model_copy(update={"running": running})
    fleet.store.close()
    clip = read_clip(write_wav(16_000, b"ab" * 16_000 * seconds))
    english, chinese = hints_for(robot, planning.catalog.get(robot.profile), clip)
    assert ("stop" in english) == ("停下" in chinese) == expects_a_stop
    assert ("wave" in english) != expects_a_stop
    assert "Maya" in english
