"""The text of a file."""

from __future__ import annotations

from services.documents.textfiles import decode
from services.model import MAX_TEXT_CHARACTERS, Refusal, SetupError

MAX_FILE_BYTES = 20_000_000


def extract_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """`name` gives the file's kind, and names it in a refusal."""
    if len(data) > MAX_FILE_BYTES:
        raise Refusal("body_too_large", f"{name} is too large; the limit is 20 MB.")
    try:
        text = decode(data, name, encoding)[0]
    except SetupError as error:
        raise Refusal("invalid_request", str(error)) from None
    if len(text) > MAX_TEXT_CHARACTERS:
        limit = f"{MAX_TEXT_CHARACTERS:,} characters"
        raise Refusal("text_too_long", f"{name} is too long; the limit is {limit}.")
    return text
