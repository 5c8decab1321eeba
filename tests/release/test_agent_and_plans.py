"""The agent that boards have downloaded, and the plans that people have saved."""

import pytest

from tests.release.saved import SAMPLES, SIM, load, narrowed, performed, released_agent
from tests.support.processes import wait_until
from tests.support.service import Service, agent

PLANS = sorted(path.name for path in (SAMPLES / "plans").glob("*.json"))


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_server):
    settings = {"PROFILES_DIR": SAMPLES / "profiles", "REDIS_PREFIX": "release"}
    with Service(tmp_path_factory.mktemp("service"), redis_server.url, **settings) as running:
        yield running


@pytest.mark.parametrize("start_agent", [released_agent, agent], ids=["released", "today"])
@pytest.mark.parametrize("name", PLANS)
def test_a_saved_plan_is_performed_as_it_was(service, robot_id, tmp_path, name, start_agent):
    saved = load(f"plans/{name}")
    service.configure(robot_id, profile=saved["plan"]["profile"])
    with start_agent(tmp_path, service.url, robot_id, *SIM) as robot:
        command_id = service.submit(robot_id, plan=saved["plan"])
        done = service.wait_for(robot_id, command_id, "done")
    assert robot.stdout.replace(f"{command_id} ", "").splitlines() == saved["performed"]
    fields = ("format_version", "kind", "profile", "action_sequence", "seconds", "routine")
    kept = {field: saved["plan"][field] for field in fields}
    assert narrowed(done["plan"], kept) == kept


def test_the_released_agent_performs_a_new_story(service, robot_id, tmp_path):
    with released_agent(tmp_path, service.url, robot_id, *SIM) as robot:
        command_id = service.submit(robot_id, text="Tom waved to the driver. Then he ran home.")
        plan = service.wait_for(robot_id, command_id, "done")["plan"]
    assert performed(robot) == plan["action_sequence"]
    assert 1 in performed(robot)


@pytest.mark.parametrize(("volts", "on"), [(1.2, "true"), (0.8, "false")])
def test_the_released_agent_runs_a_new_routine(service, robot_id, tmp_path, volts, on):
    options = ("--profile", "demo-board", "--readings", f"voltage={volts}")
    text = "read the voltage, if above 1 V, turn on the light, otherwise turn off the light"
    with released_agent(tmp_path, service.url, robot_id, *options) as robot:
        wait_until(lambda: service.get(f"/v1/robots/{robot_id}").json()["online"])
        service.wait_for(robot_id, service.submit(robot_id, text=text), "done")
    [line] = robot.stdout.splitlines()
    assert line.endswith(f'arguments={{"on":{on}}}')


def test_the_released_agent_obeys_a_stop_in_mid_step(service, robot_id, tmp_path):
    # So slow that only a halt can end the first step before the test gives up.
    with released_agent(tmp_path, service.url, robot_id, "--speed", "0.01") as robot:
        command_id = service.submit(robot_id, action_sequence=[9, 1, 0])
        wait_until(lambda: performed(robot))
        assert service.post(f"/v1/robots/{robot_id}/stop").json()["cancelled"] == 1
        wait_until(lambda: "at rest" in robot.stderr, "the robot to rest")
    assert (performed(robot), service.read(robot_id, command_id)["state"]) == ([9], "cancelled")


def test_the_saved_profile_plans_a_new_story(service):
    body = {"text": "Pip tobogganed down the hill.", "profile": "penguin"}
    assert 3 in service.post("/v1/plans", body).json()["action_sequence"]
