import re

import pytest

from robot_agent.arguments import build_parser
from tests.robot_agent.stage import LONG, command, started
from tests.support.processes import ROOT, STORYMOTION, Process, wait_until
from tests.support.service import agent


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--speed 0", "above 0"),
        ("--wait nan", "0 or more"),
        ("--id a/b", "1 to 64"),
        ("--token 密码", "token"),
        ("--readings 1.2", "name=value"),
        ("--journal .", "--journal"),
        ("--ca-file none.pem", "https"),
        ("--port tty", "--port is for --driver serial"),
        ("--driver simm", "must be sim, serial"),
        ("--driver serial", "needs --port"),
        ("--driver serial --port missing", "check the cable"),
        ("--driver serial --port missing --baud 7", "--baud"),
        ("--driver serial --port missing --line {sned}", "{send}"),
        ("--driver exec --exec ./missing", "not executable"),
        ("--driver missing.py:Arm", "cannot load"),
        ("--driver json:JSONDecoder", "subclass"),
    ],
)
def test_a_wrong_flag_gets_one_line_that_names_it(start, options, said):
    robot = start(*options.split())
    assert robot.popen.wait(30) == 2
    (line,) = robot.stderr.splitlines()
    assert said in line


def test_each_robot_has_a_default_journal_of_its_own(stage, cleanup, tmp_path):
    def run(name, robot_id, url):
        line = [*STORYMOTION, "robot", "--url", url, "--id", robot_id, "--driver", "sim"]
        return cleanup.enter_context(Process(line, tmp_path / name, {"XDG_STATE_HOME": tmp_path}))

    robots = [run(name, name, stage.url) for name in ("r1", "r2")]
    wait_until(lambda: all("connected" in robot.stderr for robot in robots))
    twin = run("twin", "r1", stage.url.removeprefix("http://") + "/")
    assert twin.popen.wait(30) == 2
    assert "another agent" in twin.stderr


def test_with_a_journal_that_forgets_a_step_is_repeated(stage, cleanup, tmp_path):
    robot = agent(tmp_path, stage.url, "r1")
    robot.command[1:3] = [
        "-c",
        "from robot_agent import cli, journal\n"
        "class Forgetful(journal.Journal):\n"
        "    def _write(self, change, *, sync): pass\n"
        "cli.main(open_journal=Forgetful)",
    ]
    cleanup.enter_context(robot)
    stage.offer(command("a", LONG))
    wait_until(lambda: started(robot))
    robot.kill()
    robot.start()
    wait_until(lambda: started(robot) == [("a", 1), ("a", 1)])


def test_every_flag_is_in_the_docs():
    page = (ROOT / "docs" / "robots.md").read_text("utf-8")
    flags = {flag for action in build_parser()._actions for flag in action.option_strings}
    assert flags - set(re.findall(r"--[a-z-]+", page)) == {"-h", "--help"}
