"""Kokoro's speech, from a real service, through a real agent, as a recogniser hears it."""

from difflib import get_close_matches
from pathlib import Path

from tests.support.player import read_log, recorded_robot
from tests.support.processes import wait_until
from tests.support.service import agent
from tests.support.voices import kokoro_settings, word_times

# Each gesture's word is far enough into its line that starting with the line would fail.
STORY = "At the garden gate Mia waved. Then the little girl danced."


def test_gestures_start_within_half_a_second_of_their_words(start_service, tmp_path):
    service, log = start_service(**kokoro_settings()), tmp_path / "log"
    options = recorded_robot(log, slowness=0.1)
    with agent(tmp_path / "robot", service.url, "r1", *options):
        command_id = service.submit("r1", text=STORY, mode="story", narrate=True)
        # Loading Kokoro takes most of the time, and ten times as long on a crowded machine.
        wait_until(
            lambda: any(one["name"] == "stand" for one in read_log(log, "move")), seconds=240
        )
        plan = service.wait_for("r1", command_id, "done")["plan"]
    assert not plan["degraded"]
    heard = [
        (word, line["time"] + start)
        for line in read_log(log, "play")
        for word, start in word_times(Path(line["wav"]).read_bytes())
    ]
    began = {move["name"]: move["time"] for move in read_log(log, "move")}
    for gesture, written in (("wave", "waved"), ("dance", "danced")):
        # The recogniser spells by ear, as in "waived".
        [word] = get_close_matches(written, dict(heard), n=1)
        said = dict(heard)[word]
        assert abs(began[gesture] - said) < 0.5, (gesture, began[gesture] - said)
