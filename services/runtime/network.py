"""Addresses as people and robots must type them."""

from __future__ import annotations

import socket
from ipaddress import ip_address

import psutil

_EVERYWHERE = ("0.0.0.0", "::")


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def local_url(listening_on: str, port: int) -> str:
    """For a client on the service's own machine."""
    return url_of("127.0.0.1" if listening_on in _EVERYWHERE else listening_on, port)


def reachable_url(listening_on: str, port: int) -> str | None:
    """For a robot. Of several networks it takes the highest: 192.168 is the usual Wi-Fi."""
    if listening_on not in _EVERYWHERE:
        return url_of(listening_on, port)
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        ip_address(one.address)
        for name, found in psutil.net_if_addrs().items()
        for one in found
        if name in running and one.family == socket.AF_INET
    ]
    usable = [str(one) for one in addresses if not (one.is_loopback or one.is_link_local)]
    return url_of(max(usable), port) if usable else None
