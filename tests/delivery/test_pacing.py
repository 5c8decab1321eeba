"""Stories with words or pauses, for robots that keep the time and robots that do not."""

import pytest

from services.delivery.commands import QueueOptions
from services.delivery.content import content_of
from services.delivery.robot_protocol import Caller
from services.model import Performance, Segment
from services.model.steps import Move, Say, Wait
from services.model.views import plan_of
from services.profiles.check import fill
from tests.delivery.bench import DUOS, ROBOT, SQUAT, WAVE

KINDS = ["move", "say", "wait"]


def say(at, seconds):
    return Say(at=at, seconds=seconds, text="Words.")


def move(at, action):
    reason = "named" if action else "rest"
    [filled] = fill([Move(action=action, segment=1, reason=reason)], DUOS)
    return filled.model_copy(update={"at": at})


# The wave (8.5 s) starts 2 s into the first line. The third line waits for it.
STORY = [say(0, 3), move(2, WAVE), say(3, 4), say(10.5, 2), move(10.5, SQUAT), move(17.5, 0)]


def scored(steps, complete=True):
    performance = Performance(steps=steps, seconds=max(one.at + one.seconds for one in steps))
    plan = plan_of(performance, [Segment(actions=[])], profile="duos", provider="mock")
    return content_of(plan, DUOS, complete=complete)


def submit(bench, steps=STORY, ttl=300):
    return bench.store.commands.submit(QueueOptions(ROBOT, ttl), scored(steps))


def passage(bench):
    command = bench.store.robot_protocol.poll_classic(Caller(ROBOT))
    return command and (command["command_id"], command["action_sequence"])


def cues(bench, command_id):
    return [(e.index, e.delay) for e in bench.read(command_id).timeline if e.type == "cue"]


def actions(reply):
    return [step["action"] for step in reply["command"]["steps"]]


def halt(bench):
    return bench.store.robots.get(ROBOT).halt


def begin_the_wave(bench):
    command_id = submit(bench)
    assert passage(bench) is None
    bench.pass_time(2)
    assert passage(bench) == (f"{command_id}-1", [WAVE])
    return command_id


def test_classic_firmware_gets_each_passage_once_under_an_id_of_its_own(bench):
    command_id = begin_the_wave(bench)
    assert cues(bench, command_id) == [(0, 0), (1, 0), (2, 1)]
    bench.pass_time(20)
    assert passage(bench) is None
    assert len(cues(bench, command_id)) == 3  # the voice waits for the slow robot
    assert bench.ack(f"{command_id}-1")
    assert cues(bench, command_id)[3:] == [(3, 0)]
    assert passage(bench) == (f"{command_id}-2", [SQUAT, 0])
    assert bench.ack(f"{command_id}-1")  # a repeat does not stand for the new passage
    assert bench.read(command_id).progress.done == 1
    bench.pass_time(7)
    bench.ack(f"{command_id}-2")
    assert bench.state(command_id) == "done"
    assert passage(bench) is None


def test_a_fast_robot_waits_for_the_words_and_for_nothing_else(bench):
    command_id = begin_the_wave(bench)
    bench.ack(f"{command_id}-1")
    bench.pass_time(4)
    assert passage(bench) is None
    bench.pass_time(1)  # the second line is over
    assert passage(bench) == (f"{command_id}-2", [SQUAT, 0])
    bench.ack(f"{command_id}-2")
    assert bench.state(command_id) == "running"  # the last line is still being said
    bench.pass_time(2)
    assert bench.state(command_id) == "done"
    assert halt(bench).state == "idle"


def test_a_pause_is_obeyed_from_the_real_end_of_the_move_before_it(bench):
    command_id = submit(bench, [move(0, WAVE), Wait(at=8.5, seconds=100), move(108.5, 0)])
    assert passage(bench) == (f"{command_id}-1", [WAVE])
    bench.pass_time(15)
    bench.ack(f"{command_id}-1")
    bench.pass_time(99)
    assert passage(bench) is None
    bench.pass_time(1)
    assert passage(bench) == (f"{command_id}-2", [0])


def test_redelivery_repeats_only_the_passage_that_is_not_acknowledged(bench):
    bench.store.robots.configure(ROBOT, {"redeliver": True})
    command_id = begin_the_wave(bench)
    assert passage(bench) == (f"{command_id}-1", [WAVE])
    bench.ack(f"{command_id}-1")
    assert passage(bench) is None


def test_an_ack_for_a_passage_that_was_not_handed_out_changes_nothing(bench):
    command_id = begin_the_wave(bench)
    for name in (command_id, f"{command_id}-2", f"{command_id}-x", f"{command_id}-0"):
        assert not bench.ack(name)
    assert bench.read(command_id).progress.done == 0


def test_a_passage_has_its_own_deadline(bench):
    command_id = begin_the_wave(bench)
    bench.pass_time(38)
    assert bench.state(command_id) == "running"
    bench.pass_time(1)
    assert bench.state(command_id) == "unconfirmed"
    bench.ack(f"{command_id}-1")
    assert (bench.state(command_id), passage(bench)) == ("unconfirmed", None)


def test_the_words_end_soon_after_a_robot_has_gone(bench):
    command_id = submit(bench, [*(say(5 * n, 5) for n in range(60)), move(300, 0)])
    passage(bench)
    assert cues(bench, command_id) == [(0, 0), (1, 5), (2, 10)]
    bench.pass_time(46)
    assert bench.state(command_id) == "unconfirmed"


def test_long_words_before_the_first_move_neither_expire_nor_time_out(bench):
    command_id = submit(bench, [*(say(5 * n, 5) for n in range(20)), move(100, 0)], ttl=10)
    for _ in range(20):
        assert actions(bench.poll()) == []
        bench.pass_time(5)
    command = bench.poll()["command"]
    assert (command["complete"], command["expires_in"]) == (True, 10)
    assert [index for index, _ in cues(bench, command_id)] == list(range(21))


def test_after_a_stop_classic_firmware_finishes_its_passage_alone(bench):
    command_id = begin_the_wave(bench)
    bench.pass_time(1)
    bench.store.commands.cancel(ROBOT, command_id)
    assert (halt(bench).state, halt(bench).seconds_left) == ("finishing", 7.5)
    assert f"[{WAVE}]" in halt(bench).message
    assert bench.read(command_id).progress.cues == []
    bench.ack(f"{command_id}-1")
    bench.pass_time(20)
    assert (halt(bench).state, passage(bench)) == ("confirmed", None)


def test_an_old_ack_does_not_confirm_a_halt(bench):
    command_id = begin_the_wave(bench)
    bench.pass_time(9)
    bench.ack(f"{command_id}-1")
    assert passage(bench)
    bench.store.commands.cancel(ROBOT, command_id)
    bench.ack(f"{command_id}-1")
    assert halt(bench).state == "finishing"


def test_between_passages_classic_firmware_has_nothing_to_finish(bench):
    command_id = submit(bench)
    passage(bench)
    bench.store.commands.cancel(ROBOT, command_id)
    assert halt(bench).state == "idle"


def test_an_action_that_is_disabled_meanwhile_never_reaches_classic_firmware(bench):
    command_id = begin_the_wave(bench)
    bench.store.robots.configure(ROBOT, {"disabled_actions": [SQUAT]})
    assert bench.state(command_id) == "failed"


def test_an_agent_that_announces_no_kinds_sees_its_moves_arrive_one_by_one(bench):
    command_id = submit(bench)
    first = bench.poll()["command"]
    assert set(first) == {"command_id", "profile", "complete", "steps", "rest", "expires_in"}
    assert (first["steps"], first["complete"]) == ([], False)
    bench.pass_time(2)
    assert actions(bench.poll()) == [WAVE]
    bench.pass_time(20)
    assert actions(bench.poll()) == [WAVE]
    for step, expected in ((1, [WAVE, SQUAT]), (2, [WAVE, SQUAT, 0])):
        bench.ack(command_id, step, "done")
        assert actions(bench.poll()) == expected
        bench.pass_time(7)
    assert bench.poll()["command"]["complete"]
    bench.ack(command_id, 3, "done")
    assert bench.state(command_id) == "done"


def test_a_pause_that_is_planned_late_holds_back_only_the_moves_after_it(bench):
    command_id = bench.submit_story()
    job = bench.store.jobs.claim()
    bench.release(job, [WAVE])
    assert actions(bench.poll()) == [WAVE]
    whole = scored([move(0, WAVE), Wait(at=8.5, seconds=3), move(11.5, 0)])
    bench.store.jobs.release(job, whole, segments=1, checkpoint="")
    assert actions(bench.poll()) == [WAVE]
    bench.ack(command_id, 1, "done")
    bench.pass_time(2)
    assert actions(bench.poll()) == [WAVE]
    bench.pass_time(1)
    assert actions(bench.poll()) == [WAVE, 0]


@pytest.mark.parametrize("poll", [passage, lambda bench: bench.poll(kinds=KINDS)])
def test_words_start_before_the_first_move_is_planned(bench, poll):
    command_id = bench.submit_story()
    job = bench.store.jobs.claim()
    bench.store.jobs.release(job, scored(STORY[:1], complete=False), segments=1, checkpoint="")
    poll(bench)
    bench.pass_time(200)
    assert bench.state(command_id) == "running"
    bench.pass_time(200)
    assert bench.read(command_id).detail == "No planner finished the story."


def test_an_agent_that_keeps_the_time_gets_everything_and_its_reports_become_cues(bench):
    command_id = submit(bench)
    command = bench.poll(kinds=KINDS, speaker=True)["command"]
    assert [step["kind"] for step in command["performance"]] == [one.kind for one in STORY]
    assert (len(command["steps"]), cues(bench, command_id)) == (3, [])
    report = {"result": "started", "index": 0, "aloud": True}
    for _ in range(2):
        assert bench.store.robot_protocol.ack(Caller(ROBOT, None, "a"), command_id, **report)
    bench.pass_time(2)
    bench.ack(command_id, 1, "started")
    assert cues(bench, command_id) == [(0, 0), (1, 0)]
    shown = [tuple(dict(cue).values()) for cue in bench.read(command_id).progress.cues]
    assert shown == [(0, -2, True), (1, 0, False)]
    for index in (1, 6):  # a move, and no step at all
        wrong = report | {"index": index}
        assert not bench.store.robot_protocol.ack(Caller(ROBOT, None, "a"), command_id, **wrong)


def test_an_agent_is_not_given_up_during_a_long_pause(bench):
    command_id = submit(bench, [Wait(at=0, seconds=900), move(900, 0)])
    bench.poll(kinds=KINDS)
    bench.store.robot_protocol.ack(Caller(ROBOT, None, "a"), command_id, result="started", index=0)
    bench.pass_time(929)
    assert bench.state(command_id) == "running"
    bench.pass_time(1)
    assert bench.state(command_id) == "unconfirmed"


def test_a_plan_without_words_is_the_same_whatever_an_agent_announces(bench):
    bench.submit()
    assert bench.poll(kinds=KINDS, speaker=True) == bench.poll()
