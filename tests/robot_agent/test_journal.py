import os
from contextlib import closing

import pytest

from robot_agent.journal import Journal
from robot_agent.messages import StartError
from tests.robot_agent.stage import step

REST = step(0)


def result(command_id, number=1):
    return {"command_id": command_id, "step": number, "result": "done"}


def state(journal):
    return journal.agent_id, journal.current, journal.rest, journal.ended, list(journal.unanswered)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state" / "journal"


def test_a_write_torn_at_any_byte_leaves_the_state_before_it(path):
    with closing(Journal(path)) as journal:
        journal.begin("a", 1, REST)
        before, whole = state(journal), path.stat().st_size
        journal.record(result("a"), ends=True)
    data = path.read_bytes()
    torn = [data[:cut] for cut in range(whole, len(data), 3)]
    for content in [*torn, data[:whole] + b"\0" * 20 + data[whole + 20 :]]:
        path.write_bytes(content)
        with closing(Journal(path)) as journal:
            assert state(journal) == before


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda data: data.replace(b"journal 2", b"journal 3"), "newer agent"),
        (lambda data: data.replace(b'"step":1', b'"step":2'), "damaged"),
        (lambda data: data[:30], "damaged"),
        (lambda data: b"my notes\n", "not a journal"),
    ],
)
def test_an_unreadable_journal_is_refused_and_left_as_it_is(path, spoil, said):
    with closing(Journal(path)) as journal:
        journal.begin("a", 1, REST)
    path.write_bytes(spoiled := spoil(path.read_bytes()))
    with pytest.raises(StartError, match=said):
        Journal(path)
    assert path.read_bytes() == spoiled


def test_a_second_agent_is_locked_out(path):
    with closing(Journal(path)), pytest.raises(StartError, match="another agent"):
        Journal(path)


def test_a_step_is_synced_before_begin_returns(path, monkeypatch):
    synced = []
    with closing(Journal(path)) as journal:
        monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(path.read_bytes()))
        journal.begin("cmd_a", 1, REST)
    assert b"cmd_a" in synced[-1]


def test_it_stays_small_and_keeps_what_is_unanswered(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    with closing(Journal(path)) as journal:
        for number in range(3000):
            journal.begin(f"cmd_{number}", 1, REST)
            journal.record(result(f"cmd_{number}"), ends=True)
            if number:
                journal.answered(result(f"cmd_{number}"))
            assert path.stat().st_size < 100_000
    with closing(Journal(path)) as reopened:
        assert state(reopened) == state(journal)
        assert reopened.unanswered == [result("cmd_0")]


def test_a_full_disk_refuses_the_step_and_spoils_nothing(path, monkeypatch):
    write = os.write
    with closing(Journal(path)) as journal:
        with monkeypatch.context() as patch:
            patch.setattr(os, "write", lambda descriptor, data: write(descriptor, data[:9]))
            with pytest.raises(OSError, match="full"):
                journal.begin("a", 1, REST)
        journal.begin("b", 1, REST)
    with closing(Journal(path)) as reopened:
        assert reopened.current["command_id"] == "b"
