"""Markdown's blocks: front matter, headings, lists, quotes, tables, rules and code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from services.documents.html_tags import LOOKS_LIKE_CODE
from services.documents.layout import HAN, SENTENCE_END
from services.documents.traced import Edit, Traced

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FRONT_MATTER = re.compile(
    r"\A\s*(?:---|\+\+\+) *\n(?:#.*\n)*(?:[a-z][\w-]*|Title|Author|Date|标题|作者) *[:：=].*\n"
    r"(?:.*\n){0,60}?(?:---|\+\+\+|\.\.\.) *$",
    re.MULTILINE,
)
# A chat assistant hands over a whole story in one fence.
_ALL_FENCED = re.compile(
    r"\s*(```(?:markdown|md|text|txt|plaintext|html)? *\n)(.*\n)```\s*", re.DOTALL
)
_TABLE_RULE = r"[ :]*(?:\|[ :]*)?-+[ :]*\|[-|: ]*$"
_ANY_BLOCK = re.compile(
    rf"^[ \t]*(?:#{{1,6}}[ \t]|```|~~~|[-*+][ \t]|>(?![ =]*-?\d)|2[.)][ \t]|\[[^\]\n]{{1,99}}\]:"
    rf"|(?:---+|===+|\*\*\*+|___+) *$)|^(?=.*\|){_TABLE_RULE}",
    re.MULTILINE,
)
_IS_TABLE_RULE = re.compile(_TABLE_RULE)
_CELL_WALL = re.compile(r"(?<!\\)\||$")
_CHECKBOX = re.compile(r"\[[ xX]\] +")
_LINK_DEFINITION = re.compile(r"""\[[^\]]+\]: *(?=\S*[./#]\w)[!-~]+(?: +["'(].*)?""")
_INDENTED_CODE = re.compile(r"(?: {4}|\t)\s*[a-z_][\w.]*(?:\(.*\);?$| = )")
_FOOTNOTE = re.compile(r"^\[\^[^\]\n]{1,40}\]:.*", re.MULTILINE)
# Not Markdown by its standard, but meant as such: "#标题", and bullets pasted from Word.
_LOOSE_BLOCK = rf"(?m)^(?:#{{1,6}}(?=[{HAN}][^#\n]*$)|[ \t]*[•●▪◦][ \t]*)(.+)"
_DEEPEST_NESTING = 10


def without_wrapping(traced: Traced) -> Traced:
    """Takes off a fence around the whole text, and front matter."""
    fenced = _ALL_FENCED.fullmatch(traced.text)
    if fenced and "```" not in fenced[2]:
        traced = traced.edited([Edit(0, fenced.end(1)), Edit(fenced.end(2), fenced.end())])
    return traced.replaced(_FRONT_MATTER)


def without_blocks(traced: Traced) -> Traced:
    traced = traced.replaced(_FOOTNOTE)
    if _ANY_BLOCK.search(traced.text):
        traced = traced.edited(_Blocks(traced.text).edits())
    edits: list[Edit] = []
    for block in re.finditer(_LOOSE_BLOCK, traced.text):
        edits += Edit(block.start(), block.start(1)), Edit(block.end(), block.end(), SENTENCE_END)
    return traced.edited(edits)


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # An indented paragraph is far more often prose than code.
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST_NESTING})
    return parser.disable(["inline", "code", "html_block", "reference"])


class _Blocks:
    """The parser gives each block's lines and words; the rest of those lines is markup."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def edits(self) -> Iterator[Edit]:
        tokens = _parser().parse(self._text)
        in_lists = 0
        for index, token in enumerate(tokens):
            if token.type.startswith("list_item"):
                in_lists += token.nesting
            if token.map is None:
                continue
            first, after = token.map
            if token.type == "inline":
                heading = tokens[index - 1].type == "heading_open"
                yield from self._words(token, first, is_sentence=heading or in_lists > 0)
            elif token.type == "fence":
                yield from self._fence(token, first, after)
            elif token.type == "hr":
                yield self._blank(first)
            elif token.type == "heading_open" and token.markup in "=-":
                yield self._blank(after - 1)
        for number, line in enumerate(self._lines):
            if line.strip() and not line.strip("> \t"):
                yield self._blank(number)

    def _blank(self, number: int) -> Edit:
        return Edit(self._starts[number], self._starts[number + 1] - 1)

    def _fence(self, token: Token, first: int, after: int) -> Iterator[Edit]:
        closed = after - first > 1 and self._lines[after - 1].strip("> \t").startswith(token.markup)
        # People also draw a line of tildes between scenes.
        divides = (
            "~" in token.markup and not token.info and not LOOKS_LIKE_CODE.search(token.content)
        )
        if closed and not divides:
            yield from map(self._blank, range(first, after))
        else:
            yield from map(self._blank, (first, after - 1) if closed else (first,))

    def _words(self, token: Token, first: int, is_sentence: bool) -> Iterator[Edit]:
        rows = [row.strip() for row in token.content.split("\n")]
        in_table = any("|" in row and _IS_TABLE_RULE.match(row) for row in rows[1:])
        for number, row in enumerate(rows, first):
            line, line_start = self._lines[number], self._starts[number]
            if row not in line:
                continue
            checkbox = _CHECKBOX.match(row) if is_sentence else None
            words = row[checkbox.end() :] if checkbox else row
            start = line_start + line.rindex(words)
            end = start + len(words)
            if _is_unspoken(line, row, in_table):
                yield self._blank(number)
                continue
            if start > line_start:
                yield Edit(line_start, start)
            if in_table:
                for wall in _CELL_WALL.finditer(self._text, start, end):
                    yield Edit(*wall.span(), SENTENCE_END + "\n")
            elif is_sentence and number == first + len(rows) - 1:
                yield Edit(end, line_start + len(line), SENTENCE_END)


def _is_unspoken(line: str, row: str, in_table: bool) -> bool:
    """A table's rule, a link's definition, or indented code."""
    if in_table:
        return bool(_IS_TABLE_RULE.match(row))
    return bool(_LINK_DEFINITION.fullmatch(row) or _INDENTED_CODE.match(line))
