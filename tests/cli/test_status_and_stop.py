import json

from tests.runtime.serving import error_line, run
from tests.support.processes import wait_until
from tests.support.service import agent


def test_a_stop_latches_until_it_is_lifted(service, robot_id):
    env = {"STORYMOTION_URL": service.url}
    command_id = service.submit(robot_id, text="wave")
    stopped = run("stop", robot_id, **env)
    assert f"Stopped {robot_id}: 1 command cancelled." in stopped.stdout
    assert "Is that the right id?" in stopped.stderr
    status = run("status", robot_id, **env).stdout
    assert all(word in status for word in ("stopped", command_id, "cancelled"))
    refusal = error_line(run("send", "--robot", robot_id, "wave", **env))
    assert f"storymotion stop {robot_id} --resume" in refusal
    assert run("stop", robot_id, "--resume", **env).stdout == f"Resumed {robot_id}.\n"
    service.submit(robot_id, text="wave")


def test_all_reaches_every_page_of_robots(start_service):
    service = start_service()
    for number in range(205):
        service.get(f"/poll/r{number}")

    def stopped():
        robots = json.loads(run("status", "--json", "--url", service.url).stdout)["robots"]
        return [robot["stopped"] for robot in robots]

    assert run("stop", "--all", "--url", service.url).returncode == 0
    assert stopped() == [True] * 205
    assert run("stop", "--all", "--resume", "--url", service.url).returncode == 0
    assert stopped() == [False] * 205


def test_the_key_comes_from_the_flag_or_env_and_other_faults_do_not_block_a_stop(
    start_service, tmp_path
):
    service = start_service(API_AUTH_KEY="right", DEFAULT_CLIENT_ID="ours")
    assert "key is missing" in error_line(run("status", "--url", service.url))
    assert "No robot" in run("status", "--url", service.url, "--key", "right").stdout
    (tmp_path / ".env").write_text(f"API_AUTH_KEY=right\nWEBHOOK_PORT={service.port}\nPLANNING=?")
    assert "key is wrong" in error_line(run("stop", "--key", "wrong"))
    assert "Stopped ours" in run("stop").stdout
    assert "ours" in run("status").stdout
    (tmp_path / ".env").write_text("not a setting")
    assert "Stopped ours" in run("stop", "--url", service.url, "--key", "right").stdout


def test_an_unknown_robot_is_an_error(service, robot_id):
    assert "No robot" in error_line(run("status", robot_id, "--url", service.url))


def test_stop_says_whether_the_robot_has_confirmed(service, robot_id, tmp_path):
    with agent(tmp_path, service.url, robot_id, "--speed", "0.01") as robot:
        service.submit(robot_id, action_sequence=[1])
        wait_until(lambda: robot.stdout)
        said = run("send", "--robot", robot_id, "--url", service.url, "stop").stdout
    assert "Stop sent" in said
    assert "The robot has confirmed" in said
    service.submit(robot_id, action_sequence=[1, 8])
    service.get(f"/poll/{robot_id}")
    classic = run("stop", robot_id, "--url", service.url)
    assert f"Stop sent to {robot_id}" in classic.stdout
    assert "classic robot cannot be interrupted" in classic.stderr
