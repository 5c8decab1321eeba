"""The words of SRT and WebVTT subtitles, with sentences that the cues had cut joined again."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from services.documents.layout import is_chinese
from services.documents.traced import Edit, Traced

_TIME = r"(?:\d{1,3}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,3})?"
_TIME_LINE = re.compile(
    rf"[ \t]*({_TIME})[ \t]*(?:-{{1,2}}|[–—])>[ \t]*({_TIME})(?:\s+\w+:\S+)*\s*"
)
_LINE = re.compile(r".+")
_HEADER = re.compile(r"(?:\A\s*WEBVTT|(?<=\n\n)(?:NOTE|STYLE|REGION))\b.*(?:\n(?!.*-->).+)*")
_STYLING = re.compile(
    r"</?(?:[biucv]|font|lang)(?:[ .][^<>\n]*)?>|<\d[\d:.]+>|\{\\[^{}\n]*\}|\{/?[biu]\}|[♪♫]"
)
_WORD_TIMES = re.compile(r"<\d\d:[\d:.]+>")
_DASH = re.compile(r"(?:[-–]|>>|&gt;&gt;) ?(?=\D)")
_ENDS_SENTENCE = re.compile(r"[.!?。！？…)\]）】][\"'”’」』]*$")
_STARTS_APART = re.compile(r"[(\[（【]|[^\s:：，,]{1,12}[:：]")
_UNFINISHED = re.compile(r"(?:[不没沒别別把被在向和的地]|没有|沒有|不[肯想会會敢能要再愿願])$")
_LONG_PAUSE_SECONDS = 3.0


@dataclass(frozen=True)
class _Line:
    start: int
    words: str
    pause: float  # seconds since the line before it left the screen
    new_speaker: bool


def is_subtitles(text: str) -> bool:
    lines = (line for line in text.split("\n") if ">" in line)
    return ">" in text and any(_TIME_LINE.fullmatch(line) for line in lines)


def without_cues(traced: Traced) -> Traced:
    # Automatic captions time each word, and show every line twice as it scrolls up.
    scrolls = bool(_WORD_TIMES.search(traced.text))
    if traced.text.lstrip().startswith("WEBVTT"):
        traced = traced.replaced(_HEADER)
    traced = traced.replaced(_STYLING)
    lines = list(_spoken_lines(traced.text))
    if scrolls:
        lines[1:] = [line for before, line in pairwise(lines) if line.words != before.words]
    if not lines:
        return traced.edited([Edit(0, len(traced.text))])
    punctuated = any(re.search("[.。，]", line.words) for line in lines)
    edits = [
        Edit(before.start + len(before.words), line.start, _joint(before, line, punctuated))
        for before, line in pairwise(lines)
    ]
    end = lines[-1].start + len(lines[-1].words)
    return traced.edited([Edit(0, lines[0].start), *edits, Edit(end, len(traced.text))])


def _spoken_lines(text: str) -> Iterator[_Line]:
    rows = [row for row in _LINE.finditer(text) if row[0].strip()]
    times = [_TIME_LINE.fullmatch(row[0]) for row in rows]
    pause = cue_end = 0.0
    for index, (row, time) in enumerate(zip(rows, times, strict=True)):
        words = row[0].strip()
        if time:
            pause, cue_end = _seconds(time[1]) - cue_end, _seconds(time[2])
            continue
        if index + 1 < len(rows) and times[index + 1]:
            opens_cue = index == 0 or (
                not times[index - 1]
                and text.count("\n", rows[index - 1].end(), row.start()) > 1
                and rows[index + 1].start() == row.end() + 1
            )
            if words.isdigit() or opens_cue:  # the cue's number or name
                continue
        dash = _DASH.match(words)
        words = words[dash.end() :] if dash else words
        if words:
            yield _Line(row.start() + row[0].rindex(words), words, pause, bool(dash))
            pause = 0.0


def _seconds(time: str) -> float:
    parts = time.replace(",", ".").split(":")[:3]
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))))


def _joint(before: _Line, line: _Line, punctuated: bool) -> str:
    last, first = before.words[-1], line.words[0]
    if line.new_speaker or _STARTS_APART.match(line.words):
        return "\n"
    if _ENDS_SENTENCE.search(before.words[-8:]):
        return "\n"
    goes_on = first.islower() or _UNFINISHED.search(before.words[-2:])
    if goes_on or (punctuated and line.pause < _LONG_PAUSE_SECONDS):
        return "" if is_chinese(last) or is_chinese(first) else " "
    return "\n"
