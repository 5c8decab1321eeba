"""Conditions, loops and timed walks, judged by what the agent's interpreter then does."""

from itertools import product

import pytest

from robot_agent import routine
from services.model import Limits, Plan, Refusal
from services.orders.explicit import plan_from_edit
from tests.orders.routing import BOARD, CAP, CATALOG, DUOS, refused, routed

BITTLE = CATALOG.get("bittle")


class Bench:
    """A robot whose sensors give these readings in turn, and then stay at the last."""

    def __init__(self, text, profile=BOARD, **readings):
        self.readings, self.time, self.sent = readings, 0, []
        tree = routed(text, profile).routine
        routine.validate(tree)
        self.outcome = routine.run(tree, self)

    def now(self):
        return self.time

    def halted(self):
        return False

    def sleep(self, seconds):
        self.time += seconds

    def perform(self, node):
        self.sent.append(node["send"])
        self.time += node["seconds"]

    def read(self, node):
        values = self.readings[node["sensor"]]
        return values.pop(0) if len(values) > 1 else values[0]

    def report(self, path, detail):
        pass


def sent_back(plan, profile, **limits):
    saved = Plan.model_validate_json(plan.model_dump_json())
    return plan_from_edit(
        saved, profile, Limits(**limits), catalog=CATALOG, routine_max_seconds=CAP
    )


@pytest.mark.parametrize(("word", "holds"), [("and", all), ("or", any)])
@pytest.mark.parametrize(("hot", "full"), list(product([False, True], repeat=2)))
def test_and_and_or_run_exactly_one_branch(word, holds, hot, full):
    text = f"if temp is above 28 {word} voltage is above 3, nod, otherwise wave. Light on."
    bench = Bench(text, temperature=[30 if hot else 20], voltage=[4 if full else 2])
    assert bench.sent == ["NOD" if holds([hot, full]) else "WAVE", "LIGHT 1"]


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("Every second read the voltage until it is above 1 V, then turn off the light", "LIGHT 0"),
        ("While the voltage is below 1 V, nod. Wave.", "NOD,NOD,WAVE"),
        ("只要电压低于1V就一直点头。挥手。", "NOD,NOD,WAVE"),
        ("nod every 2 s while the voltage is above 0 V and below 1 V, then wave", "NOD,NOD,WAVE"),
        ("repeat 2 times, nod, until the voltage is above 1, then wave", "NOD,NOD,WAVE"),
        ("repeat 9 times, nod, until the voltage is above 1, then wave", "NOD,NOD,NOD,WAVE"),
        ("每秒读取电压，若大于1，跳出循环，结束循环，点头", "NOD"),
        ("turn on the light until the voltage is above 1 V", "LIGHT 1,LIGHT 0"),
        ("turn on the light while the voltage is below 1 V", "LIGHT 1,LIGHT 1,LIGHT 0"),
        ("Nod when the voltage goes above 1 V. Wave.", "NOD,WAVE"),
        (
            "If the voltage is below 1, nod. Wait 2 s. If the voltage is above 0.5, wave.",
            "NOD,WAVE",
        ),
        ("If the voltage is above 1: nod. Wave.", ""),
        ("If the voltage is above 1, nod. Wave. Otherwise turn on the light.", "LIGHT 1"),
    ],
)
def test_each_step_runs_when_it_was_meant_to(text, sent):
    bench = Bench(text, voltage=[0.2, 0.8, 1.5])
    assert (",".join(bench.sent), bench.outcome.result) == (sent, "done")
    assert sent_back(routed(text, BOARD), BOARD).routine == routed(text, BOARD).routine


def test_the_answer_to_a_question_is_in_the_result():
    bench = Bench("What is the temperature?", temperature=[21.5])
    assert bench.outcome == ("done", "temperature = 21.5 °C")


def test_conditions_cannot_unfold_into_a_huge_tree():
    text = "if the voltage is above 1 or above 2 or above 3, " * 7 + "nod"
    assert "Use fewer" in str(refused(text, BOARD))


def test_a_timed_walk_lasts_that_long_and_comes_back_the_same():
    text = "往前走8秒后停下，然后坐下"
    plan = routed(text, BITTLE)
    walk, sit = plan.routine["body"]
    assert (walk["seconds"], walk["finish"], sit["name"]) == (8, "kbalance", "sit")
    assert "times a move" in plan.classic_refusal
    assert sent_back(plan, BITTLE) == plan


def test_a_timed_walk_keeps_to_the_stage_and_the_time_limit():
    assert routed("walk forward for 7.8 s", BITTLE, stage=3)
    assert refused("walk forward for 8 s", BITTLE, stage=3).code == "limit_exceeded"
    assert refused("walk forward for 8 s", BITTLE, max_seconds=7).code == "limit_exceeded"
    creeping = "repeat 9 times, walk forward for 0.1 s, go back"
    assert refused(creeping, BITTLE, stage=3).code == "limit_exceeded"


def test_a_walk_that_nothing_ends_cannot_be_timed_by_words_or_by_an_edit():
    assert "往前走" in str(refused("往前走8秒后停下", DUOS))
    plan = routed("wait 1 s, forward", DUOS)
    plan.routine["body"][1]["lasts"] = 8
    with pytest.raises(Refusal, match="cannot be timed"):
        sent_back(plan, DUOS)
