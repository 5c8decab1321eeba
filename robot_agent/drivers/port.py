"""A serial port as lines of text, through termios."""

from __future__ import annotations

import os
import sys
import time

from robot_agent.drivers.base import DriverError
from robot_agent.halt import Halt, readable

_MAX_LINE_BYTES = 4096
_HINTS: dict[type, str] = {
    FileNotFoundError: "; check the cable and --port",
    PermissionError: "; add this user to the dialout group",
    BlockingIOError: "; another program is using it",
}


def speed_of(baud: int) -> int:
    """The system's constant for a baud rate."""
    if sys.platform == "win32":
        raise DriverError("--driver serial needs Linux or macOS; run this agent on a board")
    import termios

    if speed := getattr(termios, f"B{baud}", 0):
        return speed
    raise DriverError(f"this system has no baud rate {baud}; choose another with --baud")


class Port:
    """An open serial port, locked against other programs."""

    def __init__(self, path: str, baud: int) -> None:
        speed = speed_of(baud)
        import fcntl  # Here, since Windows has neither.
        import termios

        self._path = path
        self._buffer = b""
        self._descriptor = -1
        try:
            self._descriptor = os.open(path, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            special = termios.tcgetattr(self._descriptor)[6]
            special[termios.VMIN], special[termios.VTIME] = 1, 0
            # Raw 8N1. Without HUPCL, closing does not lower DTR and RTS, which reboots a board.
            control = termios.CS8 | termios.CREAD | termios.CLOCAL
            settings = [0, 0, control, 0, speed, speed, special]
            termios.tcsetattr(self._descriptor, termios.TCSANOW, settings)
        except (OSError, termios.error) as error:
            self.close()
            hint = _HINTS.get(type(error), "")
            raise DriverError(f"cannot open serial port {path}: {error.args[-1]}{hint}") from None

    @property
    def closed(self) -> bool:
        return self._descriptor < 0

    def close(self) -> None:
        if not self.closed:
            os.close(self._descriptor)
            self._descriptor = -1

    def write(self, text: str) -> None:
        """In one write, since a board may take a pause for the end of a command."""
        data = text.encode()
        self._buffer = b""
        try:
            written = os.write(self._descriptor, data)
        except OSError as error:
            raise self._lost(error.strerror) from None
        if written < len(data):
            raise self._lost("the board is not reading")

    def line(self, deadline: float, halt: Halt | None = None) -> str | None:
        """The next line that is not blank, or None at the deadline or on a halt."""
        while True:
            while b"\n" in self._buffer:
                line, self._buffer = self._buffer.split(b"\n", 1)
                if text := line.decode(errors="replace").strip():
                    return text
            ready = readable([self._descriptor, halt] if halt else [self._descriptor], deadline)
            if ready != [self._descriptor]:
                return None
            self._receive()
            # A board that never stops talking must not hold the caller past its deadline.
            if b"\n" not in self._buffer and time.monotonic() > deadline:
                return None

    def waiting(self) -> list[str]:
        """The lines that have already arrived, which are taken out of the input."""
        for _ in range(64):
            if not readable([self._descriptor], 0):
                break
            self._receive()
        *lines, self._buffer = self._buffer.split(b"\n")
        return [text for line in lines if (text := line.decode(errors="replace").strip())]

    def _receive(self) -> None:
        try:
            data = os.read(self._descriptor, _MAX_LINE_BYTES)
        except BlockingIOError:
            return
        except OSError as error:
            raise self._lost(error.strerror) from None
        if not data:
            raise self._lost("it was disconnected")
        self._buffer = self._buffer[-_MAX_LINE_BYTES:] + data.replace(b"\r", b"\n")

    def _lost(self, cause: str | None) -> DriverError:
        self.close()
        return DriverError(f"lost serial port {self._path}: {cause}")
