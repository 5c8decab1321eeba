import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from providers import process as process_module
from providers.base import ProviderError
from providers.process import ModelProcess
from tests.providers.semantic.scripts import run_script

ECHO = str(Path(__file__).with_name("echo.py"))


@pytest.fixture
def gate(tmp_path):
    return tmp_path / "gate"


@pytest.fixture
def loading(gate):
    with closing(ModelProcess([ECHO, str(gate)])) as process:
        yield process


@pytest.fixture
def process(loading, gate):
    gate.touch()
    loading.ask(None)
    return loading


def test_threads_share_one_child_and_each_gets_its_own_reply(process):
    questions = [f"{number}问" * 20_000 for number in range(30)]
    with ThreadPoolExecutor(8) as pool:
        pids, echoes = zip(*pool.map(process.ask, questions), strict=True)
    assert (len(set(pids)), list(echoes)) == (1, questions)


def test_a_caller_keeps_its_deadline_while_the_model_loads(loading, gate):
    with pytest.raises(ProviderError, match="still loading"):
        loading.ask("early", time.monotonic() + 0.05)
    gate.touch()
    assert loading.ask("later")[1] == "later"


def test_a_late_reply_does_not_reach_the_next_caller(process, gate):
    with pytest.raises(ProviderError, match="did not answer in time"):
        process.ask("wait", time.monotonic() + 0.2)
    gate.unlink()
    assert process.ask("next")[1] == "next"


def test_a_killed_child_is_replaced_without_losing_the_question(process):
    first, _ = process.ask("one")
    psutil.Process(first).kill()
    second, echo = process.ask("two")
    assert (echo, second != first, psutil.pid_exists(first)) == ("two", True, False)


def test_a_question_that_always_kills_the_child_fails_alone(process):
    with pytest.raises(ProviderError, match="its process ended"):
        process.ask("crash")
    assert process.ask("next")[1] == "next"


def test_a_hung_child_is_replaced(process, monkeypatch):
    hung, _ = process.ask("one")
    monkeypatch.setattr(process_module, "_HUNG_SECONDS", 2)
    psutil.Process(hung).suspend()
    assert process.ask("two")[0] != hung


def test_a_failed_load_gives_its_cause_and_is_tried_again(gate):
    gate.write_text("no network")
    with closing(ModelProcess([ECHO, str(gate)])) as process:
        with pytest.raises(ProviderError, match="no network"):
            process.ask("one")
        gate.write_text("")
        assert process.ask("two")[1] == "two"


def test_closing_ends_the_child_and_refuses_further_questions(process):
    pid, _ = process.ask("one")
    process.close()
    assert not psutil.pid_exists(pid)
    with pytest.raises(ProviderError, match="closed"):
        process.ask("two")


def test_under_gevent_others_run_during_a_call_and_abandoned_calls_harm_nobody(gate):
    gate.touch()
    script = """
        from gevent import monkey; monkey.patch_all()
        import sys, pathlib, gevent
        from providers.process import ModelProcess

        gate = pathlib.Path(sys.argv[2])
        process = ModelProcess(sys.argv[1:])
        mid_call = gevent.spawn(process.ask, "wait")
        while not gate.with_name("waiting").exists():  # never ends if the call blocks the loop
            gevent.sleep(0.01)
        with gevent.Timeout(0.05, False):
            process.ask("timed out")
        questions = [str(number) * 100_000 for number in range(20)]
        callers = [gevent.spawn(process.ask, question) for question in questions]
        gevent.sleep(0.01)
        gevent.killall([mid_call, *callers[::2]])
        gate.unlink()
        print([caller.get()[1] for caller in callers[1::2]] == questions[1::2])
    """
    assert run_script(script, ECHO, gate) == "True"
