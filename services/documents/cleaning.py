"""A text without its markup, whichever kind it has."""

from __future__ import annotations

import re

from services.documents import html_tags, markdown_blocks, markdown_inline, subtitles
from services.documents.layout import tidied, with_plain_line_ends
from services.documents.mending import mend_apostrophes, mend_encoding, mend_entities
from services.documents.pinyin import without_pinyin
from services.documents.traced import Traced

# Every piece of Markdown or HTML has one of these, and most prose has none.
_MARKUP = re.compile(r"[*_`~#<>\[{|\\=+•●▪◦]|\n[ \t]*(?:-|2[.)])")


def clean(source: str, *, page: bool = False) -> Traced:
    """`page` says that the source is HTML throughout, whatever it looks like."""
    mended = mend_encoding(with_plain_line_ends(Traced.of(source)))
    traced = markdown_blocks.without_wrapping(mended)
    if page or html_tags.is_page(traced.text):
        traced = html_tags.without_tags(traced, page=True)
    elif subtitles.is_subtitles(traced.text):
        traced = subtitles.without_cues(html_tags.without_tags(traced))
    elif _MARKUP.search("\n" + traced.text):
        traced = _without_markdown(traced)
    # Entities come after tags: "&lt;b&gt;" is text. They may spell mojibake, too.
    traced = without_pinyin(mend_encoding(mend_entities(traced)))
    return mend_apostrophes(traced if traced.text == mended.text else tidied(traced))


def _without_markdown(traced: Traced) -> Traced:
    defined = markdown_inline.defined_links(traced.text)
    traced = markdown_blocks.without_blocks(traced)
    traced = markdown_inline.without_code_and_links(traced, defined)
    return markdown_inline.without_emphasis(html_tags.without_tags(traced))
