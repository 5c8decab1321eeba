"""A stop that is sent, against a robot that has confirmed it."""

import time

import pytest

from services.model import Refusal
from tests.delivery.bench import ROBOT, SQUAT, WAVE


def state(bench):
    return bench.store.robots.get(ROBOT).halt.state


def test_a_robot_that_holds_nothing_has_nothing_to_confirm(bench):
    bench.submit()
    assert bench.store.stops.send(ROBOT).halt.state == "idle"


@pytest.mark.parametrize("latch", [True, False])
@pytest.mark.parametrize("last_report", [(2, "stopped"), (3, "done")])
def test_only_the_last_report_of_its_own_agent_confirms(bench, latch, last_report):
    command_id = bench.submit([WAVE, SQUAT])
    bench.poll()
    assert bench.store.robots.get(ROBOT).halt is None
    assert bench.store.stops.send(ROBOT, latch=latch).halt.state == "sent"
    bench.ack(command_id, 1, "done")
    bench.ack(command_id, 2, "stopped", agent="another")
    bench.pass_time(20)
    bench.poll()
    assert bench.store.stops.send(ROBOT, latch=latch).halt.state == "sent"
    bench.ack(command_id, *last_report)
    assert state(bench) == "confirmed"


def test_an_agent_that_never_received_the_command_confirms_by_polling_later(bench):
    bench.submit()
    bench.poll()
    bench.store.stops.send(ROBOT)
    bench.poll()
    bench.pass_time(20)
    assert state(bench) == "sent"
    bench.poll()
    assert state(bench) == "confirmed"


def test_a_classic_robot_is_said_to_finish_what_it_holds(bench):
    command_id = bench.submit([WAVE, SQUAT])
    bench.poll_classic()
    bench.pass_time(5)
    halt = bench.store.stops.send(ROBOT).halt
    assert (halt.state, halt.seconds_left) == ("finishing", 10.5)
    assert "[1, 8, 0], which takes at most 11 s" in halt.message
    bench.ack(command_id)
    assert state(bench) == "confirmed"


def test_a_stop_cancels_a_request_that_it_overtook_but_not_one_that_follows_it(bench):
    bench.store.stops.send(ROBOT, latch=False)
    bench.pass_time(100)
    with pytest.raises(Refusal, match="was stopped"):
        bench.submit(received_at=time.monotonic() - 101)
    assert bench.state(bench.submit(received_at=time.monotonic())) == "queued"


def test_checking_that_a_stop_could_be_stored_writes_nothing(bench):
    # Not the log's size, which also grows when an earlier test's key expires.
    before = bench.redis.info()["rdb_changes_since_last_save"]
    bench.store.stops.check()
    assert bench.redis.info()["rdb_changes_since_last_save"] == before


def test_a_robot_that_halted_before_its_stop_was_stored_has_confirmed_it(bench):
    command_id = bench.submit()
    bench.poll()
    bench.ack(command_id, 1, "stopped")
    assert bench.store.stops.send(ROBOT).halt.state == "confirmed"
