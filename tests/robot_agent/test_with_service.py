"""The real service and a real agent, on the failures that users of such robots report."""

import pytest

from tests.robot_agent.stage import started
from tests.support.bittle_standin import Bittle
from tests.support.processes import wait_until
from tests.support.service import agent

DANCE, WAVE, SQUAT = 6, 1, 8


@pytest.fixture
def join(service, robot_id, cleanup, tmp_path):
    def joined(*options):
        robot = cleanup.enter_context(agent(tmp_path, service.url, robot_id, *options))
        wait_until(lambda: "connected" in robot.stderr)
        return robot

    return joined


def test_each_gesture_of_a_story_runs_once_in_its_own_segment(service, robot_id, join):
    robot = join("--speed", "200")
    command_id = service.submit(robot_id, text="小明走进教室，老师表扬了他，他激动地跑去告诉朋友")
    plan = service.wait_for(robot_id, command_id, "done")["plan"]
    planned = [
        [f"segment={number}", f"action={action}"]
        for number, segment in enumerate(plan["segments"], 1)
        for action in segment["actions"]
    ]
    assert [line.split()[2:4] for line in robot.stdout.splitlines()[:-1]] == planned


def test_what_queued_up_during_a_gap_does_not_run_late(service, robot_id, join):
    stale = [service.submit(robot_id, action_sequence=[WAVE], ttl_seconds=1) for _ in range(3)]
    service.wait_for(robot_id, stale[-1], "expired")
    robot = join("--speed", "200")
    fresh = service.submit(robot_id, action_sequence=[SQUAT])
    service.wait_for(robot_id, fresh, "done")
    assert {name for name, _ in started(robot)} == {fresh}


def test_a_second_dance_never_starts_during_the_first(service, robot_id, join, tmp_path):
    (tmp_path / "deaf.py").write_text(
        "import time, robot_agent\n"
        "class Deaf(robot_agent.Driver):\n"
        "    def perform(self, step, halt):\n"
        "        print('begin', step.name, flush=True)\n"
        "        time.sleep(step.seconds / 40)\n"
        "        print('end', step.name, flush=True)\n"
    )
    robot = join("--driver", "deaf:Deaf")
    service.submit(robot_id, action_sequence=[DANCE])
    wait_until(lambda: robot.stdout)
    second = service.submit(robot_id, action_sequence=[DANCE], queue="replace")
    service.wait_for(robot_id, second, "done")
    assert robot.stdout.split("\n")[:-1] == 2 * [
        f"{edge} {name}" for name in ("dance", "stand") for edge in ("begin", "end")
    ]


def test_a_stop_ends_the_whole_queue_and_leaves_no_lock_held(service, robot_id, join):
    robot = join()
    first, second = (service.submit(robot_id, action_sequence=[DANCE, WAVE]) for _ in range(2))
    wait_until(lambda: started(robot))
    service.post(f"/v1/robots/{robot_id}/stop", {})
    wait_until(lambda: "at rest" in robot.stderr)
    service.post(f"/v1/robots/{robot_id}/resume", {})
    later = service.submit(robot_id, action_sequence=[0])
    service.wait_for(robot_id, later, "done")
    assert started(robot) == [(first, 1), (later, 1)]
    assert service.read(robot_id, second)["state"] == "cancelled"


def test_a_stop_needs_no_model(start_service, robot_id, tmp_path):
    web = start_service(EMOTION_PROVIDER="llama")
    with agent(tmp_path, web.url, robot_id) as robot:
        command_id = web.submit(robot_id, action_sequence=[DANCE])
        wait_until(lambda: started(robot))
        web.submit(robot_id, text="停")
        wait_until(lambda: f"{command_id} stopped" in robot.stderr)


def test_a_robot_that_does_not_move_is_not_reported_as_a_success(service, robot_id, join):
    join("--driver", "exec", "--exec", "sh -c 'echo servo 3 is jammed >&2; exit 1'")
    command_id = service.submit(robot_id, action_sequence=[WAVE])
    assert "servo 3 is jammed" in service.wait_for(robot_id, command_id, "failed")["detail"]


def test_an_action_that_the_board_lacks_is_not_skipped(service, robot_id, join, cleanup):
    dog = cleanup.enter_context(Bittle(answers={"ksit": ["?sit?", "k"]}))
    join("--driver", "serial", "--port", dog.path, "--profile", "bittle")
    command_id = service.submit(robot_id, text="sit")
    assert "?sit?" in service.wait_for(robot_id, command_id, "failed")["detail"]


def test_a_crash_fails_its_command_and_the_queue_goes_on(service, robot_id, join):
    robot = join()
    first = service.submit(robot_id, action_sequence=[DANCE])
    second = service.submit(robot_id, action_sequence=[0])
    wait_until(lambda: started(robot))
    robot.kill()
    robot.start()
    service.wait_for(robot_id, first, "failed")
    service.wait_for(robot_id, second, "done")
    assert started(robot) == [(first, 1), (second, 1)]


def test_a_routine_in_plain_words_runs_on_scripted_readings(service, robot_id, join):
    robot = join("--profile", "demo-board", "--speed", "50", "--readings", "voltage=1.2,0.8,0.3")
    text = "先关灯，每隔3秒，读取电压，若大于1V，再开灯，否则，关灯，若小于0.5V，退出任务"
    service.wait_for(robot_id, service.submit(robot_id, text=text), "done")
    assert ["true" in line for line in robot.stdout.splitlines()] == [False, True, False, False]


def test_an_agent_that_is_leaving_takes_no_further_command(service, robot_id, join):
    robot = join()
    first, second = (service.submit(robot_id, action_sequence=[DANCE]) for _ in range(2))
    wait_until(lambda: started(robot))
    robot.popen.terminate()
    assert robot.popen.wait(30) == 0
    service.wait_for(robot_id, first, "cancelled")
    assert service.read(robot_id, second)["state"] == "queued"
