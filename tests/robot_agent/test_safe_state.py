"""A real agent restores safe values whatever its driver, and says so in its acks."""

import re
import signal
from unittest.mock import ANY

import pytest

from tests.release.saved import released_agent
from tests.robot_agent.stage import LONG, READ, light, routine
from tests.support.processes import wait_until

WAIT = {"op": "wait", "seconds": LONG}
OFF = {"arguments": {"on": False}, "seconds": 0, "send": "LIGHT 0"}


def guarded(on):
    return light(on) | {"safe": OFF}


def offer(stage, *body, name="a", **more):
    command = routine(name, *body, **{"max_seconds": 2 * LONG} | more)
    command["routine"]["version"] = 2
    stage.offer(command)


def switched(robot):
    return re.findall(r'"on":(\w+)', robot.stdout)


@pytest.mark.parametrize("cause", ["stop", "cancel", "shutdown", "silence"])
def test_a_command_that_is_halted_is_made_safe(stage, start, cause):
    robot = start(*["--silence-seconds", "2"] * (cause == "silence"))
    offer(stage, guarded(True), WAIT, guarded(False))
    wait_until(lambda: switched(robot))
    if cause == "shutdown":
        robot.signal(signal.SIGTERM)
    elif cause == "silence":
        stage.on_poll = lambda handler: handler.drop()
    else:
        stage.offer(None, stopped=cause == "stop")
    ack = stage.ack("a", "stopped")
    assert switched(robot) == ["true", "false"]
    assert ack["devices"]["skills"] == {
        "light": {"arguments": {"on": False}, "state": "restored", "at": ANY}
    }


@pytest.mark.parametrize(
    ("body", "result", "expected"),
    [
        ([guarded(True)], "done", ["true"]),
        ([guarded(True), READ], "failed", ["true", "false"]),
        ([guarded(True), guarded(False), READ], "failed", ["true", "false"]),
        ([light(True), READ], "failed", ["true"]),
        ([READ, guarded(True)], "failed", []),
        ([{"op": "every", "seconds": 1, "body": [guarded(True), WAIT]}], "done", ["true", "false"]),
    ],
    ids=["done", "failed", "already safe", "no safe value", "not reached", "time limit"],
)
def test_only_what_a_command_left_unsafe_is_restored(stage, start, body, result, expected):
    robot = start("--speed", "100")
    offer(stage, *body, max_seconds=60)
    stage.ack("a", result)
    assert switched(robot) == expected


def test_what_a_finished_command_switched_on_stays_on_over_a_restart(stage, start):
    robot = start("--readings", "voltage=1.5")
    offer(stage, guarded(True), READ)
    assert stage.ack("a", "done")["devices"] == {
        "skills": {"light": {"arguments": {"on": True}, "state": "sent", "at": ANY}},
        "sensors": {"voltage": {"value": 1.5, "unit": "V"}},
    }
    robot.kill()
    robot.start()
    offer(stage, READ, name="b")
    stage.ack("b", "done")
    assert switched(robot) == ["true"]


def test_a_safe_value_is_owed_until_it_works_even_over_a_crash(stage, start, tmp_path):
    script = 'test "$0" != "LIGHT 0" -o -e plugged && echo "$0" >>sent'
    robot = start("--driver", "exec", "--exec", f"sh -c '{script}' {{send}}")
    offer(stage, guarded(True), READ)
    failed = stage.ack("a", "failed")
    assert "NOT at its safe value" in failed["detail"]
    assert failed["devices"]["skills"]["light"]["state"] == "unsafe"
    robot.kill()
    (tmp_path / "plugged").touch()
    robot.start()
    wait_until(lambda: "'restored'" in str(stage.acks))
    assert (tmp_path / "sent").read_text().count("LIGHT 0") == 1


def test_the_released_agent_fails_such_a_routine_unmoved(stage, tmp_path):
    with released_agent(tmp_path, stage.url, "r1") as robot:
        offer(stage, guarded(True))
        assert "newer agent" in stage.ack("a", "failed")["detail"]
    assert switched(robot) == []
