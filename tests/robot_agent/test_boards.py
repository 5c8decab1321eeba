"""What is copied to a board: the zipapp, under a real Python 3.9, and the start-up files."""

import os
import shutil
import subprocess
import sys

import psutil
import pytest

from robot_agent.bundle import build_zipapp
from tests.robot_agent.stage import LONG, VOLTAGE_WATCH, command, routine, started, step
from tests.support.bittle_standin import Bittle
from tests.support.processes import ROOT, Process, wait_until

BOARDS = ROOT / "deploy" / "boards"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program} on PATH")


@pytest.fixture(scope="module")
def python39():
    for candidate in (os.environ.get("TEST_PYTHON39"), "python3.9"):
        if candidate and (path := shutil.which(candidate)):
            version = subprocess.run([path, "-V"], capture_output=True, text=True).stdout
            if version.startswith("Python 3.9."):
                return path
    pytest.skip("needs python3.9 on PATH, or TEST_PYTHON39")


@pytest.fixture
def board(python39, stage, cleanup, tmp_path):
    (tmp_path / "agent.pyz").write_bytes(build_zipapp())
    # Isolated, and without site-packages: the file and the standard library are all that there is.
    line = [python39, "-I", "-S", "agent.pyz", "--url", stage.url, "--journal", "journal"]
    return lambda *options: cleanup.enter_context(Process([*line, *options], tmp_path))


def test_the_zipapp_is_the_same_bytes_in_another_process():
    code = "import sys, robot_agent.bundle as b; sys.stdout.buffer.write(b.build_zipapp())"
    built = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, check=True)
    assert built.stdout == build_zipapp()


def test_the_agent_times_nothing_by_the_wall_clock():
    for source in (ROOT / "robot_agent").rglob("*.py"):
        text = source.read_text("utf-8")
        if source.name == "link.py":  # The difference tells that the machine has slept.
            text = text.replace("time.time() - time.monotonic()", "")
        assert "time.time(" not in text and "datetime" not in text, source


def test_python_39_runs_a_routine(stage, board):
    robot = board("--driver", "sim", "--speed", "100", "--readings", "voltage=1.2,0.3")
    stage.offer(routine("a", *VOLTAGE_WATCH))
    stage.ack("a", "done")
    assert len(started(robot)) == 3


def test_python_39_drives_a_bittle_and_exits_at_rest(stage, board, cleanup):
    dog = cleanup.enter_context(Bittle(seconds={"khi": LONG}))
    robot = board("--driver", "serial", "--port", dog.path, "--profile", "bittle")
    stage.offer(command("a", step(1, 0, "ksit"), step(2, LONG, "khi"), rest="kbalance"))
    wait_until(lambda: "khi" in dog.lines)
    robot.popen.terminate()
    assert robot.popen.wait(30) == 0
    assert dog.finished == ["ksit", "kbalance"]


@pytest.mark.parametrize("driver", [["exec", "--exec", "touch {name}"], ["own:Own"]])
def test_python_39_runs_a_program_and_a_users_class(stage, board, tmp_path, driver):
    (tmp_path / "own.py").write_text(
        "import robot_agent\nclass Own(robot_agent.Driver):\n"
        "    def perform(self, step, halt): open(step.name, 'w').close()\n"
    )
    board("--driver", *driver)
    stage.offer(command("a", 0))
    stage.ack("a", "done")
    assert (tmp_path / "move1").exists()


@needs("shellcheck")
def test_the_duo_s_script_is_plain_sh():
    assert subprocess.run(["shellcheck", "--shell=sh", BOARDS / "auto.sh"]).returncode == 0


@needs("busybox")
@pytest.mark.parametrize("place", ["/mnt/system", "/mnt/data", None])
def test_the_duo_s_script_returns_at_once_and_restarts_a_killed_agent(
    stage, cleanup, tmp_path, place
):
    """At boot it is sourced, from one of two places. By hand it is run, from anywhere."""
    script = (BOARDS / "auto.sh").read_text()
    (tmp_path / "auto.sh").write_text(script.replace(place, str(tmp_path)) if place else script)
    (init := tmp_path / "init.d").mkdir()
    (init / "S99user").write_text(f'log=mine\n. {tmp_path}/auto.sh\n[ "$log" = mine ]\n')
    (tmp_path / "agent.pyz").write_bytes(build_zipapp())
    settings = (BOARDS / "robot.env").read_text().replace("http://192.168.1.20:8765", stage.url)
    assert stage.url in settings
    (tmp_path / "robot.env").write_text(settings, "utf-8-sig", newline="\r\n")
    line = ["busybox", "sh", init / "S99user" if place else tmp_path / "auto.sh"]
    boot = cleanup.enter_context(Process(line, init, {"TMPDIR": str(tmp_path)}))
    assert boot.popen.wait(30) == 0
    stage.offer(command("a", LONG))
    stage.ack("a", "started")
    for process in psutil.process_iter(["cmdline"]):
        if str(tmp_path / "agent.pyz") in (process.info["cmdline"] or []):
            assert os.getpgid(process.pid) == boot.popen.pid
            process.kill()
    stage.ack("a", "failed")


@needs("systemd-analyze")
def test_the_rdk_unit_is_valid(tmp_path):
    unit = tmp_path / "storymotion-robot.service"
    unit.write_text((BOARDS / unit.name).read_text().replace("/usr/bin/python3", sys.executable))
    checked = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert checked.returncode == 0
    assert unit.name not in checked.stderr
