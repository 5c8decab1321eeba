"""Makes Ctrl-C, and the signals that mean the same, reach the code that tidies up.

An interrupt can land anywhere. Python drops one that lands in a finalizer, such as an HTTP reply's.
One that lands just after a library has taken a lock may leave it waiting for that lock for ever.
So the signal is sent again until its interrupt has reached the program's own code.
"""

from __future__ import annotations

import _thread
import os
import signal
import sys
import time
import traceback
from threading import Condition
from types import FrameType

_REPEAT_SECONDS = 0.25
_OUR_PACKAGES = ("services", "__main__")
# An interrupt in these would leave a queue locked, and urllib3 empties its queues at exit.
_HOLDS_A_LOCK = (Condition.__enter__.__code__, Condition.__exit__.__code__)


def interrupt_on_signals() -> None:
    """SIGTERM and SIGHUP act as Ctrl-C does. Only the first counts, so that tidying up finishes."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    # It is ignored under nohup.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    _Interrupter(once=True).install(numbers)


def repeat_lost_interrupts() -> None:
    """Every Ctrl-C counts. In a background job, which ignores them, none does."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        _Interrupter(once=False).install([signal.SIGINT])


class _Interrupter:
    """Raises KeyboardInterrupt for a signal, and sees that it arrives."""

    def __init__(self, *, once: bool) -> None:
        self._once = once
        self._latest = KeyboardInterrupt()

    def install(self, numbers: list[signal.Signals]) -> None:
        for number in numbers:
            signal.signal(number, self._interrupt)
        sys.unraisablehook = self._dropped

    def _interrupt(self, _: int, frame: FrameType | None) -> None:
        if self._once and self._has_arrived():
            return
        self._latest = KeyboardInterrupt()
        # `threading` takes locks, which a signal handler must not.
        _thread.start_new_thread(self._repeat_if_lost, (self._latest,))
        if not (frame and frame.f_code in _HOLDS_A_LOCK):
            raise self._latest

    def _has_arrived(self) -> bool:
        frames = traceback.walk_tb(self._latest.__traceback__)
        modules = {frame.f_globals.get("__name__", "") for frame, _ in frames} - {__name__}
        return any(module.partition(".")[0] in _OUR_PACKAGES for module in modules)

    def _dropped(self, lost: sys.UnraisableHookArgs) -> None:
        if lost.exc_value is self._latest:
            self._latest.__traceback__ = None  # It has not arrived, even if the finalizer was ours.
        else:
            sys.__unraisablehook__(lost)

    def _repeat_if_lost(self, interrupt: KeyboardInterrupt) -> None:
        time.sleep(_REPEAT_SECONDS)
        if interrupt is not self._latest or self._has_arrived():
            return
        if sys.platform == "win32":  # There `kill` ends the process on the spot.
            signal.raise_signal(signal.SIGINT)
        else:
            os.kill(os.getpid(), signal.SIGINT)
