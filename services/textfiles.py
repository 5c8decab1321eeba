"""Reads text files as people save them."""

from __future__ import annotations

from pathlib import Path

from charset_normalizer import from_bytes

from services.model import SetupError

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]


def read_text(path: Path) -> str:
    match = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS).best()
    if match is None:
        raise SetupError(f"{path} is not text in a known encoding. Save it as UTF-8.")
    return str(match)
