"""Reads text files as people save them."""

from __future__ import annotations

from pathlib import Path

from services.model import SetupError

# gb18030 includes GBK, and cp950 is Big5 as Windows writes it.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp950", "cp1252"]
# The library's default refuses some real stories for their rare characters.
_MOST_MESS = 0.5


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))[0]


def read_bytes(path: Path, limit: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise SetupError(f"{path} cannot be read: {error.strerror}.") from None


def decode(data: bytes, label: str, encoding: str | None = None) -> tuple[str, str]:
    """The text and the encoding that was taken. `label` names the bytes' source in an error."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), encoding
        except LookupError:
            raise SetupError(f"There is no encoding {encoding!r}. Try gbk or big5.") from None
        except UnicodeError:
            raise SetupError(f"{label} is not {encoding} text.") from None
    from charset_normalizer import from_bytes  # slow to import, and a typed text needs none

    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=_MOST_MESS).best()
    if match is None:
        raise SetupError(f"{label} is not text in a known encoding. Save it as UTF-8.")
    return str(match), match.encoding
