"""Trying a command again, through the real service."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.processes import STORYMOTION, wait_until
from tests.support.reporting import HandAgent, retry
from tests.support.service import Service, agent
from tests.support.shed import HEAT, profiles_in

STORY = (
    "Mia waved to her friend. Then she walked forward to the gate, and bowed. "
    "Suddenly a dog barked, and she was afraid. At last she cheered, and danced for joy."
)


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_server):
    folder = profiles_in(tmp_path_factory.mktemp("service"))
    with Service(folder, redis_server.url, PROFILES_DIR=folder, REDIS_PREFIX="retry") as running:
        yield running


@pytest.fixture
def robot(service, robot_id):
    return HandAgent(service, robot_id, kinds="move,say,wait")


def fail_at(robot, step):
    for done in range(1, step):
        robot.ack("done", done)
    robot.ack("failed", step, detail="a servo stalled")


def retried(robot):
    reply = retry(robot.service, robot.robot_id, robot.command_id)
    assert reply.status_code == 202, reply.text
    return robot.service.read(robot.robot_id, reply.json()["command_id"])


def refusal(robot):
    reply = retry(robot.service, robot.robot_id, robot.command_id).json()
    return f"{reply['code']}: {reply['error']}"


def said(command):
    return [one["text"] for one in command["plan"]["performance"]["steps"] if one["kind"] == "say"]


@pytest.mark.parametrize("body", [{"action_sequence": [3, 4, 3, 5]}, {"text": STORY}])
@pytest.mark.parametrize("step", [1, 3, -1])
def test_it_goes_on_from_the_step_that_failed(robot, body, step):
    first = robot.take(**body)
    step = step if step > 0 else len(first["action_sequence"])
    fail_at(robot, step)
    again = retried(robot)
    assert again["action_sequence"] == first["action_sequence"][step - 1 :]
    assert (again["retry_of"], again["title"]) == (first["command_id"], first["title"])
    assert (again["state"], robot.read()["state"]) == ("queued", "failed")


@pytest.mark.parametrize("line", [0, 2, -1])
def test_a_narrated_story_goes_on_from_the_line_that_was_cut(robot, line):
    first = robot.take(text=STORY, narrate=True)
    steps = first["plan"]["performance"]["steps"]
    cut = [index for index, one in enumerate(steps) if one["kind"] == "say"][line]
    moves = 0
    for index, one in enumerate(steps[: cut + 1]):
        if one["kind"] == "move":
            robot.ack("done", moves := moves + 1)
        else:
            robot.ack(step=None, index=index)
    robot.ack("failed", moves + 1)
    again = retried(robot)
    assert said(again) == said(first)[line:]
    assert again["action_sequence"] == first["action_sequence"][moves:]
    assert again["plan"]["performance"]["steps"][0]["at"] == 0


def test_many_requests_at_once_make_one_command(robot, service, robot_id):
    robot.take(action_sequence=[3, 4])
    fail_at(robot, 2)
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(lambda _: retry(service, robot_id, robot.command_id).json(), range(6))
    assert len({reply["command_id"] for reply in replies}) == 1
    assert len(service.get(f"/v1/robots/{robot_id}/commands").json()["commands"]) == 2
    assert retry(service, robot_id, robot.command_id).json()["new"] is False


def test_it_is_held_to_todays_limits_and_to_a_stop(robot, service, robot_id):
    robot.take(action_sequence=[3, 4])
    fail_at(robot, 2)
    service.configure(robot_id, disabled_actions=[4])
    assert refusal(robot).startswith("disabled_action")
    service.configure(robot_id, disabled_actions=[3], max_seconds=0.1)
    assert refusal(robot).startswith("limit_exceeded")
    service.configure(robot_id, max_seconds=None, profile="bittle")
    assert refusal(robot).startswith("invalid_plan")
    service.configure(robot_id, profile="duos")
    service.post(f"/v1/robots/{robot_id}/stop")
    assert refusal(robot).startswith("robot_stopped")
    service.post(f"/v1/robots/{robot_id}/resume", {})
    assert retried(robot)["action_sequence"] == [4, 0]


def test_it_waits_for_the_robots_last_word(robot, service, robot_id):
    robot.take(action_sequence=[3, 4])
    robot.ack()
    assert "still running" in refusal(robot)
    service.request("DELETE", f"/v1/robots/{robot_id}/commands/{robot.command_id}")
    assert "not yet said where it stopped" in refusal(robot)
    robot.ack("done")
    robot.ack("stopped", 2)
    assert retried(robot)["action_sequence"] == [4, 0]


def test_a_part_of_a_show_is_refused(service, robot_id):
    service.get(f"/poll/{robot_id}", params={"v": 2, "agent": "a"})
    show = service.post("/v1/shows", {"cast": {"Mia": robot_id}, "text": STORY}).json()
    [member] = service.request("DELETE", f"/v1/shows/{show['show_id']}").json()["members"]
    reply = retry(service, robot_id, member["command_id"])
    assert (reply.status_code, "part of a show" in reply.json()["error"]) == (409, True)


def test_a_released_agents_loop_starts_again_and_keeps_its_time_limit(service, robot_id):
    robot = HandAgent(service, robot_id, "shed")
    robot.take(text="turn on the lamp, then every 3 seconds read the temperature", max_seconds=60)
    robot.ack(progress=5, node="body.1.body.0")
    robot.ack("failed")
    tree = retried(robot)["plan"]["routine"]
    assert ([node["op"] for node in tree["body"]], tree["max_seconds"]) == (["every"], 60)


def test_a_heater_that_was_made_safe_is_set_again(service, robot_id, tmp_path):
    path = f"/v1/robots/{robot_id}"
    with agent(tmp_path, service.url, robot_id, "--profile", "shed", "--speed", "1"):
        service.configure(robot_id, profile="shed")
        first = service.submit(robot_id, text=f"turn on the lamp, {HEAT}")
        service.wait_for(robot_id, first, where=lambda one: "wait" in str(one["progress"]))
        service.request("DELETE", f"{path}/commands/{first}")
        wait_until(lambda: "'stopped'" in str(service.read(robot_id, first)["timeline"]))
        assert service.get(f"{path}/devices").json()["skills"]["heater"]["state"] == "restored"
        receipt = retry(service, robot_id, first).json()
        assert receipt["set_again"] == ["heater"]
        again = service.wait_for(
            robot_id, receipt["command_id"], where=lambda one: "wait" in str(one["progress"])
        )
        outline = [line["text"] for line in again["plan"]["outline"]]
        assert outline == ["turn heater on", "wait 300 s", "turn heater off"]
        assert service.get(f"{path}/devices").json()["skills"]["heater"]["arguments"] == {
            "on": True
        }


def test_the_command_line_finishes_a_loop_and_prints_every_reading(service, robot_id, tmp_path):
    def storymotion(*words):
        line = [*STORYMOTION, *words, "--robot", robot_id, "--url", service.url]
        return subprocess.run(line, capture_output=True, text=True, timeout=120)

    values = ",".join([*map(str, range(1, 41)), "error", *map(str, range(41, 60))])
    service.configure(robot_id, profile="shed")
    with agent(tmp_path, service.url, robot_id, "--readings", f"voltage={values}"):
        failed = storymotion("send", "read the voltage 50 times")
        again = storymotion("retry", "--json")
    assert (failed.returncode, again.returncode) == (3, 0), failed.stderr + again.stderr
    rows = failed.stdout.partition("Readings")[2].splitlines()[1:-1]
    assert [row.split()[-2] for row in rows] == [str(n) for n in range(1, 41)]
    assert [one["value"] for one in json.loads(again.stdout)["readings"]] == list(range(41, 51))
