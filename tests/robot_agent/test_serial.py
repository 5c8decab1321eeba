import termios

import pytest

from tests.robot_agent.stage import LONG, READ, command, light, routine, step, when
from tests.support.bittle_standin import Bittle
from tests.support.processes import wait_until


def skills(command_id, *lines, seconds=0.1, **more):
    steps = [step(n, seconds, line, **more) for n, line in enumerate(lines, 1)]
    return command(command_id, *steps, rest="kbalance")


@pytest.fixture
def dog(cleanup):
    return cleanup.enter_context(Bittle())


@pytest.fixture
def connect(start, dog):
    return lambda *options: start("--driver", "serial", "--port", dog.path, *options)


@pytest.fixture
def bittle(connect, stage):
    def connected(*options):
        robot = connect("--profile", "bittle", *options)
        wait_until(lambda: stage.polls)
        return robot

    return connected


def test_each_skill_is_one_write_and_is_finished_before_the_next(stage, dog, bittle):
    dog.seconds["khi"] = 0.6
    bittle()
    dog.say("k")  # Left over: it must be drained, not taken for the answer.
    stage.offer(skills("a", "khi", "ksit", "kbalance"))
    stage.ack("a", "done", 3)
    assert dog.writes == [b"khi\n", b"ksit\n", b"kbalance\n"]
    assert dog.finished == dog.lines
    _, _, control, _, speed, *_ = termios.tcgetattr(dog.terminal)
    assert speed == termios.B115200
    assert not control & (termios.HUPCL | termios.PARENB | termios.CSTOPB)


def test_a_gait_walks_for_its_time_and_is_then_ended(stage, dog, bittle):
    bittle()
    stage.offer(skills("a", "kwkF", seconds=1.5, finish="kbalance"))
    stage.ack("a", "done")
    assert (dog.lines, dog.finished, dog.walking) == (["kwkF", "kbalance"], ["kbalance"], False)
    assert dog.times[1] - dog.times[0] > 0.75


@pytest.mark.parametrize(("line", "finish"), [("khi", None), ("kwkF", "kbalance")])
def test_a_stop_interrupts_and_its_answers_do_not_end_later_skills(
    stage, dog, bittle, line, finish
):
    dog.seconds.update(khi=LONG, kbalance=0.5)
    bittle()
    stage.offer(skills("a", line, "kpd", seconds=LONG, finish=finish))
    wait_until(lambda: dog.lines)
    stage.offer(skills("b", "ksit", "knd"))
    stage.ack("b", "done", 2)
    assert dog.lines == [line, "kbalance", "ksit", "knd"]
    assert dog.finished == dog.lines[1:]


@pytest.mark.parametrize("k_follows", [True, False])
def test_an_unknown_skill_fails_the_command(stage, dog, bittle, k_follows):
    dog.k_after_unknown = k_follows
    bittle()
    stage.offer(skills("a", "knope", "ksit"))
    assert "?nope?" in stage.ack("a", "failed", 1)["detail"]
    assert (dog.lines, dog.finished) == (["knope", "kbalance"], ["kbalance"])


def test_a_turn_angle_is_never_sent(stage, dog, bittle):
    bittle()
    stage.offer(skills("a", "kwkL 90"))
    stage.ack("a", "failed")
    assert dog.lines == ["kbalance"]


@pytest.mark.parametrize("agent_first", [False, True])
def test_a_booting_board_is_waited_for(stage, dog, bittle, agent_first):
    if agent_first:
        bittle()
    dog.boot(2.5)
    stage.offer(skills("a", "khi"))
    if not agent_first:
        bittle()
    stage.ack("a", "done")
    assert dog.finished == ["khi"]


def test_the_k_of_a_reboot_is_not_taken_for_success(stage, dog, bittle):
    dog.seconds["khi"] = LONG
    bittle()
    stage.offer(skills("a", "khi", seconds=LONG))
    wait_until(lambda: dog._skill)
    dog.boot(0.5)
    assert "restarted" in stage.ack("a", "failed")["detail"]


def test_a_board_that_never_answers_fails_the_command_and_the_next_one_runs(stage, dog, bittle):
    dog.seconds["khi"] = LONG
    bittle("--timeout", "2")
    stage.offer(skills("a", "khi"))
    assert "timed out" in stage.ack("a", "failed")["detail"]
    stage.offer(skills("b", "ksit"))
    stage.ack("b", "done")


def test_after_a_crash_the_board_is_brought_to_rest_before_the_next_command(stage, dog, bittle):
    dog.seconds.update(khi=LONG, kbalance=0.2)
    robot = bittle()
    stage.offer(skills("a", "khi", seconds=LONG) | {"rest": step(0, 0.7, "kbalance")})
    wait_until(lambda: dog.lines)
    robot.kill()
    stage.offer(skills("b", "ksit"))
    robot.start()
    stage.ack("b", "done")
    assert (dog.interrupted, dog.finished) == (["khi"], ["kbalance", "ksit"])


def test_a_cable_that_is_pulled_fails_the_command_and_may_be_put_back(
    stage, dog, bittle, cleanup, tmp_path
):
    (port := tmp_path / "ttyUSB0").symlink_to(dog.path)
    dog.seconds["khi"] = LONG
    bittle("--port", port)
    stage.offer(skills("a", "khi", seconds=LONG))
    wait_until(lambda: dog.lines)
    dog.unplug()
    assert "lost serial port" in stage.ack("a", "failed")["detail"]
    port.unlink()
    port.symlink_to(cleanup.enter_context(Bittle()).path)
    stage.offer(skills("b", "ksit"))
    stage.ack("b", "done")


def test_a_board_that_cannot_be_interrupted_finishes_its_action_first(stage, dog, connect):
    connect("--line", r"PLAY {send}\r\n")
    stage.offer(command("a", 3, 0))
    wait_until(lambda: dog.lines)
    stage.offer(command("b", step(1, send="7")))
    stage.ack("b", "done")
    wait_until(lambda: len(dog.writes) == 3)
    assert dog.writes == [b"PLAY 1\r\n", b"PLAY 0\r\n", b"PLAY 7\r\n"]
    assert dog.times[1] - dog.times[0] > 2


def test_a_reading_is_the_line_that_the_board_answers(stage, dog, connect):
    dog.answers = {"READ VOLTAGE": ["READ VOLTAGE", "1.5", "OK"], "LIGHT 1": ["OK"], "0": ["OK"]}
    connect("--done-line", "OK")
    stage.offer(routine("a", READ, when(">", 1, [light(True)], [light(False)])))
    stage.ack("a", "done")
    assert dog.lines == ["READ VOLTAGE", "LIGHT 1", "0"]


@pytest.mark.parametrize(
    ("options", "deaf"),
    [((), 2), (("--profile", "bittle"), 2), (("--profile", "bittle-nyboard"), 3)],
)
def test_a_board_that_restarts_when_its_port_opens_gets_the_first_line(
    stage, dog, connect, options, deaf
):
    dog.restart_when_opened(deaf)
    stage.offer(skills("a", "khi", "ksit"))
    connect(*options)
    stage.ack("a", "done")
    assert wait_until(lambda: dog.lines)[0] == "khi"


@pytest.mark.parametrize(("line", "finish"), [("khi", None), ("kwkF", "kbalance")])
def test_a_low_battery_fails_the_command_until_it_is_charged(stage, dog, bittle, line, finish):
    bittle()
    dog.low_battery = True
    stage.offer(skills("a", line, "ksit", seconds=2, finish=finish))
    assert "Low power: 6.5V" in stage.ack("a", "failed", 1)["detail"]
    assert "ksit" not in dog.lines
    dog.low_battery = False
    stage.offer(skills("b", "knd"))
    stage.ack("b", "done")


def test_a_nyboards_unknown_skill_fails_the_command(stage, dog, bittle):
    dog.nyboard = True
    bittle("--profile", "bittle-nyboard")
    stage.offer(skills("a", "knope", "ksit"))
    assert "?nope" in stage.ack("a", "failed", 1)["detail"]


def test_a_nyboard_confirms_a_halt_with_one_answer(stage, dog, bittle):
    dog.nyboard, dog.seconds["khi"] = True, LONG
    bittle("--profile", "bittle-nyboard")
    stage.offer(skills("a", "khi", seconds=LONG))
    wait_until(lambda: dog.lines)
    stage.offer(skills("b", "ksit"))
    stage.ack("b", "done")
    assert (dog.lines, dog.finished) == (["khi", "kbalance", "ksit"], ["kbalance", "ksit"])
