"""A profile's `[serial]` table on its way to a real agent, with a board on a pseudo-terminal."""

import os
import sys
import termios

import pytest

from robot_agent.dialect_source import FALLBACK_TABLES
from robot_agent.drivers.dialect import Dialect
from services.profiles import load_catalog
from services.profiles.dialect import Dialect as ProfileDialect
from tests.robot_agent.stage import LONG, command, step
from tests.support.bittle_standin import Bittle
from tests.support.processes import STORYMOTION, Process, wait_until
from tests.support.service import agent

MINE = """format_version = 1
name = "mine"
extends = "demo-board"

[serial]
baud = 9600
line = "DO {send}"
done_line = "OK"
error_pattern = "^ERR"
"""
WAVE, NOD = 1, 2


def table(**keys):
    return {"serial": ProfileDialect(**keys).model_dump()}, 200


def baud(board):
    return termios.tcgetattr(board.terminal)[4]


@pytest.fixture
def board(cleanup):
    lines = [f"{verb} {what}" for verb in ("DO", "GO") for what in ("WAVE", "REST", "0", "1")]
    answers = {line: ["OK"] for line in lines} | {"DO NOD": ["ERR servo"]}
    return cleanup.enter_context(Bittle(answers=answers))


@pytest.fixture
def connect(start, board):
    serial = ["--driver", "serial", "--port", board.path]
    return lambda profile, *options: start(*serial, "--profile", profile, *options)


@pytest.fixture
def profiles(tmp_path):
    (folder := tmp_path / "profiles").mkdir()
    (folder / "mine.toml").write_text(MINE)
    return folder


@pytest.mark.parametrize("program", ["agent.pyz", "storymotion robot"])
def test_a_makers_table_needs_no_flag_and_no_key_and_its_edits_reach_a_running_agent(
    program, start_service, profiles, board, cleanup, tmp_path
):
    web = start_service(PROFILES_DIR=profiles, API_AUTH_KEY="a-key-that-no-robot-has")
    token = web.post("/v1/robots/r1/token").json()["token"]
    (tmp_path / "agent.pyz").write_bytes(web.get("/agent.pyz").content)
    downloaded = [os.environ.get("TEST_PYTHON39", sys.executable), "-I", "-S", "agent.pyz"]
    line = downloaded if program == "agent.pyz" else [*STORYMOTION, "robot"]
    line += ["--url", web.url, "--id", "r1", "--journal", "journal"]
    line += ["--driver", "serial", "--port", board.path, "--profile", "mine"]
    robot = cleanup.enter_context(Process(line, tmp_path, {"ROBOT_TOKEN": token}))
    wait_until(lambda: "connected" in robot.stderr)
    web.wait_for("r1", web.submit("r1", action_sequence=[WAVE]), "done")
    assert (board.writes, baud(board)) == ([b"DO WAVE\n", b"DO REST\n"], termios.B9600)
    failed = web.wait_for("r1", web.submit("r1", action_sequence=[NOD]), "failed")
    assert "ERR servo" in failed["detail"]

    web.kill()
    (profiles / "mine.toml").write_text(MINE.replace("DO", "GO").replace("9600", "57600"))
    web.start()
    wait_until(lambda: robot.stderr.count("has a [serial] table") == 2)
    web.wait_for("r1", web.submit("r1", action_sequence=[WAVE]), "done")
    assert (board.lines[-2:], baud(board)) == (["GO WAVE", "GO REST"], termios.B57600)


def test_an_agent_that_starts_before_its_service_gets_the_table_before_a_command(
    start_service, profiles, board, tmp_path
):
    web = start_service(PROFILES_DIR=profiles)
    web.configure("r1", profile="mine")
    command_id = web.submit("r1", action_sequence=[WAVE])
    web.kill()
    options = ["--driver", "serial", "--port", board.path, "--profile", "mine"]
    with agent(tmp_path, web.url, "r1", *options) as robot:
        wait_until(lambda: "cannot reach" in robot.stderr)
        web.start()
        web.wait_for("r1", command_id, "done")
    assert (board.lines, baud(board)) == (["DO WAVE", "DO REST"], termios.B9600)


def test_no_command_is_taken_while_the_table_is_unknown(stage, board, connect):
    stage.serial_reply = {"error": "busy"}, 503
    stage.offer(command("a", 0))
    robot = connect("mine")
    wait_until(lambda: "busy" in robot.stderr)
    assert stage.polls == []
    stage.serial_reply = table(line="DO {send}")
    stage.ack("a", "done")
    assert wait_until(lambda: board.lines) == ["DO 1"]


def test_a_flag_overrides_its_key_alone(stage, board, connect):
    stage.serial_reply = table(line="DO {send}", baud=9600, done_line="OK")
    connect("mine", "--line", "GO {send}")
    stage.offer(command("a", LONG))
    stage.ack("a", "done")
    assert (board.lines, baud(board)) == (["GO 1"], termios.B9600)


def test_after_a_crash_with_no_network_the_saved_table_brings_the_robot_to_rest(
    stage, board, connect
):
    stage.serial_reply = table(line="DO {send}")
    robot = connect("mine")
    stage.offer(command("a", LONG))
    wait_until(lambda: board.lines)
    robot.kill()
    stage.__exit__()
    robot.start()
    wait_until(lambda: len(board.lines) == 2)
    assert board.lines == ["DO 1", "DO 0"]


@pytest.mark.parametrize(
    "reply",
    [({"error": "no such route"}, 404), ({"serial": None}, 200), (b"Bad Gateway", 502)],
    ids=["released service", "replaced without a table", "route unavailable"],
)
def test_a_bittle_keeps_its_dialect_when_the_service_gives_none(stage, board, connect, reply):
    stage.serial_reply = reply
    connect("bittle")
    stage.offer(command("a", step(1, LONG, "khi"), step(2, 0, "knope"), rest="kbalance"))
    assert "?nope?" in stage.ack("a", "failed", 2)["detail"]


def test_another_profile_runs_on_its_flags_with_a_released_service(stage, board, connect):
    connect("mine", "--line", "DO {send}", "--done-line", "OK")
    stage.offer(command("a", LONG))
    stage.ack("a", "done")
    assert board.lines == ["DO 1"]


def test_a_table_that_this_board_cannot_use_is_named_and_never_saved(stage, board, connect):
    stage.serial_reply = {"serial": {"baud": 7}}, 200
    stage.offer(command("a", 0))
    robot = connect("mine")
    wait_until(lambda: "no baud rate 7" in robot.stderr)
    robot.kill()
    assert board.lines == []
    stage.serial_reply = {"serial": {"line": "DO {send}\n", "a_later_key": 1}}, 200
    robot.start()
    stage.ack("a", "done")
    assert wait_until(lambda: board.lines) == ["DO 1"]


def test_the_agents_fallback_is_the_shipped_table():
    for name, fallback in FALLBACK_TABLES.items():
        assert Dialect(**fallback)._asdict() == load_catalog().get(name).serial.model_dump()


def test_the_profile_and_the_agent_have_the_same_keys_and_defaults():
    assert ProfileDialect().model_dump() == Dialect()._asdict()
