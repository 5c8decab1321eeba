"""Keeps forked workers from asking the system for its proxy, which can crash them on macOS.

Python asks the system only while the environment holds no proxy variable at all.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from urllib import request
from urllib.parse import urlsplit

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def system_proxy(environment: Mapping[str, str], urls: Iterable[str]) -> dict[str, str]:
    """The system's proxy as variables, with its exceptions among `urls`. Call it before a fork."""
    if _names_a_proxy(environment) or not (proxies := request.getproxies()):
        return {}
    direct = list(_LOOPBACK)
    for url in urls:
        with suppress(ValueError):  # the provider names a malformed address
            if (host := urlsplit(url).hostname) and request.proxy_bypass(host):
                direct.append(host)
    variables = {f"{scheme}_proxy": proxy for scheme, proxy in proxies.items()}
    return variables | {"no_proxy": ",".join(direct)}


def forbid_lookup() -> None:
    """From now on this process and its children take their proxy from the environment alone."""
    if not request.getproxies_environment():
        os.environ["no_proxy"] = ",".join(_LOOPBACK)


def _names_a_proxy(environment: Mapping[str, str]) -> bool:
    return any(name.lower().endswith("_proxy") and text for name, text in environment.items())
