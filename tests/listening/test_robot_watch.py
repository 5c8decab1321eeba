"""What the listener knows of the words in the room, from a real service and real agents."""

from contextlib import closing

import pytest

pytest.importorskip("faster_whisper", reason="needs .ci/install-whisper")

from services.client.http import Client
from services.listening.robot_watch import RobotWatch
from tests.support.player import recorded_robot
from tests.support.processes import wait_until
from tests.support.service import agent
from tests.support.voices import espeak_settings


def test_it_knows_a_reply_a_new_name_and_another_robots_line_in_a_show(start_service, tmp_path):
    service = start_service(**espeak_settings())
    options = recorded_robot(tmp_path / "log", slowness=0.01)
    with (
        agent(tmp_path / "fox", service.url, "fox", *options),
        agent(tmp_path / "hen", service.url, "hen", *options),
        closing(RobotWatch(Client(service.url), "fox")) as watch,
    ):

        def is_known(words):
            said = [line for line in watch.lines() if line.cued_at and line.sound is not None]
            return any(words in line.text for line in said)

        assert watch.is_following.wait(60)
        wait_until(lambda: sum(one["online"] for one in Client(service.url).robots()) == 2)
        service.configure("fox", wake_name="Maya")
        wait_until(lambda: watch.robot["wake_name"] == "Maya")
        service.post("/v1/robots/fox/messages", {"text": "Maya"})
        wait_until(lambda: is_known("I'm listening"))

        service.submit("fox", text="stop")
        show = {
            "text": "FOX: Good morning, my friend.\nHEN: Stop!\nFOX: Why should I do that?",
            "cast": {"fox": "fox", "hen": "hen"},
            "narrate": True,
        }
        wait_until(lambda: service.post("/v1/shows", show).ok)
        wait_until(lambda: is_known("Stop"))
        wait_until(lambda: not watch.is_busy)
