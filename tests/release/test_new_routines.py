"""Orders that the release could not read still run on the agent that boards have downloaded."""

import re
from datetime import datetime

import pytest

from tests.release.saved import performed, released_agent
from tests.support.processes import wait_until

SPEED = 50


@pytest.fixture
def run(service, robot_id, tmp_path):
    """Sends a text to the released agent, and gives the agent and the finished command."""

    def run(text, profile, *options):
        service.configure(robot_id, profile=profile)
        options = ("--profile", profile, "--speed", str(SPEED), *options)
        with released_agent(tmp_path, service.url, robot_id, *options) as robot:
            wait_until(lambda: service.get(f"/v1/robots/{robot_id}").json()["online"])
            return robot, service.wait_for(robot_id, service.submit(robot_id, text=text), "done")

    return run


def switchings(robot):
    return re.findall(r'name=light .*"on":(\w+)', robot.stdout)


def test_a_timed_walk_lasts_its_time(run):
    robot, done = run("往前走80秒后停下，然后坐下", "bittle")
    assert re.findall(r"name=(\w+)", robot.stdout) == ["forward", "sit"]
    began, ended = (datetime.fromisoformat(done[key]) for key in ("created_at", "ended_at"))
    assert (ended - began).total_seconds() >= 80 / SPEED


@pytest.mark.parametrize(
    ("word", "volts", "degrees", "on"),
    [
        ("and", 2, 30, "true"),
        ("and", 2, 20, "false"),
        ("or", 0, 30, "true"),
        ("or", 0, 20, "false"),
    ],
)
def test_two_comparisons_are_joined(run, word, volts, degrees, on):
    condition = f"the voltage is above 1 V {word} the temperature is above 28"
    readings = ("--readings", f"voltage={volts}", "--readings", f"temperature={degrees}")
    robot, _ = run(f"if {condition}, light on, otherwise light off", "demo-board", *readings)
    assert switchings(robot) == [on]


def test_the_steps_after_a_loop_run_once_when_it_ends(run):
    text = "Every second nod until the voltage is above 1 V, then turn off the light"
    robot, _ = run(text, "demo-board", "--readings", "voltage=0.2,0.6,1.4")
    assert performed(robot) == [2, 2, 2]
    assert switchings(robot) == ["false"]
    assert "name=light" in robot.stdout.splitlines()[-1]


def test_a_question_ends_with_its_answer(run):
    _, done = run("What is the temperature?", "demo-board", "--readings", "temperature=21.5")
    assert "temperature = 21.5 °C" in done["detail"]
