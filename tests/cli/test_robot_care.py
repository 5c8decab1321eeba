"""configure, token, cancel and calibrate, against a real service."""

import json

import pytest
from click.testing import CliRunner

from services.cli import storymotion
from services.profiles import load_catalog
from tests.runtime.serving import run
from tests.support.bittle_standin import Bittle
from tests.support.processes import wait_until
from tests.support.service import agent


@pytest.fixture
def cli(service):
    return lambda *line: CliRunner().invoke(storymotion, [*line, "--url", service.url])


def test_a_hint_names_the_command_that_the_user_started(service, robot_id):
    done = run("stop", robot_id, "--url", service.url, STORYMOTION_COMMAND="./run")
    assert f"To lift the stop: ./run stop {robot_id} --resume" in done.stdout


def test_settings_are_set_kept_and_cleared(cli, robot_id):
    def settings(*options):
        robot = json.loads(cli("configure", robot_id, "--json", *options).stdout)
        return [robot[name] for name in ("profile", "disabled_actions", "stage", "max_seconds")]

    first = settings("--profile", "bittle", "--disable", "hug，坐下,17", "--stage", "2")
    assert first == ["bittle", [1, 8, 17], 2, None]
    assert settings("--max-seconds", "30") == ["bittle", [1, 8, 17], 2, 30]
    for wrong in ("--disable=fly", "--stage=far", "--max-seconds=nan", "--profile=cat"):
        assert "Error: " in cli("configure", robot_id, wrong).stderr
    assert "disabled_actions: 1, 8, 17" in cli("configure", robot_id).stdout
    cleared = settings("--profile=none", "--disable=none", "--stage=profile", "--max-seconds=none")
    assert cleared == ["duos", [], "profile", None]
    named = cli(
        "configure", robot_id, "--wake-name=Maya", "--misheard-as=Myer，玛雅", "--volume=40"
    )
    assert "wake_name: Maya\nmisheard_as: Myer, 玛雅\nvolume: 40" in named.stdout
    for wrong in ("--wake-name=", "--volume=101", "--speech-speed=0"):
        assert "Error: " in cli("configure", robot_id, wrong).stderr
    assert "wake_name: none" in cli("configure", robot_id, "--wake-name=none").stdout
    assert "moonwalk" in cli("profiles", "show", "bittle").stdout


def test_a_token_is_replaced_only_when_asked(cli, service, robot_id):
    def polls(token):
        return service.get(f"/poll/{robot_id}", headers={"Authorization": f"Bearer {token}"}).ok

    first = cli("token", robot_id).stdout.strip()
    assert "--replace" in cli("token", robot_id).stderr
    assert polls(first)
    second = cli("token", robot_id, "--replace").stdout.strip()
    assert (polls(first), polls(second)) == (False, True)
    cli("token", robot_id, "--revoke")
    assert service.get(f"/poll/{robot_id}").ok


def test_cancel_ends_one_command_and_the_queue_goes_on(cli, service, robot_id, tmp_path):
    assert "no command" in cli("cancel", "--robot", robot_id).stderr
    first, second, third = (service.submit(robot_id, action_sequence=[6, 6]) for _ in range(3))
    assert second in cli("cancel", second, "--robot", robot_id).stdout
    with agent(tmp_path, service.url, robot_id, "--driver", "sim"):
        service.wait_for(robot_id, first, "running")
        assert first in cli("cancel", "--robot", robot_id).stdout
        service.wait_for(robot_id, third, "running")


def test_calibrate_writes_the_robots_times_and_keeps_them_after_a_failure(
    cli, service, robot_id, tmp_path
):
    (folder := tmp_path / "profiles").mkdir()
    line = ["calibrate", robot_id, "--output", str(folder / "dog.toml"), "--repeat", "1"]
    line += ["--actions", "lie_down,hello,hug,forward"]
    assert "offline" in cli(*line).stderr
    with Bittle(seconds={"krest": 5}, answers={"khg": ["?hg?"]}) as dog:
        options = ["--driver", "serial", "--port", dog.path, "--profile", "bittle"]
        with agent(tmp_path, service.url, robot_id, *options):
            wait_until(lambda: service.get(f"/v1/robots/{robot_id}").json()["online"])
            assert "Aborted" in cli(*line).stderr
            assert dog.lines == []
            done = run(*line, "--yes", "--url", service.url)
            assert (done.returncode, "?hg?" in done.stderr) == (1, True), done
            assert "--output" in cli(*line, "--yes").stderr
    timed = load_catalog(folder).get("bittle").by_id
    assert timed[2].seconds > timed[5].seconds  # The profile has them the other way round.
    assert [timed[one].estimated for one in (2, 5, 8)] == [False, False, True]
