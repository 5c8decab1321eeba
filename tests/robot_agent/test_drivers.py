import re
import sys

import psutil
import pytest

from tests.robot_agent.stage import LONG, READ, command, light, routine, step, when
from tests.support.processes import ROOT, wait_until

PROGRAM = """
import os, signal, subprocess, sys, time
send = sys.argv[1]
if send == "hang":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    send += f" {subprocess.Popen(['sleep', '600']).pid}"
with open("calls", "a") as calls:
    print(send + os.environ.get("ROBOT_TOKEN", ""), file=calls)
print("1.5")
time.sleep(600 * send.startswith("hang"))
"""
CLASS = """
import os, sys, time, robot_agent

class Arm(robot_agent.Driver):
    skills = ["light"]

    def perform(self, step, halt):
        print(step.send, flush=True)
        if step.send == "raise":
            raise KeyError("elbow\\n\\ud800" + "x" * 900)
        if step.send == "exit":
            sys.exit(3)
        while step.send == "stick" and not os.path.exists("freed"):
            time.sleep(0.01)
"""
RCLPY = """
class Node:
    def create_publisher(self, kind, topic, depth):
        self.topic = topic
        return self
    def get_subscription_count(self): return 1
    def publish(self, message): print(self.topic, message.data, flush=True)
    def destroy_node(self): pass

def init(): print("init", flush=True)
def create_node(name): return Node()
def shutdown(): print("shutdown", flush=True)
"""


@pytest.fixture
def program(start, tmp_path):
    (tmp_path / "my play.py").write_text(PROGRAM)
    line = f"'{sys.executable}' 'my play.py' {{send}}"
    return lambda *options: start("--driver", "exec", "--exec", line, *options)


@pytest.fixture
def calls(tmp_path):
    (tmp_path / "calls").touch()
    return lambda: (tmp_path / "calls").read_text().splitlines()


@pytest.fixture
def arm(start, tmp_path):
    (tmp_path / "arm.py").write_text(CLASS)
    return lambda *options: start("--driver", "arm.py:Arm", *options)


def test_a_program_gets_its_text_as_one_argument_and_no_token(stage, program, calls, monkeypatch):
    monkeypatch.setenv("ROBOT_TOKEN", "secret")
    program()
    stage.offer(command("a", step(1, send="a b; $HOME {name}", finish="end")))
    stage.ack("a", "done")
    assert calls() == ["a b; $HOME {name}", "end"]
    assert stage.polls[0]["authorization"] == "Bearer secret"


def test_a_reading_is_the_programs_output(stage, program, calls):
    program()
    stage.offer(routine("a", READ, when("==", 1.5, [light(True)])))
    stage.ack("a", "done")
    assert calls() == ["READ VOLTAGE", "LIGHT 1", "0"]


@pytest.mark.parametrize("result", ["stopped", "failed"])
def test_a_halt_or_a_time_out_ends_the_programs_whole_group(stage, program, calls, result):
    program("--timeout", "4")
    stage.offer(command("a", step(1, LONG if result == "stopped" else 0, "hang")))
    child = psutil.Process(int(wait_until(calls)[0].split()[1]))
    if result == "stopped":
        stage.offer(None)
    stage.ack("a", result)
    wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
    assert calls()[1:] == ["0"]


def test_a_halted_gait_is_still_ended(stage, program, calls):
    program()
    stage.offer(command("a", step(1, LONG, "walk", finish="end")))
    wait_until(calls)
    stage.offer(None)
    stage.ack("a", "stopped")
    assert calls() == ["walk", "end", "0"]


@pytest.mark.parametrize(("send", "said"), [("raise", "KeyError"), ("exit", "SystemExit")])
def test_a_drivers_exception_fails_its_command_only(stage, arm, send, said):
    robot = arm()
    stage.offer(command("a", step(1, send=send), 0))
    detail = stage.ack("a", "failed")["detail"]
    assert said in detail
    assert len(detail) <= 500
    stage.offer(command("b", 0))
    stage.ack("b", "done")
    assert robot.stdout.split() == [send, "0", "1"]
    assert (stage.polls[0]["skills"], stage.polls[0]["sensors"]) == ("light", "")


def test_nothing_starts_while_a_driver_is_stuck(stage, arm, tmp_path):
    robot = arm("--timeout", "1")
    stage.offer(command("a", step(1, send="stick")))
    assert "timed out" in stage.ack("a", "failed")["detail"]
    stage.offer(command("b", 0))
    assert "stuck" in stage.ack("b", "failed")["detail"]
    assert robot.stdout.split() == ["stick"]
    (tmp_path / "freed").touch()

    def works_again():
        stage.offer(command(name := f"c{len(stage.acks)}", 0))
        return wait_until(lambda: re.search(f"{name} (done|failed)", robot.stderr))[1] == "done"

    wait_until(works_again)


def test_the_ros_2_driver_in_the_docs_runs_on_a_stub(stage, start, tmp_path):
    page = (ROOT / "docs" / "robots.md").read_text("utf-8")
    (tmp_path / "ros_driver.py").write_text(re.search(r"```python\n(.*?)```", page, re.S)[1])
    (tmp_path / "rclpy.py").write_text(RCLPY)
    (tmp_path / "std_msgs").mkdir()
    (tmp_path / "std_msgs" / "msg.py").write_text("from types import SimpleNamespace as String")
    robot = start("--driver", "ros_driver.py:Ros2Driver", "--option", "topic=/arm")
    stage.offer(command("a", 0, LONG))
    wait_until(lambda: "/arm 2" in robot.stdout)
    robot.popen.terminate()
    assert robot.popen.wait(30) == 0
    published = [f"/arm {data}" for data in ("1", "2", "stop", "0")]
    assert robot.stdout.splitlines() == ["init", *published, "shutdown"]
