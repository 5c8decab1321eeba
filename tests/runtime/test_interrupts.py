import subprocess
import sys

import pytest

from tests.support.processes import ROOT

SIGNALLED_IN_A_FINALIZER = """
import signal, time
from services.runtime import interrupts

class Connection:
    def __del__(self):
        signal.raise_signal(signal.{signal})

interrupts.{setup}()
try:
    Connection()
    time.sleep(20)
except KeyboardInterrupt:
    print("tidied")
"""


@pytest.mark.parametrize(
    ("setup", "signal"),
    [
        ("repeat_lost_interrupts", "SIGINT"),
        ("interrupt_on_signals", "SIGINT"),
        ("interrupt_on_signals", "SIGTERM"),
    ],
)
def test_a_signal_that_lands_in_a_finalizer_still_interrupts(setup, signal):
    program = SIGNALLED_IN_A_FINALIZER.format(setup=setup, signal=signal)
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert (done.stdout, done.stderr) == ("tidied\n", "")
