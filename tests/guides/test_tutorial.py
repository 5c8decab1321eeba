"""The tutorial's own profile and commands, on a real service and agent."""

import re
import shlex
import subprocess

import pytest

from tests.support.processes import ROOT, STORYMOTION, Process, wait_until


@pytest.mark.parametrize("name", ["tutorial.md", "tutorial.zh-CN.md"])
def test_the_tutorials_robot_performs_its_story(name, tmp_path, start_service):
    page = (ROOT / "docs" / name).read_text("utf-8")
    (tmp_path / "profiles").mkdir()
    (tmp_path / "profiles/owl.toml").write_text(
        re.search(r"```toml\n(.*?)```", page, re.S)[1], "utf-8"
    )
    service = start_service(PROFILES_DIR=tmp_path / "profiles")
    robot, send = (
        [*STORYMOTION, *shlex.split(line), "--url", service.url]
        for line in re.findall(r"^\./run ((?:robot --id|send --robot) owl .*)", page, re.M)
    )
    with Process(robot, tmp_path / "owl", {"XDG_STATE_HOME": tmp_path}):
        wait_until(lambda: service.get("/v1/robots/owl").json()["online"])
        sent = subprocess.run(send, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert sent.returncode == 0, sent.stdout + sent.stderr
    assert "[2, 1, 0]" in sent.stdout
    assert (tmp_path / "owl/owl.log").read_text().split() == ["HOP", "FLAP", "REST"]
