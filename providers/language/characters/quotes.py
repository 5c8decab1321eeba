"""Finds the words that someone says, and leaves out those that are only named in quotes."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator

_CLOSERS = {"“": '”"', '"': '"”', "「": "」", "『": "』", "‘": "’'", "'": "'’", "＂": "＂"}
_MARKS = {mark: re.compile(f"[{closers}{mark}]") for mark, closers in _CLOSERS.items()}
# A single mark before a small letter is an apostrophe, unless a line goes on after its tag.
_OPENER = re.compile(
    r"[“\"「『＂‘'](?:(?<![‘'])|(?<![A-Za-z0-9.,!?].)(?=[^\s\da-z])"
    r"|(?<=[,;:]\s.)(?!(?:tis|twas|em|cause|til)\b)(?=[a-z]))"
)
_PARAGRAPH = re.compile(r"\n[^\S\n]*\n")
_ENDS_AS_SPEECH = re.compile(r"[.,!?;:。，！？；…—~～-][\s’'』]*$")
_LEADS_IN = re.compile(
    r"(?:[:：]|(?:[说說道问問答喊叫曰话話想唱嚷吼骂罵讲講]|\b(?:said|says|asked|cried|shouted))[,，]?)[\s—]*$"
)
_STARTS_SENTENCE = re.compile(r"(?:^|[.!?。！？,，”\"」\n])\s*$")
_HAS_STOP = re.compile(r"[,.!?，。！？]")
_HAS_WORD = re.compile(r"\w")
# Speech that Chinese writes after a colon alone: 小猫说：你好。
_UNQUOTED = re.compile(
    r"[说說道问問答喊曰](?:(?:(?<=[问問])\w{1,6})?(?<!知道)[:：][ \u3000]*"
    r"([^\s“\"「『‘'—][^\n。！？!?“「]*[。！？!?]*)"
    # Classical Chinese may have no colon either. Its line ends before the next one's tag.
    r"|(?<=曰)[，,。]([^\W曰]+(?:[，,](?![^\W曰]*曰)[^\W曰]+)*[。！？]?))"
)
_LONGEST_LINE = 3000
_LOOK_BACK = 12


def find_lines(text: str) -> list[tuple[int, int]]:
    """Each line's start and end, with its quotation marks."""
    lines = [one for one in _quoted(text) if _is_speech(text, *one)]
    if text.isascii():
        return lines
    starts = [start for start, _ in lines]
    for found in _UNQUOTED.finditer(text):
        start, end = found.span(1) if found[1] else found.span(2)
        after = bisect_right(starts, start)
        is_inside = after and lines[after - 1][1] > found.start()
        if not is_inside and not (after < len(starts) and starts[after] < end):
            lines.append((start, end))
    return sorted(lines)


def _quoted(text: str) -> Iterator[tuple[int, int]]:
    position = 0
    while opener := _OPENER.search(text, position):
        start = opener.start()
        if end := _end(text, start):
            yield start, end
        position = end or start + 1


def _end(text: str, start: int) -> int | None:
    """A quotation that is never closed ends with its paragraph."""
    mark, limit = text[start], min(start + _LONGEST_LINE, len(text))
    is_single = mark in "‘'"
    for found in _MARKS[mark].finditer(text, start + 1, limit):
        at = found.start()
        before, after = text[at - 1], text[at + 1 : at + 2]
        if is_single and found[0] == "‘" and before != "\n":
            break
        if is_single and not (before == "\n" and found[0] == mark and after.isupper()):
            if before.isspace() and after.isupper():
                break  # the next one opens
            if found[0] != "‘" and not (after.isascii() and after.isalpha()) and before != "s":
                return at + 1
        elif before == "\n" and after.strip() and found[0] == mark:
            return at - (len(text[start:at]) - len(text[start:at].rstrip()))
        elif found[0] in _CLOSERS[mark]:
            return at + 1
        elif _PARAGRAPH.search(text, start, at):
            break
    if is_single or (mark == '"' and not text[start + 1 : start + 2].strip()):
        return None
    paragraph = _PARAGRAPH.search(text, start, limit)
    return paragraph.start() if paragraph else limit


def _is_speech(text: str, start: int, end: int) -> bool:
    words, before = text[start + 1 : end - 1], text[max(start - _LOOK_BACK, 0) : start]
    if not _HAS_WORD.search(words):
        return False
    if before.endswith(("名曰", "名叫")):
        return False
    if _LEADS_IN.search(before) or _ENDS_AS_SPEECH.search(words[-4:]):
        return True
    opens = bool(_STARTS_SENTENCE.search(before))
    return opens and bool(_HAS_STOP.search(words) or text[end : end + 1] in ",，。\n")
