"""Makes Ctrl-C, and the signals that mean the same, reach the code that tidies up."""

from __future__ import annotations

import os
import signal
import sys
import threading

_AFTER_THE_FINALIZER_SECONDS = 0.02


def interrupt_on_signals() -> None:
    """SIGTERM and SIGHUP act as Ctrl-C does. Only the first counts, so that tidying up finishes."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    # It is ignored under nohup.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)

    def interrupt(*_: object) -> None:
        for number in numbers:
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt

    for number in numbers:
        signal.signal(number, interrupt)
    repeat_lost_interrupts()


def repeat_lost_interrupts() -> None:
    """Python drops a Ctrl-C that lands in a finalizer, such as one that closes a connection."""
    handler, report = signal.getsignal(signal.SIGINT), sys.unraisablehook

    def repeat(lost: sys.UnraisableHookArgs) -> None:
        if lost.exc_type is not KeyboardInterrupt:
            report(lost)
            return
        signal.signal(signal.SIGINT, handler)
        threading.Timer(_AFTER_THE_FINALIZER_SECONDS, _interrupt).start()

    sys.unraisablehook = repeat


def _interrupt() -> None:
    if sys.platform == "win32":  # There `kill` ends the process on the spot.
        signal.raise_signal(signal.SIGINT)
    else:
        os.kill(os.getpid(), signal.SIGINT)
