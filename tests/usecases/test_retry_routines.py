"""Wherever the agent's interpreter is cut short, what is left does exactly the rest."""

import pytest

from robot_agent import routine
from robot_agent.place import Place
from services.model import reports
from services.model.steps import Wait
from services.model.tree import from_tree, to_tree
from services.profiles import load_catalog
from services.profiles.check import fill
from services.usecases.retry.routines import rest_of_routine
from tests.support.shed import profiles_in, skill

READ = {"op": "read", "sensor": "temperature"}
WAIT = {"op": "wait", "seconds": 7}
ON, OFF = skill("heater", on=True), skill("heater", on=False)


def sign(text):
    return skill("sign", text=text)


def repeat(times, *body):
    return {"op": "repeat", "times": times, "body": list(body)}


def every(seconds, times, *body):
    return {"op": "every", "seconds": seconds, "times": times, "body": list(body)}


def if_cold(then, otherwise=()):
    fields = {"op": "if", "sensor": "temperature", "compare": "<", "value": 18}
    return fields | {"then": list(then), "else": list(otherwise)}


class Run:
    """Runs steps on a clock of its own, and halts during its `halt_at`th skill or wait."""

    def __init__(self, steps, profile, halt_at=None, temperature=15):
        self.done, self.place = [], Place()
        self._left, self._clock, self._temperature = halt_at, 0, temperature
        tree = to_tree(fill(steps, profile), 1000)
        routine.validate(tree)
        self.result = routine.run(tree, self, self.place).result

    def now(self):
        return self._clock

    def halted(self):
        return self._left == 0

    def sleep(self, seconds):
        self._left = self._left and self._left - 1
        self._clock += seconds

    def perform(self, node):
        self._left = self._left and self._left - 1
        if not self.halted():
            self.done.append(tuple(node["arguments"].values()))
            self.place.hold(node, node["arguments"])

    def read(self, node):
        return self._temperature

    def report(self, path, detail):
        pass


@pytest.fixture(scope="module")
def shed(tmp_path_factory):
    return load_catalog(profiles_in(tmp_path_factory.mktemp("profiles"))).get("shed")


def cut(body, shed, halt_at):
    steps = from_tree({"version": 2, "body": body})
    first = Run(steps, shed, halt_at)
    undone, left = rest_of_routine(steps, reports.Place(**first.place.fields()["place"]), shed)
    return first, undone, left


@pytest.mark.parametrize(
    "body",
    [
        [sign("a"), WAIT, sign("b")],
        [repeat(3, sign("a"), repeat(2, sign("b"), sign("c")), WAIT), sign("d")],
        [every(10, 3, sign("a"), sign("b")), repeat(2, sign("c"))],
        [READ, sign("a"), repeat(2, if_cold([sign("b"), every(5, 2, sign("c"))], [sign("x")]))],
        [repeat(5, sign("a"), READ, if_cold([sign("b"), {"op": "exit"}]), sign("x"))],
    ],
)
def test_the_two_runs_together_do_each_step_once(shed, body):
    whole = Run(from_tree({"version": 2, "body": body}), shed).done
    for halt_at in range(1, len(whole) + 1):
        first, _, left = cut(body, shed, halt_at)
        assert first.result == "stopped"
        assert first.done + Run(left, shed).done == whole, halt_at


def test_a_condition_that_was_decided_stays_so_and_a_later_one_reads_anew(shed):
    body = [READ, if_cold([WAIT, sign("tidy")]), if_cold([sign("cold")], [sign("warm")])]
    _, _, left = cut(body, shed, 1)
    assert Run(left, shed, temperature=25).done == [("tidy",), ("warm",)]


def test_a_timer_keeps_its_period_and_an_endless_one_stays_endless(shed):
    _, _, (_, wait, gap, loop) = cut([every(10, None, sign("a"), sign("b"), WAIT)], shed, 2)
    assert (wait.seconds, gap, loop.times) == (7, Wait(seconds=3), None)


def relay(channel, on):
    return skill("relay", channel=channel, on=on)


@pytest.mark.parametrize(
    ("body", "halt_at", "set_again"),
    [
        ([ON, skill("lamp", on=True), WAIT, OFF], 3, [{"on": True}]),
        ([ON, WAIT, OFF], 1, []),
        ([ON, WAIT, OFF], 3, []),
        ([ON, OFF, WAIT], 3, []),
        ([relay(1, True), relay(2, True), relay(1, False)], 3, [{"channel": 2, "on": True}]),
    ],
)
def test_what_a_safe_value_undid_is_set_again_unless_it_is_next(shed, body, halt_at, set_again):
    _, undone, _ = cut(body, shed, halt_at)
    assert [one.arguments for one in undone] == set_again


def test_nothing_is_left_of_a_routine_that_reached_its_end(shed):
    assert cut([ON, {"op": "exit"}, OFF], shed, None)[1:] == ([], [])
