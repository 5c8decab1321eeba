"""The text of a file: plain, Markdown, HTML, Word or subtitles."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import PurePath

from services.documents.cleaning import clean
from services.documents.html_tags import is_page
from services.documents.subtitles import is_subtitles
from services.documents.textfiles import decode
from services.model import MAX_TEXT_CHARACTERS, Refusal, SetupError

MAX_FILE_BYTES = 20_000_000
# With markup, but without pictures. A saved web page is mostly scripts and styles.
_MOST_PAGE_CHARACTERS = 2_000_000
_MOST_TAGS = 50_000
_MOST_MARKED_UP_CHARACTERS = 200_000
_MOST_LINES = 20_000

_PAGES = (".html", ".htm", ".xhtml")
_SUBTITLES = (".srt", ".vtt")
_MARKED_UP = (".md", ".markdown", *_PAGES, *_SUBTITLES)
_EMBEDDED_PICTURE = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=]+")
_OTHER_FORMATS = {
    b"%PDF-": "is a PDF. Copy its text and paste it, or export it as .docx or .txt.",
    b"\xd0\xcf\x11\xe0": "is an old Word file (.doc), or has a password. "
    "Save it as .docx with no password.",
    b"{\\rtf": "is Rich Text (.rtf). Save it as .docx or .txt.",
    b"\x89PNG": "is a picture. Type or paste its text.",
    b"\xff\xd8\xff": "is a picture. Type or paste its text.",
}


def extract_text(
    data: bytes,
    name: str,
    encoding: str | None = None,
    on_guess: Callable[[str], None] = lambda encoding: None,
) -> str:
    """`name` hints at the format. `on_guess` is told of a guessed encoding that is not Unicode."""
    if len(data) > MAX_FILE_BYTES:
        limits = f"{MAX_FILE_BYTES // 1_000_000} MB and {MAX_TEXT_CHARACTERS:,} characters"
        raise Refusal("body_too_large", f"{name} is too large; the limits are {limits}.")
    for signature, remedy in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Refusal("unreadable_file", f"{name} {remedy}")
    suffix = PurePath(name).suffix.lower()
    if suffix == ".docx" or data.startswith(b"PK\x03\x04"):
        from services.documents.word import read_word

        text = read_word(data, name)
    else:
        try:
            text, taken = decode(data, name, encoding)
        except SetupError as error:
            raise Refusal("unreadable_file", str(error)) from None
        if encoding is None and not taken.startswith(("utf", "ascii")):
            on_guess(taken)
    if suffix in _SUBTITLES and not is_subtitles(text.replace("\r", "\n")):
        example = "00:00:01,000 --> 00:00:03,000"
        message = f"{name} has no time codes such as {example}. If it is plain text, name it .txt."
        raise Refusal("unreadable_file", message)
    if suffix in _MARKED_UP or len(text) > MAX_TEXT_CHARACTERS:
        text = _without_markup(text, name, page=suffix in _PAGES or is_page(text))
    if len(text) > MAX_TEXT_CHARACTERS:
        raise _too_long(name)
    return text


def _without_markup(text: str, name: str, page: bool) -> str:
    text = _EMBEDDED_PICTURE.sub("", text)
    if page and (len(text) > _MOST_PAGE_CHARACTERS or text.count("<") > _MOST_TAGS):
        raise Refusal("body_too_large", f"{name} is too large a page. Copy the story and paste it.")
    if not page and (len(text) > _MOST_MARKED_UP_CHARACTERS or text.count("\n") > _MOST_LINES):
        raise _too_long(name)
    return clean(text, page=page).text


def _too_long(name: str) -> Refusal:
    limit = f"{MAX_TEXT_CHARACTERS:,} characters"
    return Refusal("text_too_long", f"{name} is too long; the limit is {limit}.")
