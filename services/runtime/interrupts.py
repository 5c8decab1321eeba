"""Makes Ctrl-C, and the signals that mean the same, reach the code that tidies up.

Python drops an exception that is raised in a finalizer, such as the one that closes an HTTP reply.
For a file object it does so without even a report, so the interrupt itself has to notice.
"""

from __future__ import annotations

import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable

_AFTER_THE_FINALIZER_SECONDS = 0.02
_OUR_PACKAGES = ("services", "__main__")


class _Interrupt(KeyboardInterrupt):
    """Sends the signal again if it is thrown away before it has reached the program."""

    def __init__(self, handler: Callable[..., None]) -> None:
        super().__init__()
        self._handler = handler

    def __del__(self) -> None:
        frames = traceback.walk_tb(self.__traceback__)
        modules = {frame.f_globals.get("__name__", "") for frame, _ in frames} - {__name__}
        if not any(module.partition(".")[0] in _OUR_PACKAGES for module in modules):
            signal.signal(signal.SIGINT, self._handler)
            threading.Timer(_AFTER_THE_FINALIZER_SECONDS, _signal_again).start()


def interrupt_on_signals() -> None:
    """SIGTERM and SIGHUP act as Ctrl-C does. Only the first counts, so that tidying up finishes."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    # It is ignored under nohup.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)

    def interrupt(*_: object) -> None:
        for number in numbers:
            signal.signal(number, lambda *_: None)
        raise _Interrupt(interrupt)

    for number in numbers:
        signal.signal(number, interrupt)
    sys.unraisablehook = _report_unless_interrupt


def repeat_lost_interrupts() -> None:
    """Every Ctrl-C counts. In a background job, which ignores them, none does."""

    def interrupt(*_: object) -> None:
        raise _Interrupt(interrupt)

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, interrupt)
        sys.unraisablehook = _report_unless_interrupt


def _report_unless_interrupt(lost: sys.UnraisableHookArgs) -> None:
    if isinstance(lost.exc_value, _Interrupt):
        lost.exc_value.__traceback__ = None  # It is lost even if the finalizer was one of ours.
    else:
        sys.__unraisablehook__(lost)


def _signal_again() -> None:
    if sys.platform == "win32":  # There `kill` ends the process on the spot.
        signal.raise_signal(signal.SIGINT)
    else:
        os.kill(os.getpid(), signal.SIGINT)
