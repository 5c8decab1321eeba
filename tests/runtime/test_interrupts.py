import subprocess
import sys

import pytest

from tests.support.processes import ROOT

SIGNALLED = """
import functools, io, signal, time
from services.runtime import interrupts

send = functools.partial(signal.raise_signal, signal.{signal})

class Connection:
    def __del__(self):
        send()

class Reply(io.IOBase):
    close = staticmethod(send)

interrupts.{setup}()
try:
    {work}
    time.sleep(20)
except KeyboardInterrupt:
    print("tidied")
time.sleep(0.2)  # A repeat of an interrupt that was caught would land here.
print("left")
"""


@pytest.mark.parametrize(
    "work",
    [
        "send()",
        "Connection()",
        # Before Python 3.13, a file's finalizer does not report what it drops.
        "Reply()",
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
def test_a_signal_interrupts_once_even_if_it_lands_in_a_finalizer(setup, signal, work):
    program = SIGNALLED.format(setup=setup, signal=signal, work=work)
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert (done.stdout, done.stderr) == ("tidied\nleft\n", "")
