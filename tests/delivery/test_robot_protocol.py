import pytest

from services.model import Refusal
from tests.delivery.bench import ROBOT, SQUAT, WAVE


def test_a_second_command_never_starts_during_the_first(bench):
    first, second = bench.submit(), bench.submit()
    assert bench.poll("a")["command"]["command_id"] == first
    assert bench.poll("b")["command"] is None
    assert bench.poll_classic() is None
    assert bench.state(second) == "queued"


def test_a_command_keeps_its_place_while_it_is_planned(bench):
    story, _sequence = bench.submit_story(), bench.submit()
    job = bench.store.jobs.claim()
    bench.release(job, [WAVE])
    assert bench.poll_classic() is None
    bench.release(job, [WAVE, SQUAT], complete=True)
    assert bench.poll_classic() == story


def test_after_a_stop_none_of_the_queue_runs_and_nothing_stays_locked(bench):
    commands = [bench.submit(), bench.submit(), bench.submit_story()]
    bench.poll()
    job = bench.store.jobs.claim()
    bench.store.stops.send(ROBOT)
    assert not bench.release(job, [WAVE], complete=True)
    bench.store.robots.resume(ROBOT)
    assert bench.poll()["command"] is None
    assert {bench.state(one) for one in commands} == {"cancelled"}
    later = bench.submit()
    assert bench.poll()["command"]["command_id"] == later


def test_done_needs_every_step_in_any_order(bench):
    command = bench.submit([WAVE, SQUAT])
    bench.poll()
    for step, result in [(3, "done"), (1, "done"), (1, "started"), (1, "failed"), (2, "started")]:
        assert bench.ack(command, step, result)
    assert bench.state(command) == "running"
    bench.ack(command, 2, "done")
    assert bench.state(command) == "done"


def test_a_planner_that_wakes_late_changes_nothing(bench):
    command = bench.submit_story()
    late = bench.store.jobs.claim()
    bench.release(late, [WAVE])
    assert bench.store.jobs.claim() is None
    bench.pass_time(6)
    successor = bench.store.jobs.claim()
    assert successor.checkpoint == "here"
    assert not bench.release(late, [WAVE, WAVE], complete=True)
    assert bench.release(successor, [WAVE, SQUAT], complete=True)
    assert bench.read(command).action_sequence == [WAVE, SQUAT, 0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"disabled_actions": [SQUAT]}, "Action 8 is disabled for this robot."),
        ({"profile": "bittle"}, "It was planned for duos, but the robot is a bittle."),
    ],
)
def test_a_command_that_no_longer_fits_fails_whole_and_says_why(bench, change, cause):
    command = bench.submit([WAVE, SQUAT])
    bench.store.robots.configure(ROBOT, change)
    assert bench.poll_classic() is None
    assert (bench.state(command), bench.read(command).detail) == ("failed", cause)


def test_a_profile_that_was_set_wins_over_the_announced_one(bench):
    bench.store.robots.configure(ROBOT, {"profile": "duos"})
    command = bench.submit()
    assert bench.poll(profile="duos-15")["command"]["command_id"] == command


def test_another_poller_changes_nothing_while_a_command_runs(new_bench):
    bench = new_bench(default_profile="bittle")
    commands = [bench.submit(), bench.submit()]
    bench.poll(profile="duos")
    assert bench.poll_classic() is None
    assert bench.poll("b", profile="bittle")["command"] is None
    assert [bench.state(one) for one in commands] == ["running", "queued"]


def test_a_disabled_action_is_not_redelivered(bench):
    bench.store.robots.configure(ROBOT, {"redeliver": True})
    command = bench.submit([SQUAT])
    bench.poll_classic()
    bench.store.robots.configure(ROBOT, {"disabled_actions": [SQUAT]})
    assert (bench.poll_classic(), bench.state(command)) == (None, "failed")


@pytest.mark.parametrize("step", [1, 2])
def test_a_halt_between_steps_may_name_either(bench, step):
    command = bench.submit([WAVE, SQUAT])
    bench.poll()
    bench.ack(command, 1, "done")
    bench.ack(command, step, "stopped")
    assert (bench.state(command), bench.read(command).progress.done) == ("cancelled", 1)


def test_an_agent_of_another_model_is_not_handed_the_command(bench):
    command = bench.submit()
    assert bench.poll(profile="bittle")["command"] is None
    assert bench.state(command) == "failed"


def test_a_named_profile_holds_for_a_robot_that_has_none(new_bench):
    bench = new_bench(default_profile="bittle")
    assumed, named = bench.submit(), bench.submit(pinned=True)
    assert bench.poll_classic() == named
    assert bench.state(assumed) == "failed"


def test_progress_never_goes_back(bench):
    command = bench.submit()
    bench.poll()
    bench.ack(command, 1, "started", progress=5, node="body.2", detail="later")
    bench.ack(command, 1, "started", progress=4, node="body.1", detail="earlier")
    progress = bench.read(command).progress
    assert (progress.current, progress.node, progress.detail) == (1, "body.2", "later")


def test_a_resume_that_names_an_older_stop_is_refused(bench):
    older = bench.store.stops.send(ROBOT).id
    newer = bench.store.stops.send(ROBOT).id
    with pytest.raises(Refusal, match="stopped again"):
        bench.store.robots.resume(ROBOT, older)
    bench.store.robots.resume(ROBOT, newer)
    assert bench.poll()["stopped"] is False
