import threading
import time

import gevent
import pytest

from providers import threadpool
from services.model import Refusal
from services.web import load
from services.web.load import Load


def test_the_loop_runs_while_a_long_text_is_read_and_a_long_line_refuses_new_work(monkeypatch):
    monkeypatch.setattr(load, "_LONGEST_READING_WAIT_SECONDS", 0)
    finish, busy = threading.Event(), Load(max_held=1)
    readers = [
        gevent.spawn(threadpool.run_in_thread, 20_000, lambda: finish.wait(60)) for _ in range(2)
    ]
    gevent.sleep(0.01)
    with pytest.raises(Refusal) as refused:
        busy.refuse_if_behind()
    assert (refused.value.code, refused.value.retry_after) == ("overloaded", 2)
    finish.set()
    assert [reader.get() for reader in readers] == [True, True]
    busy.refuse_if_behind()


def test_an_error_on_the_thread_reaches_the_caller_unprinted(capfd):
    with pytest.raises(ValueError, match="a story"):
        threadpool.run_in_thread(20_000, lambda: int("a story"))
    assert capfd.readouterr().err == ""


def test_a_loop_that_is_late_again_and_again_refuses_new_work(monkeypatch):
    monkeypatch.setattr(load, "_SAMPLE_SECONDS", 0.001)
    monkeypatch.setattr(load, "_LATE_SECONDS", 0.005)
    busy = Load(max_held=1)
    sampler = gevent.spawn(busy.run)
    for _ in range(12):
        gevent.sleep(0.001)
        time.sleep(0.02)
    sampler.kill()
    with pytest.raises(Refusal, match="too busy"):
        busy.refuse_if_behind()
