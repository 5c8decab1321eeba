"""Markdown within a line: code, links, pictures and emphasis.

These are found by patterns. The parser does not say where in a line they stood, and by its
standard the stars in `**“不”**跳舞` are text while those in `2*3*4` are markup.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from services.documents.html_tags import LOOKS_LIKE_CODE
from services.documents.traced import Edit, Traced

_CODE = re.compile(r"(?<![A-Za-z0-9`\\])(`{1,3})([^`\n]+)\1(?![A-Za-z`])")
_LABEL = r"(?<!\\)\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\]){0,500})\]"
_TARGET = r"\((?P<target>(?:[^()\n]|\([^()\n]*\))*)\)"
_PICTURE = re.compile(rf"!\[\[[^\[\]\n]+\]\]|!{_LABEL}(?:{_TARGET}|\[[^\[\]\n]*\])")
_LINK = re.compile(rf"{_LABEL}(?:{_TARGET}|\[(?P<reference>[^\[\]\n]*)\])?")
_ADDRESS = re.compile(r"""(?:<[^<>]*>|\S*)(?:\s+["'].*)?""")
_DEFINED = re.compile(r"^ *\[([^\[\]\n]+)\]: *(?=\S*[./#]\w)", re.MULTILINE)
_UNSPOKEN = re.compile(
    r"<(?:[a-z]+://|mailto:)[^\s<>]*>|\[\^[^\[\]\s]{1,40}\]|\[(?:TOC|toc)\]|\{#[\w-]+\}|\\(?=\n)"
)
_ESCAPE = re.compile(r"\\(?=[!-/:-@\[-`{-~])")
_DELIMITER = re.compile(r"\\.|\n\s*\n|\*+|_+|~+|=+")
_DRAWN_OUT = "啊呀啦哦喔噢哟呦嘛吧呢哇哈嘿喵汪呜咯嗯好~"  # in 你好~~ the tildes are a tone of voice


@dataclass
class _Opening:
    start: int
    end: int
    unclosed: int  # how many of its marks are still open
    inside_word: bool


def defined_links(text: str) -> set[str]:
    return {label.lower() for label in _DEFINED.findall(text)}


def without_code_and_links(traced: Traced, defined: set[str]) -> Traced:
    traced = traced.edited(_code(traced.text)).replaced(_PICTURE).replaced(_UNSPOKEN)
    edits: list[Edit] = []
    for link in _LINK.finditer(traced.text):
        if link["target"] is not None:
            is_link = bool(_ADDRESS.fullmatch(link["target"].strip()) or "/" in link["target"])
        else:
            is_link = (link["reference"] or link["label"]).lower() in defined
        if is_link:
            edits += Edit(link.start(), link.start("label")), Edit(link.end("label"), link.end())
    return traced.edited(edits)


def without_emphasis(traced: Traced) -> Traced:
    return traced.edited(_emphasis(traced.text)).replaced(_ESCAPE)


def _code(text: str) -> Iterator[Edit]:
    """A plain word in code style, as in "press `start`", is part of its sentence."""
    for code in _CODE.finditer(text):
        if LOOKS_LIKE_CODE.search(code[2]) or "<" in code[2]:
            yield Edit(*code.span())
        else:
            yield from (Edit(*code.span(1)), Edit(code.end(2), code.end()))


def _emphasis(text: str) -> Iterator[Edit]:
    waiting: dict[str, list[_Opening]] = {}
    for run in _DELIMITER.finditer(text):
        mark, size = run[0][0], len(run[0])
        before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
        if mark == "\n":
            waiting.clear()
        if not _is_delimiter(run[0], before, after):
            continue
        openings = waiting.setdefault(mark, [])
        if openings and openings[-1].inside_word and " " in text[openings[-1].end : run.start()]:
            openings.pop()
        loose = run[0] == "**"  # people type **bold ** and ** bold**
        if openings and (before.strip() or (loose and openings[-1].unclosed == 2)):
            yield from _closed(openings, run)
        elif (after.strip() or loose) and not (mark == "~" and before and before in _DRAWN_OUT):
            openings.append(_Opening(*run.span(), size, _is_latin(before) and _is_latin(after)))


def _closed(openings: list[_Opening], run: re.Match[str]) -> Iterator[Edit]:
    size = len(run[0])
    while openings and size:
        opening = openings[-1]
        # What is struck out was taken back.
        yield Edit(opening.start, run.end() if run[0] == "~~" else opening.end)
        paired = min(size, opening.unclosed)
        size -= paired
        opening.unclosed -= paired
        if not opening.unclosed:
            openings.pop()
    yield Edit(*run.span())


def _is_delimiter(run: str, before: str, after: str) -> bool:
    if run[0] == "*":
        return len(run) <= 4 and not (before.isdigit() and after.isdigit())
    return run in ("_", "__", "___", "~~", "==") and not (_is_latin(before) and _is_latin(after))


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()
