"""Placeholders in a serial line or a program's arguments."""

from __future__ import annotations

import json
import re

from robot_agent.drivers.base import Sensor, Step
from robot_agent.messages import StartError

_NAMES = ("send", "name", "action", "seconds", "arguments")
# Other braces stay as they are, so that a template can hold JSON.
PLACEHOLDER = re.compile(r"\{(\w+)\}")


def check(template: str, flag: str) -> None:
    for name in PLACEHOLDER.findall(template):
        if name not in _NAMES:
            known = ", ".join(f"{{{one}}}" for one in _NAMES)
            raise StartError(f"{flag} has {{{name}}}; the placeholders are {known}")


def fill(template: str, subject: Step | Sensor) -> str:
    values = {"send": subject.send, "name": subject.name}
    if isinstance(subject, Step):
        values["action"] = "" if subject.action is None else str(subject.action)
        values["seconds"] = f"{subject.seconds:g}"
        values["arguments"] = json.dumps(dict(subject.arguments))
    return PLACEHOLDER.sub(lambda match: values.get(match[1], ""), template)
