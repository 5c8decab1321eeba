"""The words of HTML as a browser shows them.

Tags are found by a pattern: a parser takes the prose "a<b and c>d" for a tag, and drops its words.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from services.documents.layout import SENTENCE_END, is_chinese
from services.documents.traced import Edit, Traced

_ATTRIBUTE = (
    r"""[\w:.@-]+(?:\s*=\s*(?:"[^"]*"\s*|'[^']*'\s*|[^\s<>"']+(?:\s+|(?=>)))|\s+|(?=[/>]))"""
)
_TAG = re.compile(
    rf"<(?P<closes>/?)(?P<name>[A-Za-z][A-Za-z0-9:-]*)(?P<attributes>\s+(?:{_ATTRIBUTE}){{0,40}})?/?>"
    r"|<!--|<[!?][A-Za-z\[][^<>]*>"
)
_CLOSING_TAG = re.compile(r"</([A-Za-z][A-Za-z0-9:-]*)\s*>")
_PAGE = re.compile(r"<(?:!doctype html|html|body)[\s>]", re.IGNORECASE)
_FRAGMENT = re.compile(r"\s*<(?:p|div|h[1-6]|[ou]l|table|article|section|main)[\s>]", re.IGNORECASE)
_HIDDEN = re.compile(r"""\shidden(?:\s|=|$)|display:\s*none""", re.IGNORECASE)
_QUOTED = re.compile(r'\s(?!style)\w+="[^"]*"')
_SPACE = re.compile(r"[ \t\n]{2,}|[\t\n]")
LOOKS_LIKE_CODE = re.compile(r"[={}]|\w\(|\w[._/]\w|--\w")


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_NO_TAGS_INSIDE = _names("script style title textarea")
_UNSPOKEN = _names(
    "template noscript svg math iframe object audio video canvas nav button select del s strike "
    "rt rp rtc xml"
)
_EMPTY = _names("br hr img meta link input source track wbr col area base embed")
_SENTENCES = _names("h1 h2 h3 h4 h5 h6 caption figcaption summary td th")
_ITEMS = _names("li dt dd")
_BLOCKS = _names(
    "p div section article main header footer aside blockquote pre ul ol dl table tr hr figure "
    "center address details body html"
)
_MAY_STAY_OPEN = _EMPTY | _BLOCKS | _ITEMS | _SENTENCES | _names("rt rp rb")


class _Tag(NamedTuple):
    start: int
    end: int
    name: str  # empty for a comment, a script or a style sheet, which are taken whole
    closes: bool = False
    attributes: str = ""


def is_page(text: str) -> bool:
    """HTML throughout, as opposed to prose or Markdown with some tags in it."""
    if not text.lstrip().startswith("<"):
        return False
    return bool(_PAGE.search(text) or (_FRAGMENT.match(text) and text.rstrip().endswith(">")))


def without_tags(traced: Traced, *, page: bool = False) -> Traced:
    text = traced.text
    if "<" not in text:
        return traced
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)}
    tags = list(_tags(text, closed, page))
    edits = list(_unspoken(text, tags, closed))
    edits += (Edit(tag.start, tag.end, _break_at(tag)) for tag in tags)
    if page:
        edits += _collapsed_spaces(text, tags)
    return traced.edited(edits)


def _tags(text: str, closed: set[str], page: bool) -> Iterator[_Tag]:
    position = 0
    last_comment_end = text.rfind("-->")
    while found := _TAG.search(text, position):
        position = found.end()
        name, attributes = (found["name"] or "").lower(), found["attributes"] or ""
        if found[0] == "<!--":
            if page or position <= last_comment_end:
                position = (
                    text.find("-->", position) + 3 if position <= last_comment_end else len(text)
                )
                yield _Tag(found.start(), position, "")
        elif name in _NO_TAGS_INSIDE and not found["closes"] and (page or name in closed):
            end = re.compile(rf"</{name}\s*>|\Z", re.IGNORECASE).search(text, position)
            position = end.end() if end else position
            yield _Tag(found.start(), position, "")
        elif (
            page
            or not name
            or "=" in attributes
            or found[0].endswith("/>")
            or name in closed
            or (name in _MAY_STAY_OPEN and not attributes.strip())
        ):
            yield _Tag(*found.span(), name, bool(found["closes"]), attributes)


def _unspoken(text: str, tags: list[_Tag], closed: set[str]) -> Iterator[Edit]:
    """Whole elements that a reader would not read aloud."""
    opening, depth = None, 0
    for index, tag in enumerate(tags):
        if opening and opening.name in ("rt", "rp") and tag.name in ("rt", "rp", "rb", "ruby"):
            yield Edit(opening.start, tag.start)  # their closing tags are optional
            opening = None
        if opening is None:
            if _hides(text, tags, index) and (tag.name in closed or tag.name in ("rt", "rp")):
                opening, depth = tag, 1
        elif tag.name == opening.name:
            depth += -1 if tag.closes else 1
            if depth == 0:
                yield Edit(opening.start, tag.end)
                opening = None


def _hides(text: str, tags: list[_Tag], index: int) -> bool:
    tag = tags[index]
    if tag.closes or text[tag.end - 2] == "/":
        return False
    if tag.name == "code" and index + 1 < len(tags):
        in_block = index > 0 and tags[index - 1].name == "pre"
        return in_block or bool(LOOKS_LIKE_CODE.search(text, tag.end, tags[index + 1].start))
    return tag.name in _UNSPOKEN or bool(_HIDDEN.search(_QUOTED.sub("", tag.attributes)))


def _break_at(tag: _Tag) -> str:
    if tag.name in _SENTENCES:
        return SENTENCE_END + "\n\n" if tag.closes else "\n\n"
    if tag.name in _ITEMS:
        return SENTENCE_END if tag.closes else SENTENCE_END + "\n"
    if tag.name in _BLOCKS:
        return "\n\n"
    return "\n" if tag.name == "br" else ""


def _collapsed_spaces(text: str, tags: list[_Tag]) -> Iterator[Edit]:
    start, preformatted = 0, False
    for tag in [*tags, _Tag(len(text), len(text), "")]:
        for space in () if preformatted else _SPACE.finditer(text, start, tag.start):
            wraps_chinese = "\n" in space[0] and is_chinese(text[space.start() - 1])
            yield Edit(*space.span(), "" if wraps_chinese else " ")
        if tag.name == "pre":
            preformatted = not tag.closes
        start = tag.end
