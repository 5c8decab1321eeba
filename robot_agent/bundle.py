"""The agent as one file that a board downloads and runs."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import Any


@cache
def build_zipapp() -> bytes:
    """The same sources always give the same bytes."""
    sources = dict(_sources(resources.files("robot_agent"), "robot_agent"))
    sources["__main__.py"] = sources["robot_agent/__main__.py"]
    archive = io.BytesIO()
    archive.write(b"#!/usr/bin/env python3\n")
    # Stored, not deflated: a board's Python may have been built without zlib.
    with zipfile.ZipFile(archive, "w") as bundle:
        for name, source in sorted(sources.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            entry.external_attr = 0o644 << 16
            bundle.writestr(entry, source)
    return archive.getvalue()


def _sources(folder: Any, prefix: str) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _sources(entry, f"{prefix}/{entry.name}")
        elif entry.name.endswith(".py"):
            yield f"{prefix}/{entry.name}", entry.read_bytes()
