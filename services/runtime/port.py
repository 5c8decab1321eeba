"""Opens the port before anything starts, so that a taken port gives one clear error."""

from __future__ import annotations

import errno
import os
import socket
import time

from services.model import SetupError


class PortTaken(SetupError):
    """Another program listens on the port."""


def listen(host: str, port: int, *, patience: float = 0) -> socket.socket:
    """Retries for `patience` seconds: a killed service's workers hold the port for a moment."""
    deadline = time.monotonic() + patience
    while True:
        try:
            return socket.create_server(
                (host, port),
                family=socket.AF_INET6 if ":" in host else socket.AF_INET,
                backlog=socket.SOMAXCONN,
                dualstack_ipv6=host == "::",
            )
        except (OSError, ValueError, TypeError) as error:
            code = getattr(error, "errno", None)
            if code != errno.EADDRINUSE or time.monotonic() >= deadline:
                kind = PortTaken if code == errno.EADDRINUSE else SetupError
                raise kind(_explain(host, port, code)) from None
        time.sleep(0.05)


def _explain(host: str, port: int, code: int | None) -> str:
    another = "name another with --port or WEBHOOK_PORT."
    if code == errno.EADDRINUSE:
        return f"Port {port} is taken. Stop the program that uses it, or {another}"
    if code in (errno.EACCES, errno.EPERM):
        return f"Port {port} may not be used ({os.strerror(code)}): {another}"
    return (
        f"{host!r} is not an address of this machine. "
        "Set --host or WEBHOOK_HOST to 127.0.0.1, or to 0.0.0.0 for robots on the network."
    )
