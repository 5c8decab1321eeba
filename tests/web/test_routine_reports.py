"""A routine's readings and devices, however its acks arrive."""

from datetime import datetime

import pytest

from services.model.reports import MAX_READINGS
from tests.support.reporting import HandAgent, readings, setting
from tests.support.service import Service
from tests.support.shed import HEAT, profiles_in


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_server):
    folder = profiles_in(tmp_path_factory.mktemp("service"))
    with Service(folder, redis_server.url, PROFILES_DIR=folder, REDIS_PREFIX="told") as running:
        yield running


@pytest.fixture
def robot(service, robot_id):
    robot = HandAgent(service, robot_id, "shed")
    robot.take(text=f"read the voltage, {HEAT}")
    return robot


def numbers(command):
    return [one["number"] for one in command["readings"]]


def heater(robot):
    known = robot.devices()["skills"]["heater"]
    return known["arguments"]["on"], known["state"]


def test_repeated_and_overtaken_readings_are_kept_once(robot, service, robot_id):
    robot.ack(progress=2, readings=readings(range(1, 151)))
    robot.ack(progress=1, readings=readings(range(1, 3)))
    service.request("DELETE", f"/v1/robots/{robot_id}/commands/{robot.command_id}")
    for _ in range(2):
        robot.ack("stopped", readings=readings(range(140, 206)))
    assert [one["value"] for one in robot.read()["readings"]] == [n / 3 for n in range(1, 206)]
    assert numbers(robot.read("?readings_after=198")) == list(range(199, 206))
    assert robot.read("?readings_after=205")["readings"] == []
    assert robot.devices()["sensors"]["voltage"]["value"] == 205 / 3


def test_a_late_reading_has_its_own_time_whatever_the_agents_date(robot):
    late = readings([1], at=1_000) + readings([2], at=1_004)
    robot.ack(progress=1, readings=late, sent_at=1_005)
    command = robot.read()
    first, second = (datetime.fromisoformat(one["at"]) for one in command["readings"])
    assert (second - first).total_seconds() == 0.004
    assert first >= datetime.fromisoformat(command["created_at"])


def test_past_the_bound_the_latest_are_kept(robot, redis_server):
    for first in range(1, 6_001, 1_500):
        robot.ack(readings=readings(range(first, first + 1_500)))
    robot.ack("done", readings=readings([6_050]))
    command = robot.read()
    assert command["readings_taken"] == 6_050
    assert numbers(command) == [*range(6_051 - MAX_READINGS, 6_001), 6_050]
    with redis_server.client() as redis:
        [key] = [one for one in redis.keys(f"*{robot.robot_id}*") if "commands" in one]
        assert sum(":readings" in field for field in redis.hkeys(key)) == 51


def test_forgetting_a_command_forgets_its_readings(start_service, redis_server, robot_id):
    robot = HandAgent(start_service(HISTORY_MAX_COMMANDS=1), robot_id, "demo-board")
    first = robot.take(text="read the voltage")["command_id"]
    robot.ack("done", readings=readings([1]))
    robot.take(text="read the voltage")
    robot.ack("done")
    with redis_server.client() as redis:
        [key] = [one for one in redis.keys(f"*{robot_id}*") if "commands" in one]
        assert [field for field in redis.hkeys(key) if first in field] == []


def test_an_old_ack_does_not_turn_a_devices_state_back(robot):
    on = {"progress": 2, "devices": setting("heater", "sent", 10, on=True), "sent_at": 10}
    robot.ack(**on)
    first = robot.devices()["skills"]["heater"]["at"]
    robot.ack(**on | {"progress": 3})
    assert robot.devices()["skills"]["heater"]["at"] == first
    end = {"result": "failed", "devices": setting("heater", "unsafe", 20, on=False)}
    robot.ack(**end)
    robot.ack(**on | {"progress": 4})
    assert heater(robot) == (False, "unsafe")
    robot.ack(devices=setting("heater", "restored", 30, on=False))
    robot.ack(**end)
    assert heater(robot) == (False, "restored")


def test_one_safe_channel_does_not_hide_an_unsafe_one(robot):
    robot.ack("failed", devices=setting("relay", "unsafe", 1, channel=1, on=False))
    robot.ack(devices=setting("relay", "restored", 2, channel=2, on=False))
    assert robot.devices()["skills"]["relay"]["state"] == "unsafe"


def test_another_profile_has_other_devices(robot, service, robot_id):
    robot.ack("done", devices=setting("heater", "sent", 1, on=True))
    service.configure(robot_id, profile="demo-board")
    assert robot.devices() == {"profile": "demo-board", "skills": {}, "sensors": {}}


def test_malformed_reports_do_not_cost_the_result(robot):
    robot.ack("done", readings=[{"value": "warm"}], devices=[1], place={"node": "x"})
    assert (robot.read()["state"], robot.read()["readings"]) == ("done", [])


def test_only_the_commands_own_agent_is_believed(robot, service, robot_id):
    ack = {"command_id": robot.command_id, "agent": "other", "step": 1, "result": "started"}
    service.post(f"/ack/{robot_id}", ack | {"readings": readings([1])})
    assert robot.read()["readings"] == []
