"""Keeps tables that are slow to build from the word lists, beside Python's own bytecode."""

from __future__ import annotations

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

_T = TypeVar("_T")


def prepared(name: str, folder: Path, build: Callable[[], _T]) -> _T:
    """What `build` returns, which must follow from the files in `folder` and this package alone.

    It is built again when any of those changes, and at each start where nothing can be saved.
    """
    file = folder / "__pycache__" / f"{name}.{sys.implementation.cache_tag}.pickle"
    sources = _sources(folder), _sources(Path(__file__).parent)
    # A damaged pickle can raise nearly anything.
    with suppress(Exception), file.open("rb") as saved:
        if pickle.load(saved) == sources:
            table: _T = pickle.load(saved)
            return table
    table = build()
    with suppress(OSError):
        file.parent.mkdir(exist_ok=True)
        draft = file.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(sources) + pickle.dumps(table))
        draft.replace(file)
    return table


@cache
def _sources(folder: Path) -> list[tuple[str, int, int]]:
    files = sorted((*folder.glob("*.py"), *folder.rglob("*.toml")))
    return [(file.name, (status := file.stat()).st_size, status.st_mtime_ns) for file in files]
