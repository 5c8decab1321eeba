"""Kokoro speaks in a noisy room, Whisper hears it, and a real agent acts."""

import subprocess
import threading
from contextlib import closing
from functools import partial

import pytest

from providers.voices.sound import write_wav
from services.client.http import Client
from services.client.transcriptions import transcribe
from tests.support.player import read_log, recorded_robot
from tests.support.processes import ROOT, STORYMOTION, wait_until
from tests.support.room import (
    RATE,
    People,
    Room,
    noise,
    np,
    recorded,
    through_a_speaker,
    to_wav,
    whisper_settings,
)
from tests.support.service import Service, agent
from tests.support.voices import kokoro_settings

pytestmark = pytest.mark.timeout(900)  # On a crowded machine, two models take their time.


@pytest.fixture(scope="module")
def people():
    with People() as people:
        yield people


@pytest.fixture(scope="module")
def hearing(tmp_path_factory, redis_server):
    settings = kokoro_settings() | whisper_settings() | {"REDIS_PREFIX": "listening"}
    with Service(tmp_path_factory.mktemp("listening"), redis_server.url, **settings) as service:
        yield service


@pytest.fixture
def log(hearing, robot_id, tmp_path):
    """That of a robot called Maya, which moves at once."""
    hearing.configure(robot_id, wake_name="Maya")
    options = recorded_robot(tmp_path / "log", slowness=0.01)
    with agent(tmp_path / "robot", hearing.url, robot_id, *options) as robot:
        robot.wait_ready(lambda: "connected" in robot.stderr)
        yield tmp_path / "log"


def moves(log):
    return [one["name"] for one in read_log(log, "move") if one["name"] != "stand"]


def commands(service, robot_id):
    return service.get(f"/v1/robots/{robot_id}/commands").json()["commands"][::-1]


def orders(service, robot_id):
    """The actions that were asked for and done. A reply's gesture is no order."""

    def ended():
        found = commands(service, robot_id)
        return all(one["ended_at"] for one in found) and [found]

    [found] = wait_until(ended)
    return [one["action_sequence"] for one in found if one["title"] and one["state"] == "done"]


def listen_to(client, robot_id, blocks):
    from services.listening.listener import Listener
    from services.listening.robot_watch import RobotWatch

    notes = []
    with closing(RobotWatch(client, robot_id)) as watch:
        Listener(client, watch, notes.append).run(one.astype(np.float32) for one in blocks)
    return notes


def test_a_recording_in_both_languages_is_carried_out(hearing, people, robot_id, log, tmp_path):
    said = [
        "Maya, wave twice.",
        "Please dance for me.",
        "玛雅，向前走两步。",
        "Maya.",
        "Shake your head.",
    ]
    sound = np.concatenate([recorded(people.say(text), below=15) for text in said])
    loud = np.interp(np.arange(len(sound) * 3) / 3, np.arange(len(sound)), sound) * 32_767
    (tmp_path / "orders.wav").write_bytes(write_wav(3 * RATE, loud.astype("<i2").tobytes()))
    done = subprocess.run(
        [*STORYMOTION, "listen", robot_id, "--file", tmp_path / "orders.wav", "--url", hearing.url],
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    assert done.returncode == 0, done.stderr
    assert orders(hearing, robot_id) == [[1, 1, 0], [9, 0], [2, 0]], done.stdout + done.stderr
    assert {"wave", "forward", "shake_head"} <= set(moves(log))
    assert "I'm listening" in done.stdout
    assert "for me" not in done.stdout + done.stderr


def test_silence_and_noise_do_nothing(hearing, robot_id):
    client, times = Client(hearing.url), np.arange(3 * RATE) / RATE
    sounds = [
        noise(len(times), -60),
        noise(len(times), 10),
        noise(len(times), 10) * (times % 0.4 < 0.03),  # claps
        0.2 * np.sin(2 * np.pi * 220 * times * (1 + times // 0.5 % 3 / 4)),  # a tune
    ]
    hearing.configure(robot_id, wake_name="Maya")
    assert [transcribe(client, to_wav(one), robot_id) for one in sounds] == [""] * len(sounds)
    assert listen_to(client, robot_id, sounds) == []


def test_a_stop_overtakes_an_answer_that_is_slow(hearing, people, robot_id):
    asked, stopped = threading.Event(), threading.Event()

    class SlowToAnswer(Client):
        def call(self, method, path, **options):
            if path.endswith("/messages"):
                asked.set()
                assert stopped.wait(300)
            reply = super().call(method, path, **options)
            if path.endswith("/commands"):
                stopped.set()
            return reply

    def sound():
        yield recorded(people.say("Maya, wave twice."))
        assert asked.wait(300)
        yield recorded(people.say("Maya."))
        yield recorded(people.say("Stop!"))

    hearing.configure(robot_id, wake_name="Maya")
    notes = listen_to(SlowToAnswer(hearing.url), robot_id, sound())
    states = [(one["kind"], one["state"]) for one in commands(hearing, robot_id)]
    assert states == [("stop", "done"), ("command", "cancelled")], notes


@pytest.mark.parametrize(
    ("own", "more", "stop"),
    [
        (
            "Stop! Maya, squat twice. Stop, stop!",
            "Once upon a time a small fox lived beside a wide river. ",
            "Stop!",
        ),
        ("停下来！玛雅，向前走两步。", "很久很久以前河边住着一只小狐狸。", "停下来！"),
    ],
    ids=["en", "zh"],
)
def test_the_robot_obeys_a_person_over_its_story_and_never_itself(
    hearing, people, robot_id, log, tmp_path, own, more, stop
):
    from providers.recognizers.samples import from_wav
    from services.orders.stops import is_stop

    body, cry = {"text": own + " " + more * 12, "mode": "story", "narrate": True}, people.say(stop)
    steps = hearing.post("/v1/plans", body).json()["performance"]["steps"]
    lines = [step for step in steps if step["kind"] == "say"]
    # On a crowded machine the voice is refused as too slow, and goes on.
    replies = [wait_until(partial(hearing.get, line["audio"]), seconds=300) for line in lines]
    # From anybody else, the story's first line would stop it.
    first = to_wav(through_a_speaker(from_wav(replies[0].content)))
    assert is_stop(transcribe(Client(hearing.url), first, robot_id))
    own_lines = sum(line["span"][0] < len(own) for line in lines)

    with Room(tmp_path, log) as room, room.listener(hearing, robot_id) as listener:
        command_id = hearing.submit(robot_id, **body)
        story = hearing.wait_for(
            robot_id, command_id, "running", where=lambda _: read_log(log, "play")[own_lines + 1 :]
        )
        assert [one["command_id"] for one in commands(hearing, robot_id)] == [story["command_id"]]
        room.pause(0.5)
        room.say(cry)
        hearing.wait_for(robot_id, command_id, "cancelled")
        wait_until(lambda: "Stop sent" in listener.stdout)
    assert ">" not in listener.stdout
