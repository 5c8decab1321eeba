import signal
import time

import pytest

from tests.robot_agent.stage import LONG, command, started, step
from tests.support.processes import wait_until


def run_another(stage, name="next"):
    """Proves that the agent has dealt with all that came before, and is still usable."""
    stage.offer(command(name, 0))
    stage.ack(name, "done", 1)


def offer_and_let_it_be_seen(stage, offered, **options):
    stage.offer(offered, **options)
    version = stage.view()["version"]
    wait_until(lambda: stage.polls and stage.polls[-1].get("seen") == version)


def test_steps_run_once_in_order_as_they_arrive_over_two_connections(stage, start):
    robot = start()
    stage.offer(command("a", 0, complete=False))
    stage.ack("a", "done", 1)
    stage.offer(command("a", 0, 0, 0))
    stage.ack("a", "done", 3)
    assert robot.stdout.splitlines() == [
        f"a step={n} segment=1 action={n} name=move{n}" for n in (1, 2, 3)
    ]
    assert [ack["result"] for ack in stage.acks] == ["started", "done"] * 3
    assert len(stage.connections) == 2
    assert not {"profile", "skills", "sensors"} & stage.polls[0].keys()


@pytest.mark.parametrize(("stopped", "said"), [(True, "stop seen"), (False, "cancel seen")])
def test_a_halt_ends_the_action_and_an_old_reply_cannot_resume_it(stage, start, stopped, said):
    robot = start()
    stage.offer(command("a", LONG, 0))
    wait_until(lambda: started(robot))
    stage.offer(None, stopped=stopped)
    assert stage.ack("a", "stopped")["step"] == 1
    assert robot.stderr.index(said) < robot.stderr.index("at rest")
    offer_and_let_it_be_seen(stage, command("a", LONG, 0))
    run_another(stage)
    assert started(robot) == [("a", 1), ("next", 1)]


def test_a_command_beside_a_stop_does_not_start(stage, start):
    robot = start()
    offer_and_let_it_be_seen(stage, command("a", 0), stopped=True)
    run_another(stage)
    assert started(robot) == [("next", 1)]


def test_an_old_reply_does_not_cancel_the_command_after_it(stage, start):
    robot = start()
    run_another(stage, "a")
    stage.offer(command("b", 0, complete=False))
    stage.ack("b", "done", 1)
    stage.offer(command("a", 0))
    wait_until(lambda: "an old one" in robot.stderr)
    stage.offer(command("b", 0, 0))
    stage.ack("b", "done", 2)


def test_a_halt_while_waiting_for_the_planner_comes_to_rest(stage, start):
    robot = start()
    stage.offer(command("a", 0, complete=False))
    stage.ack("a", "done", 1)
    stage.offer(None)
    assert stage.ack("a", "stopped")["step"] == 2
    assert "at rest" in robot.stderr


def test_a_command_with_no_time_left_never_starts(stage, start):
    robot = start()
    stage.offer(command("a", 0, expires_in=0))
    assert stage.ack("a", "expired")["step"] == 1
    assert robot.stdout == ""


def test_time_that_a_reply_spent_on_its_way_counts_against_the_command(stage, start):
    stage.offer(command("a", 0, expires_in=0.3))
    stage.on_poll = lambda handler: time.sleep(0.5)
    robot = start()
    stage.ack("a", "expired")
    assert robot.stdout == ""


def test_a_short_lived_command_at_the_end_of_a_long_poll_starts(stage, start):
    start()
    wait_until(lambda: len(stage.polls) > 1)
    time.sleep(2.2)
    stage.offer(command("a", 0, expires_in=2))
    stage.ack("a", "done")


def test_expiry_limits_only_the_first_step(stage, start):
    start()
    stage.offer(command("a", 0, complete=False))
    stage.ack("a", "done", 1)
    stage.offer(command("a", 0, 0, expires_in=0))
    stage.ack("a", "done", 2)


@pytest.mark.parametrize(
    ("broken", "named"),
    [
        (command("a", step(2)), "out of order"),
        (command("a", step(1, -1)), "seconds"),
        (command("a", step(1, send="khi\nkbf")), "send"),
        (command("a"), "no steps"),
        (command("a", routine={"version": 3}), "newer agent"),
    ],
)
def test_a_command_that_makes_no_sense_fails_before_moving(stage, start, broken, named):
    robot = start()
    stage.offer(broken)
    assert named in stage.ack("a", "failed")["detail"]
    assert robot.stdout == ""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_agent_at_rest_with_its_report_sent(stage, start, number):
    robot = start()
    stage.offer(command("a", LONG))
    wait_until(lambda: started(robot))
    robot.signal(number)
    assert robot.popen.wait(30) == 0
    assert stage.acks[-1]["result"] == "stopped"
    assert "at rest" in robot.stderr


def test_a_step_that_a_crash_interrupted_fails_and_is_not_repeated(stage, start):
    robot = start()
    stage.offer(command("a", 0, LONG, 0))
    wait_until(lambda: len(started(robot)) == 2)
    robot.kill()
    robot.start()
    assert stage.ack("a", "failed")["step"] == 2
    assert "at rest" in robot.stderr
    run_another(stage)
    assert started(robot) == [("a", 1), ("a", 2), ("next", 1)]
    assert len({poll["agent"] for poll in stage.polls}) == 1


@pytest.mark.parametrize(
    ("later", "result"), [(command("a", 0, 0, expires_in=0), "done"), (None, "stopped")]
)
def test_a_restart_between_steps_goes_on_only_if_offered_again(stage, start, later, result):
    robot = start()
    stage.offer(command("a", 0, complete=False))
    stage.ack("a", "done", 1)
    robot.kill()
    stage.offer(later)
    robot.start()
    stage.ack("a", result, 2)
    assert started(robot) == [("a", 1), ("a", 2)][: 2 if later else 1]


def test_motion_does_not_wait_for_acks_and_results_survive_a_restart(stage, start):
    stage.on_ack = lambda handler: handler.drop()
    robot = start()
    stage.offer(command("a", 0, 0, 0))
    wait_until(lambda: "a done" in robot.stderr)
    robot.kill()
    stage.on_ack = lambda handler: False
    robot.start()
    stage.ack("a", "done", 3)
    assert [ack["step"] for ack in stage.acks if ack["result"] == "done"] == [1, 2, 3]
    assert len(started(robot)) == 3
