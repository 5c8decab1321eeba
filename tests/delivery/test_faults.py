"""The short form of `python -m benchmarks.faults`."""

import pytest

from benchmarks.faults.audit import violations
from benchmarks.faults.outages import run_outages
from benchmarks.faults.run import FaultRun
from benchmarks.faults.shows import ShowRun, show_violations

PARTS = {"web worker", "planner", "redis"}


@pytest.mark.timeout(900)
def test_no_promise_breaks_under_stops_kills_and_bad_wifi(tmp_path):
    outcome = FaultRun(tmp_path, commands=80, robots=4, pause=1).run()
    assert outcome.violations == []
    assert outcome.ends["done"] > 0
    assert outcome.lines > 0
    assert set(outcome.kills) >= PARTS | {"agent"}


@pytest.mark.timeout(900)
def test_with_short_outages_alone_every_command_is_done(tmp_path):
    outcome = FaultRun(tmp_path, commands=60, robots=4, harsh=False, pause=1).run()
    assert (outcome.violations, outcome.ends) == ([], {"done": 60})
    assert set(outcome.kills) >= PARTS


@pytest.mark.timeout(900)
@pytest.mark.parametrize(("store", "more"), [("sentinel", set()), ("cluster", {"slot"})])
def test_no_promise_breaks_while_primaries_die_and_slots_move(tmp_path, store, more):
    outcome = FaultRun(tmp_path, commands=80, robots=4, pause=1, store=store).run()
    assert outcome.violations == []
    assert outcome.ends["done"] > 0
    assert set(outcome.kills) >= PARTS | more


@pytest.mark.timeout(900)
@pytest.mark.parametrize("store", ["single", "cluster"])
def test_no_promise_breaks_in_shows(tmp_path, store):
    outcome = ShowRun(tmp_path, commands=4, robots=4, store=store).run()
    assert outcome.violations == []
    assert (outcome.ends.total(), outcome.steps > 0) == (4, True)


@pytest.mark.parametrize(
    ("record", "done_at", "found"),
    [("cmd_a step=1", "1", []), ("", "1", ["out of step"]), ("cmd_a step=1", "3", ["out of step"])],
)
def test_the_audit_finds_a_member_that_did_not_wait(record, done_at, found):
    steps = [{"kind": "move", "at": at, "seconds": 1} for at in (0, 1)]
    parts = [{"robot_id": name, "steps": [index]} for index, name in enumerate("ab")]
    show = {
        "state": "done",
        "members": [{"command_id": f"cmd_{name}", "state": "done"} for name in "ab"],
        "plan": {"performance": {"steps": steps}, "parts": parts},
    }
    timelines = {
        "a": [{"step": 1, "result": "done", "at": done_at}],
        "b": [{"step": 1, "result": "started", "at": "2"}],
    }
    broken = show_violations(show, {"a": record, "b": "cmd_b step=1"}, timelines)
    assert [one.partition(":")[0] for one in broken] == found


def test_the_outage_audit_notices_an_agent_that_does_not_pause(tmp_path):
    found = run_outages(tmp_path, ["full"], pausing=False)
    assert found
    assert all("after a stop that was not stored" in one for one in found)


@pytest.mark.parametrize(
    ("record", "state", "found"),
    [
        ("a1 a2 b1 b2", "done", None),
        ("a1 a1 a2 b1 b2", "done", "twice"),
        ("b1 b2 a1 a2", "done", "out of order"),
        ("a2", "failed", "out of order"),
        ("stop a1", "cancelled", "after a stop"),
        ("a1 stop resume a2", "cancelled", "after a stop"),
        ("a1 a2 b1", "done", "done but not performed"),
        ("c1", "failed", "never accepted"),
        ("a1", "running", "never ended"),
    ],
)
def test_the_audit_finds_each_kind_of_broken_promise(record, state, found):
    notes = {"stop": "agent: stop seen", "resume": "agent: resumed"}
    lines = [
        notes.get(word) or f"cmd_{word[0]} step={word[1]} segment=1 action={word[1]}"
        for word in record.split()
    ]
    commands = [{"command_id": f"cmd_{x}", "state": state, "action_sequence": [1, 2]} for x in "ab"]
    kinds = [one.partition(":")[0] for one in violations("\n".join(lines), commands)]
    assert next(iter(kinds), None) == found


@pytest.mark.parametrize(
    ("record", "found"),
    [("0 2", []), ("0 0", ["twice"]), ("0 stop resume 2", ["after a stop"])],
)
def test_the_audit_listens_to_the_words_too(record, found):
    notes = {"stop": "agent: stop seen", "resume": "agent: resumed"}
    lines = [notes.get(word) or f"cmd_a say={word} text=Hello." for word in record.split()]
    assert [one.partition(":")[0] for one in violations("\n".join(lines), [])] == found
