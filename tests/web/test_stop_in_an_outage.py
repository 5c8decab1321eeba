"""A real agent on a real service, while Redis cannot store a stop."""

import time
from contextlib import ExitStack

import pytest

from tests.release.saved import released_agent
from tests.robot_agent.stage import started
from tests.support.processes import wait_until
from tests.support.redis_faults import FAULTS, broken
from tests.support.service import RedisServer, Service, agent

WAVES = [1] * 100
FAST = ("--speed", "50")


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    """Redis, and two replicas. Robots poll the first, which has two workers."""
    folder = tmp_path_factory.mktemp("outage")
    with ExitStack() as stack:
        redis = stack.enter_context(RedisServer(folder / "redis"))
        near = stack.enter_context(Service(folder / "near", redis.url, WEB_CONCURRENCY=2))
        yield redis, near, stack.enter_context(Service(folder / "far", redis.url))


def set_moving(web, robot, robot_id, **body):
    wait_until(lambda: "connected" in robot.stderr)
    command_id = web.submit(robot_id, **body)
    wait_until(lambda: started(robot))
    return command_id


def steps_once_paused(robot):
    wait_until(lambda: "paused" in robot.stderr, "the robot to pause", 20)
    time.sleep(0.3)  # for a step that had just been let through
    return len(started(robot))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_stop_to_another_replica_holds_and_is_stored_before_the_robot_goes_on(
    rig, robot_id, tmp_path, fault
):
    redis, near, far = rig
    with redis.client() as client:
        is_redis_6 = client.info()["redis_version"].startswith("6.")
    with agent(tmp_path, near.url, robot_id, *FAST) as robot:
        command_id = set_moving(near, robot, robot_id, action_sequence=WAVES)
        queued = near.submit(robot_id, action_sequence=[8])
        with broken(redis, fault):
            reply = far.post(f"/v1/robots/{robot_id}/stop")
            if is_redis_6 and fault == "too few replicas":  # It lets scripts write all the same.
                assert reply.ok and near.get(f"/v1/robots/{robot_id}").json()["stopped"]
                return
            assert (reply.status_code, reply.json().get("stop_pending")) == (503, True)
            steps = steps_once_paused(robot)
            health = near.get("/health")
            assert health.status_code == 503
            assert FAULTS[fault] in health.json()["error"]
        wait_until(
            lambda: (
                (near.get(f"/v1/robots/{robot_id}").json().get("halt") or {}).get("state")
                == "confirmed"
            )
        )
        assert len(started(robot)) == steps
    assert near.get(f"/v1/robots/{robot_id}").json()["stopped"]
    assert {near.read(robot_id, one)["state"] for one in (command_id, queued)} == {"cancelled"}


@pytest.mark.parametrize(
    ("profile", "body", "steps"),
    [
        ("duos", {"action_sequence": [1] * 15}, 16),
        ("demo-board", {"text": "repeat 15 times: turn on the light, wait 10 seconds"}, 15),
    ],
    ids=["sequence", "routine"],
)
def test_without_a_stop_the_robot_pauses_and_then_finishes(
    rig, robot_id, tmp_path, profile, body, steps
):
    redis, near, _ = rig
    with agent(tmp_path, near.url, robot_id, *FAST, "--profile", profile) as robot:
        command_id = set_moving(near, robot, robot_id, **body)
        with broken(redis, "full"):
            paused_at = steps_once_paused(robot)
            time.sleep(0.7)
            assert len(started(robot)) == paused_at < steps
        near.wait_for(robot_id, command_id, "done")
    assert len(started(robot)) == steps


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/robots/{}/stop", {}),
        ("/v1/robots/{}/commands", {"text": "快停下"}),
        ("/v1/robots/{}/commands", {"text": "Stop! Go back!"}),
        ("/emotion", {"content": "stop"}),
    ],
)
def test_the_released_agent_is_halted_by_a_stop_that_is_not_stored(
    rig, robot_id, tmp_path, path, body
):
    redis, near, _ = rig
    with released_agent(tmp_path, near.url, robot_id, "--speed", "0.01") as robot:
        command_id = set_moving(near, robot, robot_id, action_sequence=WAVES)
        with broken(redis, "full"):
            reply = near.post(path.format(robot_id), body | {"client_id": robot_id})
            wait_until(lambda: "at rest" in robot.stderr, "the robot to rest", 20)
        assert reply.status_code == 503
        assert set(reply.json()) - {"error", "code"} == (
            set() if path == "/emotion" else {"stop_pending", "message_code", "params"}
        )
        near.wait_for(robot_id, command_id, "cancelled")
        wait_until(
            lambda: near.get(f"/v1/robots/{robot_id}").json()["halt"]["state"] == "confirmed"
        )
    assert near.get("/health").ok  # The robot's report may have overtaken the kept stop.
    assert near.get(f"/v1/robots/{robot_id}").json()["stopped"] == path.endswith("/stop")
    assert len(started(robot)) == 1


def test_a_token_that_is_issued_halts_an_agent_that_lacks_it(rig, robot_id, tmp_path):
    _, near, _ = rig
    with agent(tmp_path, near.url, robot_id, "--speed", "0.01") as robot:
        set_moving(near, robot, robot_id, action_sequence=WAVES)
        near.post(f"/v1/robots/{robot_id}/token")
        wait_until(lambda: "at rest" in robot.stderr, "the robot to rest", 20)
        wait_until(lambda: "stopped: its poll was refused" in robot.stderr)
    assert "ROBOT_TOKEN" in robot.stderr
