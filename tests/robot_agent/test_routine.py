import copy
import itertools
import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robot_agent.routine import MAX_DEPTH, RoutineError, run, validate, walk
from tests.robot_agent.stage import READ, VOLTAGE_WATCH, light, routine, started, when

COMPARE = {">": "gt", ">=": "ge", "<": "lt", "<=": "le", "==": "eq", "!=": "ne"}
ENDLESS = {"op": "every", "seconds": 3, "times": None, "body": [light(True)]}


def tree(*body, cap=600):
    return {"version": 1, "max_seconds": cap, "body": list(body)}


def move(seconds):
    return {"op": "action", "action": 1, "name": "wave", "seconds": seconds, "send": "1"}


class World:
    def __init__(self, readings=(1,), halt_after=None):
        self.time, self.trace, self.paths = 0, [], []
        self.readings = itertools.cycle(readings)
        self.halt_after = halt_after

    def now(self):
        return self.time

    def halted(self):
        return len(self.trace) == self.halt_after

    def sleep(self, seconds):
        self.time += seconds

    def perform(self, node):
        self.trace.append((self.time, node["send"]))
        self.time += node["seconds"]

    def read(self, node):
        return next(self.readings)

    def report(self, path, detail):
        self.paths.append(path)


def model(body, readings, cap):
    """A stack machine that shares nothing with the interpreter."""
    now, trace, latest, endless = 0, [], None, False
    readings, todo = itertools.cycle(readings), list(body)
    while todo:
        node = todo.pop(0)
        op, capped = node["op"], ("done" if endless else "failed", trace)
        if op == "exit":
            break
        if op == "read":
            latest = next(readings)
        elif op == "if":
            holds = getattr(operator, COMPARE[node["compare"]])(latest, node["value"])
            todo[:0] = node["then" if holds else "else"]
        elif op == "repeat":
            todo[:0] = node["body"] * node["times"]
        elif op == "every":
            times = node["times"]
            endless |= times is None
            now = max(now, node.get("due", now))
            if "due" in node and now > cap - (times is None):
                return capped
            again = node | {"due": now + node["seconds"], "times": times and times - 1}
            todo[:0] = node["body"] * (times != 0) + [again] * (times not in (0, 1))
        else:
            if now + node["seconds"] > cap:
                return capped
            trace += [] if op == "wait" else [(now, node["send"])]
            now += node["seconds"]
    return "done", trace


def _blocks(body):
    counts = st.integers(0, 3)
    every = {"op": st.just("every"), "seconds": st.integers(1, 9), "times": st.none() | counts}
    nodes = (
        st.fixed_dictionaries({"op": st.just("repeat"), "times": counts, "body": body})
        | st.fixed_dictionaries(every | {"body": body})
        | st.builds(when, st.sampled_from(list(COMPARE)), counts, body, body)
    )
    return st.lists(nodes | _LEAVES, max_size=3)


_LEAVES = (
    st.builds(move, st.integers(0, 9))
    | st.builds(light, st.booleans())
    | st.fixed_dictionaries({"op": st.just("wait"), "seconds": st.integers(0, 9)})
    | st.sampled_from([READ, READ, {"op": "exit"}])
)
_BODIES = _blocks(_blocks(_blocks(st.lists(_LEAVES, max_size=3))))
TREES = st.builds(lambda body, cap: tree(READ, *body, cap=cap), _BODIES, st.integers(1, 60))
READINGS = st.lists(st.integers(0, 3), min_size=1, max_size=5)


@given(TREES, READINGS)
def test_any_routine_does_what_a_plain_model_does_within_its_cap(any_tree, readings):
    validate(any_tree)
    world = World(readings)
    outcome = run(any_tree, world)
    assert (outcome.result, world.trace) == model(
        any_tree["body"], readings, any_tree["max_seconds"]
    )
    assert world.time <= any_tree["max_seconds"]
    assert set(world.paths) <= dict(walk(any_tree)).keys()


@given(TREES, READINGS, st.integers(0, 4))
def test_nothing_moves_after_a_halt(any_tree, readings, count):
    _, whole = model(any_tree["body"], readings, any_tree["max_seconds"])
    world = World(readings, halt_after=count)
    outcome = run(any_tree, world)
    assert world.trace == whole[:count]
    assert (outcome.result == "stopped") == (count <= len(whole))


@given(TREES, st.data(), st.sampled_from([None, True, "a\nb", float("nan"), 10**400, -1, [1], {}]))
def test_a_spoiled_tree_is_refused_or_still_runs(any_tree, data, junk):
    spoiled = copy.deepcopy(any_tree)
    node = data.draw(st.sampled_from([spoiled, *dict(walk(spoiled)).values()]))
    node[data.draw(st.sampled_from(sorted(node)))] = junk
    try:
        validate(spoiled)
    except RoutineError as error:
        assert "must be" in str(error)
    else:
        world = World()
        world.halted = iter([False] * 1000 + [True]).__next__
        assert run(spoiled, world).result in ("done", "failed", "stopped")


def test_blocks_nest_to_the_limit_and_no_further():
    node = light(True)
    for _ in range(MAX_DEPTH):
        node = {"op": "repeat", "times": 1, "body": [node]}
    validate(tree(node))
    with pytest.raises(RoutineError, match="8 deep"):
        validate(tree({"op": "repeat", "times": 1, "body": [node]}))


def test_a_condition_needs_a_reading():
    with pytest.raises(RoutineError, match=r"body\.0: voltage"):
        validate(tree(when(">", 1, [])))
    skipped = {"op": "repeat", "times": 0, "body": [READ]}
    assert run(tree(skipped, when("<", 1, [])), World()).result == "failed"


@pytest.mark.parametrize("reading", [None, "", "error", "nan", "inf", True, "1,2", "3 mV", [1]])
def test_a_bad_reading_is_never_taken_for_a_number(reading):
    world = World([reading])
    outcome = run(tree(READ, light(True)), world)
    assert (outcome.result, world.trace) == ("failed", [])
    assert "voltage" in outcome.detail


@pytest.mark.parametrize(("body", "result"), [(ENDLESS, "done"), (move(11), "failed")])
def test_the_cap_is_named_when_it_ends_a_routine(body, result):
    outcome = run(tree(body, cap=10), World())
    assert outcome.result == result
    assert "time limit of 10 s" in outcome.detail


def test_an_agent_runs_the_voltage_watch_and_reports_each_reading(stage, start):
    robot = start("--speed", "100", "--readings", "voltage=1.2，1, 0.3 V")
    stage.offer(routine("a", *VOLTAGE_WATCH))
    assert stage.ack("a", "done", 1)["detail"] == "voltage = 0.3 V"
    assert ["true" in line for line in robot.stdout.splitlines()] == [False, True, False, False]
    readings = [ack["detail"] for ack in stage.acks if ack.get("node") == "body.1.body.0"]
    assert readings[-1] == "voltage = 0.3 V"
    assert len(readings) == 3


def test_a_fast_loop_does_not_flood_the_service(stage, start):
    robot = start("--speed", "1000000")
    stage.offer(routine("a", ENDLESS, max_seconds=3000))
    assert "time limit" in stage.ack("a", "done")["detail"]
    progress = [ack["progress"] for ack in stage.acks if "progress" in ack]
    assert progress == sorted(progress)
    assert len(progress) < 150 < progress[-1] == len(started(robot))


def test_a_routine_that_needs_what_was_not_announced_fails_before_moving(stage, start):
    robot = start("--skills", "light", "--sensors", "")
    stage.offer(routine("a", *VOLTAGE_WATCH))
    assert stage.ack("a", "failed")["detail"] == "this robot lacks the sensor voltage"
    assert (stage.polls[0]["skills"], stage.polls[0]["sensors"], robot.stdout) == ("light", "", "")


def test_a_stop_ends_a_routine_in_its_wait(stage, start):
    robot = start()
    stage.offer(routine("a", {"op": "wait", "seconds": 500}, light(True)))
    stage.ack("a", "started")
    stage.offer(None, stopped=True)
    assert stage.ack("a", "stopped")["step"] == 1
    assert robot.stdout == ""
