import subprocess
import sys

import pytest

from tests.support.processes import ROOT

SIGNALLED = """
import functools, io, signal, threading, time
from services.runtime import interrupts

send = functools.partial(signal.raise_signal, signal.{signal})

class Connection:
    def __del__(self):
        send()

class Reply(io.IOBase):
    close = staticmethod(send)

def retake(lock):
    try:
        lock.acquire()
        send()
    finally:
        lock.acquire()

retake_in_a_library = type(retake)(retake.__code__, {{"__name__": "library", "send": send}})

interrupts.{setup}()
try:
    {work}
    time.sleep(20)
except KeyboardInterrupt:
    print("tidied")
time.sleep(0.5)  # A repeat of an interrupt that was caught would land here.
print("left")
"""


def output_of(program):
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True
    )
    return done.stdout, done.stderr


@pytest.mark.parametrize(
    "work",
    [
        "send()",
        "Connection()",
        # Before Python 3.13, a file's finalizer does not report what it drops.
        "Reply()",
        "retake_in_a_library(threading.Lock())",
    ],
)
@pytest.mark.parametrize(
    ("setup", "signal"),
    [
        ("repeat_lost_interrupts", "SIGINT"),
        ("interrupt_on_signals", "SIGINT"),
        ("interrupt_on_signals", "SIGTERM"),
    ],
)
def test_a_signal_interrupts_once_wherever_it_lands(setup, signal, work):
    program = SIGNALLED.format(setup=setup, signal=signal, work=work)
    assert output_of(program) == ("tidied\nleft\n", "")


def test_a_second_signal_lets_tidying_up_finish():
    work = "try: send()\n    finally: send(); print('finished')"
    program = SIGNALLED.format(setup="interrupt_on_signals", signal="SIGTERM", work=work)
    assert output_of(program) == ("finished\ntidied\nleft\n", "")


def test_a_signal_leaves_no_queue_locked():
    work = """import queue, sys
    def land_once_the_lock_is_taken(frame, event, _):
        if event == "c_return" and frame.f_code is threading.Condition.__enter__.__code__:
            signal.getsignal(signal.SIGINT)(signal.SIGINT, frame)
    pool = queue.Queue()
    sys.setprofile(land_once_the_lock_is_taken)
    try: pool.put(1)
    finally: print(pool.mutex.locked())"""
    program = SIGNALLED.format(setup="repeat_lost_interrupts", signal="SIGINT", work=work)
    assert output_of(program) == ("False\ntidied\nleft\n", "")
