"""A real agent tells a scripted story through a player that records what it plays."""

import io
import wave

import psutil
import pytest

from robot_agent.player import usb_speaker
from tests.robot_agent.stage import command, started
from tests.support.player import player_command, read_log, recorded_robot
from tests.support.processes import wait_until


def say(at, seconds, sound=None, estimated=False):
    """`sound` is the real length of its sound."""
    audio = f"/v1/audio/{sound or seconds}.wav?at={at}"
    fields = {"kind": "say", "at": at, "seconds": seconds, "text": f"Said at {at}, 你好"}
    return fields | {"audio": audio, "estimated": estimated}


def move(at, seconds):
    return {"kind": "move", "at": at, "seconds": seconds}


def story(*performance, **more):
    moves = [one for one in performance if one["kind"] == "move"]
    for number, one in enumerate(moves, 1):
        one["step"] = number
    seconds = [one["seconds"] for one in moves]
    return command("c1", *seconds, performance=list(performance), **more)


def silence(seconds):
    with io.BytesIO() as file:
        with wave.open(file, "wb") as writer:
            writer.setparams((1, 2, 8000, 0, "NONE", ""))
            writer.writeframes(bytes(2 * round(8000 * seconds)))
        return file.getvalue()


@pytest.fixture
def log(tmp_path, stage):
    stage.on_audio = lambda handler: handler.reply(
        silence(float(handler.path.removeprefix("/v1/audio/").partition(".wav")[0]))
    )
    return tmp_path / "log"


def times(log, event):
    return [one["time"] for one in read_log(log, event)]


def lines(stage):
    return [(ack["index"], ack["aloud"]) for ack in stage.acks if "index" in ack]


def test_the_voice_waits_for_a_robot_that_is_slower_than_its_profile(stage, start, log):
    stage.offer(story(say(0, 0.3), move(0.1, 0.3), say(0.4, 0.3), move(0.7, 0)))
    start(*recorded_robot(log, slowness=5))
    stage.ack("c1", "done", 2)
    assert times(log, "play")[1] > times(log, "moved")[0]
    assert times(log, "move")[1] > times(log, "played")[1]
    assert lines(stage) == [(0, True), (2, True)]
    assert (stage.polls[0]["kinds"].split(",")[:3], stage.polls[0]["speaker"]) == (
        ["move", "say", "wait"],
        "1",
    )


def test_a_gesture_keeps_its_place_in_a_line_that_is_longer_than_estimated(stage, start, log):
    stage.offer(story(say(0, 0.4, sound=4, estimated=True), move(0.2, 0), move(0.2, 0)))
    start(*recorded_robot(log))
    stage.ack("c1", "done", 2)
    [began], [ended] = times(log, "play"), times(log, "played")  # done only after the words
    assert began + 1 < times(log, "move")[0] < ended


def test_a_stop_kills_the_player_and_nothing_more_is_said(stage, start, log):
    stage.offer(story(say(0, 60), say(60, 1), move(61, 0)))
    start(*recorded_robot(log))
    [playing] = wait_until(lambda: read_log(log, "play"))
    stage.offer(None, stopped=True)
    stage.ack("c1", "stopped", 1)
    assert not psutil.pid_exists(playing["pid"])
    assert read_log(log) == [playing]


def test_a_sound_that_never_comes_does_not_hold_up_a_stop(stage, start, log):
    asked = []
    stage.on_audio = lambda handler: asked.append(1) or handler.rfile.read(1)
    stage.offer(story(say(0, 1), move(1, 0)))
    start(*recorded_robot(log))
    wait_until(lambda: asked)
    stage.offer(None, stopped=True)
    wait_until(lambda: stage.acks, seconds=15)
    assert [ack["result"] for ack in stage.acks] == ["stopped"]


def test_only_a_few_sounds_are_fetched_ahead(stage, start, log):
    asked, serve = [], stage.on_audio
    stage.on_audio = lambda handler: asked.append(1) or serve(handler)
    stage.offer(story(*(say(30 * n, 30) for n in range(50)), move(1500, 0)))
    start(*recorded_robot(log))
    wait_until(lambda: lines(stage) and len(asked) >= 3)
    assert len(asked) <= 6


def test_no_line_is_said_twice_after_a_crash(stage, start, log):
    stage.offer(story(say(0, 0.1), say(0.1, 3), say(3.1, 0.2), move(3.3, 0)))
    robot = start(*recorded_robot(log))
    wait_until(lambda: len(read_log(log, "play")) == 2)
    robot.kill()
    robot.start()
    stage.ack("c1", "done", 1)
    assert [one["seconds"] for one in read_log(log, "play")] == [0.1, 3, 0.2]


def test_no_line_starts_while_a_stop_could_not_be_stored(stage, start, log):
    stage.offer(story(say(0, 0.1), complete=False))
    robot = start(*recorded_robot(log))
    wait_until(lambda: lines(stage))
    stage.offer(story(say(0, 0.1), say(0.1, 3), say(3.1, 0.1), move(3.2, 0)))
    stage.on_poll = lambda handler: handler.reply({"error": "Redis is not available."}, 503)
    wait_until(lambda: "paused" in robot.stderr)
    polls = len(stage.polls)
    wait_until(
        lambda: len(times(log, "played")) == len(times(log, "play")) and stage.polls[polls + 4 :]
    )
    assert len(times(log, "play")) < 3
    stage.on_poll = lambda handler: False
    stage.ack("c1", "done", 1)
    assert len(times(log, "play")) == 3


@pytest.mark.parametrize(
    ("player", "cause"), [("no-such-player", "missing"), ("false", "exited with status 1")]
)
def test_without_a_working_player_the_story_goes_on(stage, start, log, player, cause):
    stage.offer(story(say(0, 0.2), say(0.2, 0.2), move(0.4, 0)))
    robot = start("--player", player)
    stage.ack("c1", "done", 1)
    assert robot.stderr.count(cause) == 1
    assert lines(stage)[1] == (1, False)


@pytest.mark.parametrize("answer", [({"error": "The voice failed."}, 503), (b"<html>", 200)])
def test_a_line_whose_sound_cannot_be_had_is_left_to_the_followers(stage, start, log, answer):
    stage.on_audio = lambda handler: handler.reply(*answer)
    stage.offer(story(say(0, 0.1), move(0.1, 0)))
    robot = start("--player", player_command(log))
    stage.ack("c1", "done", 1)
    assert (lines(stage), read_log(log)) == ([(0, False)], [])
    assert "could not be fetched" in robot.stderr


def test_a_failed_move_silences_the_voice(stage, start, log):
    stage.offer(story(say(0, 60), move(0.5, 1), move(60, 0)))
    start("--driver", "exec", "--exec", "false", "--player", player_command(log))
    stage.ack("c1", "failed", 1)
    assert not any(psutil.pid_exists(one["pid"]) for one in read_log(log, "play"))


def test_a_simulated_robot_prints_words_and_gestures_in_order(stage, start):
    pause = {"kind": "wait", "at": 9, "seconds": 1}
    stage.offer(story(say(0, 4), move(2, 5), say(4, 5), pause, move(10, 0)))
    robot = start("--speed", "10")
    stage.ack("c1", "done", 2)
    assert [line.split(" ", 1)[1] for line in robot.stdout.splitlines()] == [
        "say=0 text=Said at 0, 你好",
        "step=1 segment=1 action=1 name=move1",
        "say=2 text=Said at 4, 你好",
        "step=2 segment=1 action=2 name=move2",
    ]
    assert lines(stage) == [(0, False), (2, False), (3, False)]
    assert "speaker" not in stage.polls[0]


def test_a_pause_that_is_planned_late_repeats_no_move(stage, start):
    stage.offer(command("c1", 0, complete=False))
    robot = start()
    stage.ack("c1", "done", 1)
    stage.offer(story(move(0, 0), {"kind": "wait", "at": 0, "seconds": 0.1}, move(0.1, 0)))
    stage.ack("c1", "done", 2)
    assert (started(robot), lines(stage)) == ([("c1", 1), ("c1", 2)], [(1, False)])


@pytest.mark.parametrize(
    "wrong", [{"kind": "sing"}, {"at": None}, {"audio": "http://elsewhere/a.wav"}, {"kind": "move"}]
)
def test_a_damaged_performance_fails_before_anything_moves(stage, start, wrong):
    offered = story(say(0, 1), move(1, 0))
    offered["performance"][0] |= wrong
    stage.offer(offered)
    robot = start()
    assert "performance" in stage.ack("c1", "failed")["detail"]
    assert robot.stdout == ""


def test_only_a_usb_card_that_can_play_is_taken_for_a_speaker(tmp_path, monkeypatch):
    (tmp_path / "aplay").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    for card, names in enumerate([["pcm0p"], ["usbid", "pcm0c"], ["usbid", "pcm0p"]]):
        assert usb_speaker(tmp_path) is None
        for name in names:
            (tmp_path / f"card{card}" / name).mkdir(parents=True)
    assert usb_speaker(tmp_path) == "aplay -q -D plughw:2"
