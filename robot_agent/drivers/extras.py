"""The packages that some drivers need, which the agent does not bring along."""

from __future__ import annotations

import importlib
import sys

from robot_agent.messages import StartError

# By driver: a module that only a fit version has, what to install, and the oldest Python for it.
_NEEDS = {
    "mqtt": ("paho.mqtt.enums", "paho-mqtt>=2.1,<3", (3, 9)),
    "mcp": ("mcp.client.client", "mcp>=2,<3", (3, 10)),
}


def require(driver: str) -> None:
    module, package, python = _NEEDS[driver]
    if sys.version_info < python:
        raise StartError(f"{driver} needs Python {python[0]}.{python[1]} or later, and {package}")
    try:
        importlib.import_module(module)
    except ImportError:
        raise StartError(
            f"{driver} needs a package; run: {sys.executable} -m pip install '{package}'"
        ) from None
