import re

import pytest

from tests.orders.routing import EXAMPLE_EN, EXAMPLE_ZH
from tests.support.service import agent


def board(folder, service, robot_id, voltages):
    options = ["--profile", "demo-board", "--speed", "50", "--readings", f"voltage={voltages}"]
    service.configure(robot_id, profile="demo-board")
    return agent(folder / "robot", service.url, robot_id, *options)


def switchings(robot):
    return re.findall(r'name=light .*"on":(\w+)', robot.stdout)


@pytest.mark.parametrize("text", [EXAMPLE_ZH, EXAMPLE_EN], ids=["Chinese", "English"])
def test_the_voltage_routine_runs_on_a_real_agent(text, service, robot_id, tmp_path):
    with board(tmp_path, service, robot_id, "1.2,1.0,0.5,3,0.4,9") as robot:
        service.wait_for(robot_id, service.submit(robot_id, text=text), "done")
        assert switchings(robot) == ["false", "true", "false", "false", "true", "false"]


def test_a_failed_reading_fails_the_routine(service, robot_id, tmp_path):
    with board(tmp_path, service, robot_id, "1.2,broken") as robot:
        service.wait_for(robot_id, service.submit(robot_id, text=EXAMPLE_ZH), "failed")
        assert switchings(robot) == ["false", "true"]
