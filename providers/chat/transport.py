"""What the providers that speak HTTP share."""

from __future__ import annotations

import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter, Retry
from requests.structures import CaseInsensitiveDict

from providers.base import ProviderError, Usage
from providers.errors import Busy

_CONNECT_SECONDS = 5  # a lost handshake is better tried again than waited for
_LONGEST_SILENCE_SECONDS = 86_400
_POOLED_CONNECTIONS = 1024  # the chain bounds the calls; a smaller pool would only log warnings

# Routers drop idle connections silently, and the next story would wait on a dead one.
_SOCKET_OPTIONS = [
    (socket.IPPROTO_TCP, socket.TCP_NODELAY, 1),
    (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
    *(
        (socket.IPPROTO_TCP, getattr(socket, name), 30)
        for name in ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL")
        if hasattr(socket, name)
    ),
]


def open_session(base_url: str) -> requests.Session:
    session = requests.Session()
    adapter = HTTPAdapter()
    adapter.init_poolmanager(1, _POOLED_CONNECTIONS, socket_options=_SOCKET_OPTIONS)
    session.mount("http://", adapter)
    session.mount("https://", adapter)
    # A desktop's HTTP_PROXY cannot reach this machine's own server.
    with suppress(ValueError):
        session.trust_env = urlsplit(base_url).hostname not in ("localhost", "127.0.0.1", "::1")
    return session


def public_address(url: str) -> str:
    """The URL without its password or query, to be shown to anyone."""
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}".rstrip("/")


def timeouts(deadline: float) -> tuple[float, float]:
    left = min(deadline - time.monotonic(), _LONGEST_SILENCE_SECONDS)
    if left <= 0:
        raise ProviderError("no time was left to ask it.", permanent=False)
    return min(left, _CONNECT_SECONDS), left


def busy(message: str, headers: Mapping[str, str] | None) -> Busy:
    header = CaseInsensitiveDict(headers).get("Retry-After", "0")
    with suppress(Exception):  # a malformed header says nothing
        return Busy(message, Retry().parse_retry_after(header))
    return Busy(message)


def one_call(input_tokens: object, output_tokens: object) -> Usage:
    counts = (count if isinstance(count, int) else 0 for count in (input_tokens, output_tokens))
    return Usage(1, *counts)


def network_failure(
    error: requests.RequestException, address: str, setting: str, advice: str
) -> ProviderError:
    """The exception's own text is left out: it may hold the key."""
    if isinstance(error, requests.exceptions.InvalidHeader):
        return ProviderError("the key holds a line break. Copy it again.", permanent=True)
    if isinstance(error, requests.exceptions.InvalidURL | requests.exceptions.InvalidSchema):
        return ProviderError(f"{address} is not a usable URL. Check {setting}.", permanent=True)
    if isinstance(error, requests.exceptions.SSLError):
        return Busy(f"TLS to {address} failed. Check the clock, the Wi-Fi's login and {setting}.")
    if isinstance(error, requests.exceptions.ProxyError):
        return Busy(f"the proxy cannot reach {address}. Check HTTPS_PROXY and NO_PROXY.")
    if isinstance(error, requests.ReadTimeout):
        return Busy(f"{address} did not answer in time. Raise MODEL_TIMEOUT_SECONDS.")
    return Busy(f"cannot reach {address}. {advice}, and check {setting}.")
