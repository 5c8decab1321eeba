"""The segmentation prompt, and the windows that a long story is read in."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from providers.base import EMOTIONS, MAX_INTENSITY, SegmentRequest
from providers.chat.prompts.fitting import estimate_tokens, safe_to_quote, shorten_together
from providers.chat.prompts.prompt import (
    Message,
    Prompt,
    fixed_part,
    object_schema,
    tokens_left,
    user,
)
from providers.chat.prompts.wording import Wording, wording_for

# All are asked at once, so a long story starts as soon as a short one. Longer text is abridged.
MAX_WINDOWS = 4
_NUMBER_TOKENS = 5  # a line's number and its line break
_ABRIDGED_LINE_TOKENS = 40
_RUN_ON_TOKENS = 150  # a longer sentence is a passage typed with commas alone
_SENTENCE_END = re.compile(r"[。！？!?.…][\"'”’」』）)]*$")


@dataclass(frozen=True)
class Window:
    """The part of a story that one segmentation prompt covers."""

    wording: Wording  # the prompt's sentences, in the story's language
    lines: tuple[str, ...]  # its sentences, safe to quote
    last_clauses: Sequence[int]  # the story's clause that each line ends with, counted from 1
    costs: Sequence[int]  # each line's tokens
    max_segments: int  # its share of the story's segments

    def prompt(self, room: float = 1) -> tuple[Prompt, list[int]]:
        """The prompt, and for each of its lines the story's clause that the line ends with."""
        tokens = int(_tokens_for_lines(self.wording, self.max_segments) * room)
        count = len(self.lines)
        if sum(self.costs) > tokens:
            count = min(count, max(1, tokens // _ABRIDGED_LINE_TOKENS))
        ends = _cut(self.lines, self.costs, count)
        lines = _joined(self.lines, ends, self.wording)
        lines = shorten_together(lines, tokens - _NUMBER_TOKENS * count)
        most = min(self.max_segments, count)
        messages = (*_fixed(self.wording), user(_question(self.wording, lines, most)))
        numbers = "|".join(str(number) for number in range(1, count + 1))
        # One short string a segment takes a third of the tokens that an object would.
        pattern = f"^({numbers}) ({'|'.join(EMOTIONS)})[1-{MAX_INTENSITY}]$"
        item = {"type": "string", "pattern": pattern}
        array = {"type": "array", "items": item, "minItems": 1, "maxItems": most}
        prompt = Prompt(messages, object_schema({"segments": array}), _reply_tokens(most))
        return prompt, [self.last_clauses[end - 1] for end in ends]


def windows(request: SegmentRequest) -> list[Window]:
    clauses = tuple(map(safe_to_quote, request.clauses))
    wording = wording_for(" ".join(clauses))
    last_clauses = _line_ends(clauses)
    lines = tuple(_joined(clauses, last_clauses, wording))
    costs = [estimate_tokens(line) + _NUMBER_TOKENS for line in lines]
    needed = math.ceil(sum(costs) / _tokens_for_lines(wording, request.max_segments))
    count = min(needed, MAX_WINDOWS, request.max_segments, len(lines))
    ends = _cut(lines, costs, count)
    # Each window has one segment, and its share of the rest.
    spare = request.max_segments - count
    before = [0, *accumulate(costs)]
    shared = [round(spare * tokens / before[-1]) for tokens in before]
    return [
        Window(
            wording,
            lines[start:end],
            last_clauses[start:end],
            costs[start:end],
            1 + shared[end] - shared[start],
        )
        for start, end in pairwise([0, *ends])
    ]


def _line_ends(clauses: Sequence[str]) -> list[int]:
    """A line is a sentence, so that a model cannot end a segment inside one.

    A run-on sentence, or one that is the whole story, is offered clause by clause.
    """
    sentence_ends = [
        number
        for number, (clause, following) in enumerate(pairwise(clauses), 1)
        if _SENTENCE_END.search(clause) and not _goes_on(clause, following)
    ]
    ends: list[int] = []
    for start, end in pairwise([0, *sentence_ends, len(clauses)]):
        whole = sentence_ends and sum(map(estimate_tokens, clauses[start:end])) <= _RUN_ON_TOKENS
        ends += [end] if whole else range(start + 1, end + 1)
    return ends


def _goes_on(clause: str, following: str) -> bool:
    """As in: “Stop!” she cried."""
    return clause[-1] in "\"'”’" and following[:1].islower()


def _joined(parts: Sequence[str], ends: Sequence[int], wording: Wording) -> list[str]:
    joint = "" if wording.chinese else " "
    return [joint.join(parts[start:end]) for start, end in pairwise([0, *ends])]


def _cut(lines: Sequence[str], costs: Sequence[int], count: int) -> list[int]:
    """The ends of `count` runs of about one size, at the end of a sentence where one is near."""
    if count == len(lines):
        return list(range(1, count + 1))
    before = [0, *accumulate(costs)]
    size = before[-1] / count
    ends = [0]
    for run in range(1, count):
        allowed = range(ends[-1] + 1, len(lines) - (count - run) + 1)
        even = min(max(bisect_left(before, run * size), allowed[0]), allowed[-1])
        near = [end for end in range(even - 4, even + 5) if end in allowed]
        misses = [
            abs(before[end] - run * size) + (0 if _SENTENCE_END.search(lines[end - 1]) else size)
            for end in near
        ]
        ends.append(near[misses.index(min(misses))])
    return [*ends[1:], len(lines)]


def _reply_tokens(segments: int) -> int:
    # Twice what a compact reply takes: small models pad JSON with white space.
    return 24 + 10 * segments


def _tokens_for_lines(wording: Wording, segments: int) -> int:
    return tokens_left((*_fixed(wording), user(wording.segment_question)), _reply_tokens(segments))


def _fixed(wording: Wording) -> tuple[Message, ...]:
    question = _question(wording, wording.segment_example, len(wording.segment_example))
    reply = {"segments": ["2 calm1", "4 scared3", "5 happy2"]}
    return fixed_part(wording.segment_rules, [(question, reply)])


def _question(wording: Wording, lines: Sequence[str], most: int) -> str:
    numbered = "".join(f"{number}. {line}\n" for number, line in enumerate(lines, 1))
    return numbered + wording.segment_question.format(most=most, last=len(lines))
