from tests.delivery.bench import ROBOT, SQUAT, WAVE


def test_commands_do_not_run_minutes_late_after_a_network_gap(bench):
    queued = [bench.submit() for _ in range(3)]
    bench.pass_time(300)
    assert bench.poll()["command"] is None
    assert [bench.state(one) for one in queued] == ["expired"] * 3


def test_a_busy_robots_queue_outlives_its_time_to_live(bench):
    first, second = bench.submit([WAVE] * 10), bench.submit(ttl=10)
    assert bench.poll_classic() == first
    bench.pass_time(85)
    bench.ack(first)
    bench.pass_time(9)
    assert bench.poll_classic() == second


def test_the_queue_of_a_robot_that_vanished_at_work_expires(bench):
    first, second = bench.submit([WAVE] * 10), bench.submit(ttl=60)
    bench.poll_classic()
    bench.pass_time(115)
    assert (bench.state(first), bench.state(second)) == ("unconfirmed", "expired")


def test_a_robot_that_takes_a_command_and_falls_silent_is_not_a_success(bench):
    command = bench.submit([SQUAT])
    bench.poll_classic()
    bench.pass_time(36)
    assert bench.state(command) == "running"
    bench.pass_time(1)
    assert bench.state(command) == "unconfirmed"
    assert bench.ack(command)
    assert bench.state(command) == "done"


def test_a_lost_reply_leaves_the_command_on_offer_for_its_time_to_live(bench):
    command = bench.submit([SQUAT])
    first = bench.poll()
    bench.pass_time(299)
    again = bench.poll()
    assert (again["version"], again["command"]["expires_in"]) == (first["version"], 1)
    bench.pass_time(1)
    assert bench.poll()["command"] is None
    assert bench.state(command) == "unconfirmed"


def test_waiting_for_the_planner_is_not_the_robots_silence(bench):
    command = bench.submit_story()
    bench.release(bench.store.jobs.claim(), [WAVE])
    bench.poll()
    bench.ack(command, 1, "done")
    bench.pass_time(299)
    assert bench.state(command) == "running"
    bench.pass_time(1)
    assert (bench.state(command), bench.read(command).detail) == (
        "failed",
        "No planner finished the story.",
    )


def test_what_waits_has_expired_when_the_clock_goes_backwards(bench):
    running, waiting = bench.submit(), bench.submit()
    bench.poll_classic()
    bench.pass_time(-3600)
    assert bench.poll_classic() is None
    assert (bench.state(running), bench.state(waiting)) == ("unconfirmed", "expired")
    later = bench.submit()
    bench.pass_time(300)
    assert bench.state(later) == "expired"


def test_a_board_that_boots_in_1970_ends_commands_without_any_poll(bench):
    bench.submit()
    bench.pass_time(60 - bench.now)
    bench.store.sweep()
    assert bench.store.totals()["totals"]["expired"] == 1


def test_a_small_step_of_the_clock_expires_nothing(bench):
    command = bench.submit()
    bench.pass_time(-1)
    assert bench.poll_classic() == command


def test_a_cancel_does_not_revive_an_absent_robots_queue(bench):
    first, second = bench.submit([WAVE] * 10), bench.submit(ttl=60)
    bench.poll_classic()
    bench.pass_time(61)
    bench.store.commands.cancel(ROBOT, first)
    assert bench.state(second) == "expired"
