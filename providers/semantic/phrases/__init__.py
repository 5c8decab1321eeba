"""The shipped example phrases, on which the classifiers are fitted."""

from __future__ import annotations

from functools import cache
from importlib import resources
from typing import Literal

import tomli

from providers.language.normalize import fold


@cache
def phrases(topic: Literal["concepts", "emotions"]) -> dict[str, tuple[str, ...]]:
    document = tomli.loads((resources.files(__name__) / f"{topic}.toml").read_text("utf-8"))
    return {name: tuple(fold(lines).splitlines()) for name, lines in document.items()}
