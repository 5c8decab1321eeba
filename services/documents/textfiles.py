"""Reads text files as people save them."""

from __future__ import annotations

from pathlib import Path

from services.model import Message, SetupError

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
            raise SetupError(Message("files.unknown_encoding", encoding=repr(encoding))) from None
        except UnicodeError:
            raise SetupError(
                Message("files.other_encoding", name=label, encoding=encoding)
            ) from None
    from charset_normalizer import from_bytes  # slow to import, and a typed text needs none

    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=_MOST_MESS).best()
    if match is None:
        raise SetupError(Message("files.not_text", name=label))
    return str(match), match.encoding
