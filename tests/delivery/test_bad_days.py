"""Frozen agents, clocks that jump forward, edited profiles and a history that is too large."""

from contextlib import closing
from dataclasses import replace

import pytest

from services.delivery.editions import edition_of
from services.delivery.store import Store
from tests.delivery.bench import DUOS, ROBOT, SQUAT, WAVE

DAY = 86_400
JUMPS = [50, 30 * DAY, 56 * 365 * DAY]


def history(bench, robot=ROBOT):
    return [one.command_id for one in bench.store.commands.page(robot, before=None, limit=200)]


def history_bytes(bench):
    return bench.store.totals()["totals"]["history_bytes"]


def ended(bench, actions=(WAVE,), robot=ROBOT):
    bench.pass_time(1)
    command = bench.submit(actions, robot)
    bench.store.commands.cancel(robot, command)
    return command


@pytest.fixture
def restarted(bench, redis_server):
    """Gives the bench a new process's store, on the same data."""

    def restart(**policy):
        with closing(bench.store) as old:
            bench.store = Store(redis_server.url, replace(old.policy, **policy))

    return restart


@pytest.mark.parametrize("end", ["expired", "cancelled"])
def test_a_command_that_a_frozen_agent_never_began_gives_the_others_no_time(bench, end):
    first, *others = [bench.submit(ttl=3) for _ in range(3)]
    bench.poll()
    bench.pass_time(20)
    if end == "expired":
        bench.ack(first, 1, "expired")
    else:
        bench.store.commands.cancel(ROBOT, first)
    assert bench.poll()["command"] is None
    assert [bench.state(one) for one in (first, *others)] == [end, "expired", "expired"]


def test_a_command_that_an_agent_performs_gives_the_others_time(bench):
    first, second = bench.submit([SQUAT], ttl=3), bench.submit(ttl=3)
    bench.poll()
    bench.ack(first, 1, "started")
    bench.pass_time(20)
    for step in (1, 2):
        bench.ack(first, step, "done")
    assert bench.poll()["command"]["command_id"] == second


@pytest.mark.parametrize("jump", JUMPS)
@pytest.mark.parametrize("noticed_by", ["poll", "sweep"])
def test_what_runs_and_waits_goes_on_when_the_clock_jumps_forward(bench, jump, noticed_by):
    old = ended(bench)
    running, waiting = bench.submit([SQUAT]), bench.submit(ttl=10)
    bench.poll()
    bench.ack(running, 1, "started")
    bench.jump_clock(jump)
    if noticed_by == "sweep":
        bench.store.sweep()
    assert bench.poll()["command"]["command_id"] == running
    bench.store.sweep()
    assert history(bench) == [waiting, running, old]
    # Its deadline is as far off as it was: 7 s and the grace.
    bench.pass_time(36)
    assert bench.state(running) == "running"
    bench.pass_time(1)
    assert bench.state(running) == "unconfirmed"


def test_two_jumps_that_two_workers_see_move_a_deadline_once_each(bench, redis_server):
    command = bench.submit(ttl=100)
    with closing(Store(redis_server.url, bench.store.policy)) as other:
        other.sweep()
        for _ in range(2):
            bench.pass_time(10)
            bench.jump_clock(DAY)
            bench.store.sweep()
            bench.pass_time(1)
            other.sweep()
        bench.pass_time(77)
        assert other.commands.get(ROBOT, command).state == "queued"
    bench.pass_time(1)
    assert bench.state(command) == "expired"


def test_history_ages_by_real_time_after_a_jump_and_a_restart(bench, restarted):
    old = ended(bench)
    bench.pass_time(5 * DAY)
    bench.store.sweep()
    bench.jump_clock(30 * DAY)
    bench.store.sweep()
    restarted()
    bench.pass_time(DAY)
    bench.store.sweep()
    assert history(bench) == [old]
    bench.pass_time(DAY + 1)
    bench.store.sweep()
    assert history(bench) == []


def test_a_planner_keeps_its_story_when_the_clock_jumps(bench):
    bench.submit_story()
    job = bench.store.jobs.claim()
    bench.jump_clock(DAY)
    assert bench.store.jobs.claim() is None
    assert bench.release(job, [WAVE])


def edited(**changes):
    actions = [one.model_copy(update=changes) if one.id == WAVE else one for one in DUOS.actions]
    return type(DUOS).model_validate(DUOS.model_dump() | {"actions": actions})


@pytest.mark.parametrize("change", [{"send": "HELLO"}, {"seconds": 1.0}, {"finish": "END"}])
@pytest.mark.parametrize("poll", ["poll", "poll_classic"])
def test_a_command_does_not_run_with_a_profiles_old_lines(bench, restarted, change, poll):
    command = bench.submit()
    restarted(editions=f" duos={edition_of(edited(**change))} ")
    getattr(bench, poll)()
    assert bench.state(command) == "failed"
    assert "duos was edited" in bench.read(command).detail


def test_new_words_in_a_profile_fail_nothing(bench, restarted):
    command = bench.submit()
    restarted(editions=f" duos={edition_of(edited(cues=('ahoy',), name_zh='招手'))} ")
    assert bench.poll_classic() == command


def test_history_shrinks_to_a_lower_limit(bench, restarted):
    commands = [ended(bench, robot=f"r{number % 3}") for number in range(60)]
    restarted(history_size=4)
    bench.store.sweep()
    assert {one for robot in ("r0", "r1", "r2") for one in history(bench, robot)} == {
        *commands[-4:]
    }


def test_history_is_bounded_in_bytes_and_loses_no_more_than_it_must(bench, restarted):
    ended(bench, [WAVE] * 60, "r2")
    large = history_bytes(bench)
    small = [ended(bench) for _ in range(10)]
    restarted(history_bytes=history_bytes(bench) - large + 1)
    bench.store.sweep()
    assert (history(bench, "r2"), history(bench)) == ([], small[::-1])
    restarted(history_bytes=1)
    bench.store.sweep()
    assert history(bench) == small[-1:]


def test_the_count_of_bytes_is_what_redis_holds(bench):
    ended(bench, [WAVE] * 20)
    ended(bench, robot="r2")
    bench.store.robots.delete("r2")
    stored = bench.store.call("HVALS", bench.store.keys.of_robot(ROBOT)[3])
    assert history_bytes(bench) == pytest.approx(sum(map(len, stored)), abs=20)
