"""The text of a file: plain, Markdown, HTML, Word or subtitles."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import PurePath

from services.documents.cleaning import clean
from services.documents.html_tags import is_page
from services.documents.subtitles import is_subtitles
from services.documents.textfiles import decode
from services.model import MAX_TEXT_CHARACTERS, Message, Refusal, SetupError, message_of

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
    b"%PDF-": "files.pdf",
    b"\xd0\xcf\x11\xe0": "files.old_word",
    b"{\\rtf": "files.rich_text",
    b"\x89PNG": "files.picture",
    b"\xff\xd8\xff": "files.picture",
}


def extract_text(
    data: bytes,
    name: str,
    encoding: str | None = None,
    on_guess: Callable[[str], None] = lambda encoding: None,
) -> str:
    """`name` hints at the format. `on_guess` is told of a guessed encoding that is not Unicode."""
    if len(data) > MAX_FILE_BYTES:
        raise Refusal(
            "body_too_large",
            Message(
                "files.too_large",
                name=name,
                megabytes=MAX_FILE_BYTES // 1000000,
                limit=MAX_TEXT_CHARACTERS,
            ),
        )
    for signature, code in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Refusal("unreadable_file", Message(code, name=name))
    suffix = PurePath(name).suffix.lower()
    if suffix == ".docx" or data.startswith(b"PK\x03\x04"):
        from services.documents.word import read_word

        text = read_word(data, name)
    else:
        try:
            text, taken = decode(data, name, encoding)
        except SetupError as error:
            raise Refusal("unreadable_file", message_of(error)) from None
        if encoding is None and not taken.startswith(("utf", "ascii")):
            on_guess(taken)
    if suffix in _SUBTITLES and not is_subtitles(text.replace("\r", "\n")):
        example = "00:00:01,000 --> 00:00:03,000"
        message = Message("files.no_time_codes", name=name, example=example)
        raise Refusal("unreadable_file", message)
    if suffix in _MARKED_UP or len(text) > MAX_TEXT_CHARACTERS:
        text = _without_markup(text, name, page=suffix in _PAGES or is_page(text))
    if len(text) > MAX_TEXT_CHARACTERS:
        raise _too_long(name)
    return text


def _without_markup(text: str, name: str, page: bool) -> str:
    text = _EMBEDDED_PICTURE.sub("", text)
    if page and (len(text) > _MOST_PAGE_CHARACTERS or text.count("<") > _MOST_TAGS):
        raise Refusal("body_too_large", Message("files.page_too_large", name=name))
    if not page and (len(text) > _MOST_MARKED_UP_CHARACTERS or text.count("\n") > _MOST_LINES):
        raise _too_long(name)
    return clean(text, page=page).text


def _too_long(name: str) -> Refusal:
    return Refusal("text_too_long", Message("files.too_long", name=name, limit=MAX_TEXT_CHARACTERS))
