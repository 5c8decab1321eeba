"""Line ends and sentence ends, once markup is gone."""

from __future__ import annotations

import re

from services.documents.traced import Edit, Traced

HAN = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# A reader puts this after a heading, a list item or a cell. Typed ones have become "\n" by then.
SENTENCE_END = "\u2029"

_LINE_END = re.compile("\r\n?|[\x0b\x0c\u2028\u2029]")
_GAP = re.compile(r"\s{2,}|\u2029")
_ENDS_OPEN = re.compile(r"[^\W_]|[》\u0300-\u036f\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]")
_BLANK_EDGE = re.compile(r"\A\s+|(?<!\s)\s+\Z")


def is_chinese(character: str) -> bool:
    """Chinese characters and their punctuation, which take no space between them."""
    return "\u3001" <= character <= "\u9fff" or "\uff01" <= character <= "\uff65"


def with_plain_line_ends(traced: Traced) -> Traced:
    return traced.replaced(_LINE_END, "\n")


def with_full_stop(last: str) -> str:
    """The last character of a sentence, and a full stop if it is no punctuation itself."""
    if not _ENDS_OPEN.match(last):
        return last
    return last + ("。" if is_chinese(last) else ".")


def tidied(traced: Traced) -> Traced:
    """Closes headings and list items with a full stop, and the holes that markup has left."""
    traced = traced.replaced(_BLANK_EDGE)
    edits = []
    for gap in _GAP.finditer(traced.text):
        space, start = gap[0], gap.start()
        if SENTENCE_END in space:
            edits.append(Edit(start - 1, start, with_full_stop(traced.text[start - 1])))
        lines = min(2, space.count("\n"))
        edits.append(Edit(start, gap.end(), "\n" * lines or " "))
    return traced.edited(edits)
