"""Real agents that claim one robot, and one that is frozen."""

import shutil
import signal
import sys

import pytest

from tests.robot_agent.stage import started
from tests.support.processes import ROOT, Process, wait_until
from tests.support.service import agent

DANCE, WAVE, STAND = 6, 1, 0
RELEASED = ROOT / "tests/release/samples/agent.pyz"


@pytest.fixture
def start(service, robot_id, cleanup, tmp_path):
    def started_agent(name, *options, released=False):
        robot = agent(tmp_path / name, service.url, robot_id, *options)
        if released:
            robot = Process([sys.executable, RELEASED, *robot.command[3:]], robot.folder)
        return cleanup.enter_context(robot)

    return started_agent


def said(robot, words):
    wait_until(lambda: words in robot.stderr, words)
    return robot


def clash(service, robot_id):
    return service.get(f"/v1/robots/{robot_id}").json()["clash"]


@pytest.mark.parametrize("released", [False, True])
def test_a_second_agent_is_refused_by_name_and_takes_nothing(service, robot_id, start, released):
    first = said(start("first", "--speed", "200", released=released), "connected")
    second = said(start("second", "--speed", "200", released=released), "is already run by")
    assert f"The robot {robot_id} is already run by the agent on " in second.stderr
    assert "127.0.0.1" in clash(service, robot_id)["newcomer"]
    commands = [service.submit(robot_id, action_sequence=[WAVE]) for _ in range(4)]
    for command_id in commands:
        service.wait_for(robot_id, command_id, "done")
    assert (len(started(first)), started(second)) == (8, [])


def test_a_clone_neither_fails_nor_repeats_the_command_and_can_take_over(
    service, robot_id, start, tmp_path
):
    first = said(start("first"), "connected")
    command_id = service.submit(robot_id, action_sequence=[DANCE] * 3)
    wait_until(lambda: started(first))
    (tmp_path / "clone").mkdir()
    shutil.copy(tmp_path / "first/journal", tmp_path / "clone")
    clone = said(start("clone", "--speed", "200"), "poll: the service answered 409")
    wait_until(lambda: clash(service, robot_id))
    assert service.read(robot_id, command_id)["state"] == "running"
    first.kill()
    service.wait_for(robot_id, command_id, where=lambda one: one["state"] != "running")
    later = service.submit(robot_id, action_sequence=[STAND])
    service.wait_for(robot_id, later, "done")
    assert started(clone) == [(later, 1)]
    assert clash(service, robot_id) is None


@pytest.mark.parametrize("end", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "unplugged"])
def test_an_agent_with_a_new_journal_follows_one_that_is_gone(service, robot_id, start, end):
    said(start("first"), "connected").signal(end)
    second = said(start("second", "--speed", "200"), "connected")
    service.wait_for(robot_id, service.submit(robot_id, action_sequence=[WAVE]), "done")
    assert started(second)
    assert clash(service, robot_id) is None


@pytest.mark.parametrize("released", [False, True])
def test_a_restart_is_no_clash(service, robot_id, start, released):
    robot = said(start("first", released=released), "connected")
    command_id = service.submit(robot_id, action_sequence=[DANCE])
    wait_until(lambda: started(robot))
    robot.kill()
    robot.start()
    service.wait_for(robot_id, command_id, "failed")
    service.wait_for(robot_id, service.submit(robot_id, action_sequence=[STAND]), "done")
    assert "answered 409" not in robot.stderr


def test_all_that_was_queued_for_a_frozen_agent_expires(service, robot_id, start):
    robot = said(start("first", "--speed", "200"), "connected")
    service.wait_for(robot_id, service.submit(robot_id, action_sequence=[STAND]), "done")
    robot.signal(signal.SIGSTOP)
    commands = [service.submit(robot_id, action_sequence=[WAVE], ttl_seconds=1) for _ in range(3)]
    other = f"{robot_id}-absent"
    service.wait_for(other, service.submit(other, action_sequence=[WAVE], ttl_seconds=2), "expired")
    robot.signal(signal.SIGCONT)
    for command_id in commands:
        service.wait_for(robot_id, command_id, "expired")
    assert len(started(robot)) == 1
