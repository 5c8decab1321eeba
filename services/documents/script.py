"""A submitted text as a performer needs it: the words, who says them, and the directions."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from services.documents.cleaning import clean
from services.documents.layout import SENTENCE_END, is_chinese, tidied
from services.documents.speakers import BRACKET, Label, find_labels, is_heading
from services.documents.traced import Edit, Traced

_BRACKET = re.compile(BRACKET)
_BRACKETS_ALONE = re.compile(rf"^[^\S\n]*(?:{BRACKET}[^\S\n]*)+[.。]?$", re.MULTILINE)
_HAS_LETTER = re.compile(r"[^\W\d_]")
_LIST_NUMBER = re.compile("[a-z一二三四五六七八九十]|[ivx]+")
_LATER_LINE = re.compile(r"\n\s*(.+)")
_LOOSE_MARK = re.compile(r"[.,;。，；]")
# Asking whether words are an order runs the compiler, so a text gets only so many questions.
_MOST_QUESTIONS = 200


@dataclass(frozen=True)
class Direction:
    """A stage direction: obeyed, never spoken."""

    at: int  # where it stood in the script's text
    words: str  # without its brackets
    span: tuple[int, int]  # of the words, in the source
    speaker: str | None = None  # in whose turn it stands


@dataclass(frozen=True)
class Speech:
    """What one speaker says in one turn."""

    speaker: str
    start: int  # in the script's text
    end: int


@dataclass(frozen=True)
class Script:
    """A text with everything that is not to be spoken taken out of it."""

    source: str  # as submitted
    text: str  # the words that are read for gestures and spoken
    directions: tuple[Direction, ...]
    speeches: tuple[Speech, ...]
    _traced: Traced = field(repr=False, compare=False)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The code points of `source` that `text[start:end]` came from."""
        return self._traced.span(start, end)


def read_script(source: str, is_order: Callable[[str], bool] = lambda words: False) -> Script:
    """`is_order` says whether words, such as those in a bracket, are an order to the robot."""
    cleaned = clean(source)
    is_order = _remembering(is_order)
    labels = find_labels(cleaned.text, is_order)
    brackets = list(_directions(cleaned.text, labels, is_order))
    if not labels and not brackets:
        is_prose = cleaned.text == source.replace("\r\n", "\n")
        traced = Traced.of(source) if is_prose else cleaned
        return Script(source, traced.text, (), (), traced)

    turns = list(_turns(cleaned.text, labels))
    edits = [_removal(cleaned.text, bracket) for bracket in brackets]
    for label, end in turns:
        edits += Edit(*label.name, SENTENCE_END), Edit(*label.mark), Edit(end, end, SENTENCE_END)
    traced = tidied(cleaned.edited(edits))

    def moved(position: int) -> int:
        """From the cleaned text to the spoken one, by way of the source."""
        if position >= len(cleaned.text):
            return len(traced.text)
        return bisect_left(traced.starts, cleaned.starts[position])

    directions = []
    for bracket in brackets:
        words = bracket[0][1:-1].strip()
        start = bracket.start() + bracket[0].index(words, 1)
        span = cleaned.span(start, start + len(words))
        turn = bisect_left(turns, bracket.start(), key=lambda one: one[0].name[0]) - 1
        speaker = turns[turn][0].speaker if turn >= 0 and start < turns[turn][1] else None
        directions.append(Direction(moved(bracket.start()), " ".join(words.split()), span, speaker))
    speeches = []
    for label, end in turns:
        start = moved(label.mark[1])
        said = traced.text[start : moved(end)]
        if said.strip():
            start += len(said) - len(said.lstrip())
            speeches.append(Speech(label.speaker, start, start + len(said.strip())))
    return Script(source, traced.text, tuple(directions), tuple(speeches), traced)


def _remembering(is_order: Callable[[str], bool]) -> Callable[[str], bool]:
    answers: dict[str, bool] = {}

    def ask(words: str) -> bool:
        if words not in answers and len(answers) < _MOST_QUESTIONS:
            answers[words] = is_order(words)
        return answers.get(words, False)

    return ask


def _directions(
    text: str, labels: list[Label], is_order: Callable[[str], bool]
) -> Iterator[re.Match[str]]:
    alone = {
        bracket.start()
        for line in _BRACKETS_ALONE.finditer(text)
        for bracket in _BRACKET.finditer(text, *line.span())
    }
    names_in_brackets = {label.name[1] for label in labels}
    for bracket in _BRACKET.finditer(text):
        words = " ".join(bracket[0][1:-1].split())
        if not _HAS_LETTER.search(words) or _LIST_NUMBER.fullmatch(words):
            continue
        if bracket.end() - 1 in names_in_brackets:
            continue
        if labels or bracket.start() in alone or is_order(words):
            yield bracket


def _removal(text: str, bracket: re.Match[str]) -> Edit:
    """Leaves neither two words glued together nor a space or a second mark before a full stop."""
    start, end = bracket.span()
    if text[start - 1 : start] == " " and not text[end : end + 1].isalnum():
        start -= text[start - 2 : start - 1] not in ":："  # that space goes with the name
    before, after = text[max(0, start - 1) : start], text[end : end + 1]
    if before in "\n.!?。！？，," and _LOOSE_MARK.match(after):
        end += 1
    if before in "\n" and text[end : end + 1] == "\n":
        end += 1
    glued = after.isalnum() and before.strip() and not (is_chinese(before) or is_chinese(after))
    return Edit(start, end, " " if glued else "")


def _turns(text: str, labels: list[Label]) -> Iterator[tuple[Label, int]]:
    """Each label and where its turn ends: at the next, or where a paragraph or heading starts."""
    limits = [label.name[0] for label in labels[1:]] + [len(text)]
    for label, limit in zip(labels, limits, strict=False):
        start, end = label.mark[1], limit
        for line in _LATER_LINE.finditer(text, start, limit):
            apart = line[0].count("\n") > 1 or is_heading(line[1])
            if apart and _HAS_LETTER.search(_BRACKET.sub("", text[start : line.start()])):
                end = line.start()
                break
        yield label, end
