"""`plan` and `send` with words, and the terminal as the voice of a robot that has none."""

import json
import signal
import time
import wave

import psutil
import pytest
import srt

from tests.release.saved import released_agent
from tests.runtime.serving import STORYMOTION, error_line, run
from tests.support.player import player_command, read_log
from tests.support.processes import Process, wait_until
from tests.support.service import Service, agent
from tests.support.voices import espeak_settings

STORY = "Mia waved. Then she danced."


@pytest.fixture(scope="module")
def voiced(tmp_path_factory, redis_server):
    settings = espeak_settings() | {"REDIS_PREFIX": "voiced"}
    with Service(tmp_path_factory.mktemp("voiced"), redis_server.url, **settings) as running:
        yield running


def send(service, robot_id, folder, log, text=STORY):
    options = ["--url", service.url, "--robot", robot_id, "--player", player_command(log)]
    return Process([*STORYMOTION, "send", "--narrate", "--mode", "story", *options, text], folder)


def test_the_table_shows_when_each_gesture_starts_and_why():
    rows = [line.split() for line in run("plan", "--narrate", "--text", STORY).stdout.splitlines()]
    assert ["0.0", "say", "Mia", "waved."] in rows
    [wave_row] = [row for row in rows if row[1:] == ["Mia", "1", "wave", "waved", "named"]]
    assert 0 < float(wave_row[0]) < 1


def test_the_export_has_each_line_at_its_subtitles_time_and_silence_between(tmp_path):
    done = run("plan", "--json", "--wav", "story.wav", "--text", STORY, **espeak_settings())
    plan = json.loads(done.stdout)
    subtitles = list(srt.parse((tmp_path / "story.srt").read_text("utf-8")))
    assert " ".join(one.content for one in subtitles) == STORY
    with wave.open(str(tmp_path / "story.wav")) as reader:
        rate, frames = reader.getframerate(), reader.readframes(reader.getnframes())
    assert len(frames) / 2 / rate == pytest.approx(plan["seconds"], abs=0.01)

    def part(start, end):
        return frames[2 * round(start.total_seconds() * rate) : 2 * int(end.total_seconds() * rate)]

    assert all(any(part(one.start, one.end)) for one in subtitles)
    waiting = part(subtitles[0].end, subtitles[1].start)[200:-200]
    assert len(waiting) > 2 * rate
    assert not any(waiting)


def test_without_a_voice_the_export_says_what_to_set_and_subtitles_still_work(tmp_path):
    assert "VOICE_PROVIDER" in error_line(run("plan", "--wav", "a.wav", "--text", STORY))
    assert list(tmp_path.iterdir()) == []
    run("plan", "--srt", "a.srt", "--text", "小美向大家挥手。")
    assert "小美向大家挥手。" in (tmp_path / "a.srt").read_text("utf-8")


def test_the_export_never_overwrites_the_story(tmp_path):
    story = tmp_path / "story.srt"
    story.write_text(source := "1\n00:00:01,000 --> 00:00:02,000\nMia waved.\n")
    refused = run("plan", "story.srt", "--wav", "story.wav", **espeak_settings())
    assert "overwritten" in error_line(refused)
    assert story.read_text() == source


def test_the_terminal_speaks_for_the_released_agent(voiced, robot_id, tmp_path):
    log = tmp_path / "log"
    with (
        released_agent(tmp_path / "robot", voiced.url, robot_id, "--speed", "50") as robot,
        send(voiced, robot_id, tmp_path / "send", log) as terminal,
    ):
        assert terminal.popen.wait() == 0, terminal.stdout + terminal.stderr
    shown = [line.strip() for line in terminal.stdout.splitlines()]
    order = ["Mia waved.", "step 1: wave", "Then she danced.", "step 2: dance", "step 3", "Done"]
    found = [start for line in shown for start in order if line.startswith(start)]
    assert found == order
    assert [one["event"] for one in read_log(log)] == ["play", "played"] * 2
    assert [line.split()[3] for line in robot.stdout.splitlines()] == [
        f"action={action}" for action in (1, 6, 0)
    ]


def test_the_terminal_waits_for_classic_firmware(voiced, robot_id, tmp_path):
    def next_passage():
        return wait_until(
            lambda: (r := voiced.get(f"/poll/{robot_id}").json()).get("emotion") and r
        )

    log = tmp_path / "log"
    with send(voiced, robot_id, tmp_path / "send", log) as terminal:
        first = next_passage()
        assert set(first) == {"command_id", "action_sequence", "emotion", "created_at", "status"}
        wait_until(lambda: read_log(log, "played"))
        passages = [first]
        while True:
            acked = time.monotonic()
            voiced.post(f"/ack/{robot_id}", {"command_id": passages[-1]["command_id"]})
            if passages[-1]["action_sequence"][-1] == 0:
                break
            passages.append(next_passage())
        assert terminal.popen.wait() == 0
    assert acked > read_log(log, "play")[0]["time"]
    assert [action for one in passages for action in one["action_sequence"]] == [1, 6, 0]
    assert len({one["command_id"] for one in passages}) == len(passages) > 1
    assert len(read_log(log, "played")) == 2


def test_the_terminal_is_silent_for_a_robot_that_speaks(voiced, robot_id, tmp_path):
    own, other = tmp_path / "own", tmp_path / "other"
    options = ["--speed", "50", "--player", player_command(own)]
    with (
        agent(tmp_path / "robot", voiced.url, robot_id, *options),
        send(voiced, robot_id, tmp_path / "send", other) as terminal,
    ):
        assert terminal.popen.wait() == 0
    assert (len(read_log(own, "played")), read_log(other)) == (2, [])
    assert "Then she danced." in terminal.stdout


@pytest.mark.parametrize("how", ["stop", "ctrl-c"])
def test_a_stop_silences_the_terminal(voiced, robot_id, tmp_path, how):
    log, text = tmp_path / "log", "The unbelievably extraordinary hippopotamus waved. " * 3
    with (
        agent(tmp_path / "robot", voiced.url, robot_id),
        send(voiced, robot_id, tmp_path / "send", log, text) as terminal,
    ):
        wait_until(lambda: read_log(log, "play"))
        if how == "stop":
            voiced.post(f"/v1/robots/{robot_id}/stop", {})
        else:
            terminal.signal(signal.SIGINT)
        assert terminal.popen.wait() == (4 if how == "stop" else 130)
    assert read_log(log)[-1]["event"] == "play"
    assert not psutil.pid_exists(read_log(log)[-1]["pid"])
