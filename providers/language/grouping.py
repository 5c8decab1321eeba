"""Groups clauses into plot points, by change of time, place, actor or feeling."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TypeVar

from providers.base import MAX_ACTIONS_PER_SEGMENT, ProposedSegment
from providers.language.feelings import STATED, Feeling, combine, feeling_of
from providers.language.grammar import Mention
from providers.language.lexicon import concepts
from providers.language.reading import CALLED_FOR, IMPLIED, NAMED, strength_of
from providers.language.scan import scan
from providers.language.words import size_of

# Sizes are in Chinese characters. Up to this one, a text is a remark or an anecdote.
_SHORT_TEXT = 100
_SEGMENTS_FOR_ROOT_OF_SIZE = 0.45
_LONG_SENTENCE = 250
_SENTENCES_OF_A_STORY = 4
_SMALLEST_SHARE = 0.25  # of an even one
_SENTENCE_SEAM = 6.0  # what a full stop alone is worth, and so the least that a cut must gain
_CLOSING_CLAUSES = 3
_OPENING_TOKENS = 3
_SENTENCE_ENDS = (".", "!", "?")
_CLOSERS = '")]'
_BREAK = "¶"

_Finding = TypeVar("_Finding", Mention, tuple[int, str])


@dataclass(slots=True)
class ClauseReading:
    """What grouping needs to know about one clause."""

    feeling: Feeling  # how it feels
    events: list[str]  # the concepts that it states, in order
    showpiece: bool  # it calls for something kept for a climax
    denies_action: bool  # it names an action that does not happen
    opening: list[str]  # how it starts: "time", "contrast", "continuation"
    ends_sentence: bool  # it ends with . ! or ?
    quote_marks: int  # how many it holds


def read_clauses(texts: Sequence[str]) -> list[ClauseReading]:
    """Scans all the clauses together, which takes half the time of scanning each."""
    scanned = scan("".join(text.replace(_BREAK, " ") + _BREAK for text in texts))
    written = scanned.tokens.written
    ends = [position for position, token in enumerate(written) if token == _BREAK]
    return [
        _clause(written[start + 1 : end], start + 1, actions, feelings, scene)
        for (start, end), actions, feelings, scene in zip(
            pairwise([-1, *ends]),
            _by_clause(scanned.actions, ends),
            _by_clause(scanned.feelings, ends),
            _by_clause(scanned.scene, ends),
            strict=True,
        )
    ]


def _by_clause(findings: list[_Finding], ends: list[int]) -> list[list[_Finding]]:
    found: list[list[_Finding]] = [[] for _ in ends]
    for finding in findings:
        found[bisect_left(ends, finding[0])].append(finding)
    return found


def _clause(
    written: list[str],
    start: int,
    actions: list[Mention],
    feelings: list[Mention],
    scene: list[tuple[int, str]],
) -> ClauseReading:
    events, showpiece, denies_action = [], False, False
    for _, senses, mood, _, _ in actions:
        for sense in senses:
            strength = strength_of(sense)
            if mood != "real" or sense.role == "look_alikes":
                denies_action |= strength >= NAMED or sense.role == "look_alikes"
            elif strength >= IMPLIED:
                showpiece |= concepts()[sense.topic].showpiece
                if strength >= CALLED_FOR:
                    events.append(sense.topic)
    opening, turn = [], 0
    for position, role in scene:
        if position - start < (_OPENING_TOKENS if role == "time" else 1):
            opening.append(role)
        if role == "contrast":
            turn = position
    return ClauseReading(
        feeling_of(feelings, size_of(written), turn=turn, exclaimed="!" in written),
        events,
        showpiece,
        denies_action,
        opening,
        "".join(written[-4:]).rstrip(_CLOSERS).endswith(_SENTENCE_ENDS),
        written.count('"'),
    )


def group(clauses: Sequence[ClauseReading], max_segments: int) -> tuple[ProposedSegment, ...]:
    if not clauses:
        return ()
    whole = combine(clause.feeling for clause in clauses)
    short = whole.size <= _SHORT_TEXT
    cuts = _cut_anecdote(clauses, whole.size)
    if cuts is None:
        wanted = round(_SEGMENTS_FOR_ROOT_OF_SIZE * math.sqrt(whole.size))
        cuts = _cut_evenly(clauses, _seams(clauses), max(min(wanted, max_segments), 1))
    proposed = []
    for start, end in pairwise([0, *cuts[: max(max_segments - 1, 0)], len(clauses)]):
        feeling = combine(clause.feeling for clause in clauses[start:end])
        # A remark has one mood, unless it states another.
        if short and feeling.emotion != whole.emotion and not _is_stated(feeling):
            feeling = Feeling()
        proposed.append(ProposedSegment(end, feeling.emotion, feeling.intensity))
    return tuple(proposed)


def _is_stated(feeling: Feeling) -> bool:
    return feeling.peaks.get(feeling.emotion, 0.0) >= STATED


def _cut_anecdote(clauses: Sequence[ClauseReading], size: float) -> list[int] | None:
    """None for a text that is better cut as a story."""
    sentences = 1 + sum(clause.ends_sentence for clause in clauses[:-1])
    showpiece = any(clause.showpiece for clause in clauses)
    if size > (_LONG_SENTENCE if sentences == 1 and showpiece else _SHORT_TEXT):
        return None
    denial = any(clause.denies_action for clause in clauses)
    cuts = _cut_between_events(clauses, one_sentence=sentences == 1, denial=denial)
    picture_book = sentences >= _SENTENCES_OF_A_STORY + len(cuts) and size > _SHORT_TEXT / 2
    finale = any(clause.showpiece for clause in clauses[-_CLOSING_CLAUSES:])
    return None if picture_book and not (denial or finale) else cuts


def _cut_between_events(
    clauses: Sequence[ClauseReading], *, one_sentence: bool, denial: bool
) -> list[int]:
    """Sparingly: the next segment would not know of a denial, and a finale must be in the last."""
    cuts: list[int] = []
    events: list[str] = []
    feeling = Feeling()
    for index, clause in enumerate(clauses):
        new_scene = "time" in clause.opening
        paused = new_scene or clauses[index - 1].ends_sentence
        turns = (
            _is_stated(feeling)
            and _is_stated(clause.feeling)
            and feeling.emotion != clause.feeling.emotion
            and (new_scene or (paused and bool(clause.opening)))
        )
        goes_on = bool(clause.events) and (bool(events) or new_scene) and paused
        if index and (
            _must_part(events, clause) or (not denial and (turns or (goes_on and not one_sentence)))
        ):
            cuts.append(index)
            events, feeling = [], Feeling()
        if clause.showpiece and (one_sentence or len(clauses) - index <= _CLOSING_CLAUSES):
            break
        events += clause.events
        feeling = combine((feeling, clause.feeling))
    return cuts


def _must_part(events: Sequence[str], clause: ClauseReading) -> bool:
    """In one segment the director would put this move first, or have no room for it."""
    if not clause.events:
        return False
    known = concepts()
    if known[clause.events[0]].travel and any(known[one].social for one in events):
        return True
    return len({*events, *clause.events}) > MAX_ACTIONS_PER_SEGMENT


def _seams(clauses: Sequence[ClauseReading]) -> list[float]:
    """How well a segment would start at each clause."""
    seams = [0.0]
    known = concepts()
    emotion, quote_marks = clauses[0].feeling.emotion, 0
    for before, clause in pairwise(clauses):
        # A count that is still odd at a change of scene comes from a stray mark.
        quote_marks = 0 if "time" in clause.opening else quote_marks + before.quote_marks
        seam = 2.0 * ("time" in clause.opening) + 0.4 * ("contrast" in clause.opening)
        if clause.events and known[clause.events[0]].travel:
            seam += 0.6
        seam -= 4.5 * (quote_marks % 2)
        if (felt := clause.feeling.emotion) != "calm":
            seam += 0.7 * (felt != emotion)
            emotion = felt
        if before.ends_sentence:
            seam += _SENTENCE_SEAM + 0.3 * (before.quote_marks > 0 and clause.quote_marks == 0)
            # A sentence that opens with "he" or "and" goes on with the scene before it.
            seam += 1.6 * ("continuation" not in clause.opening)
        seams.append(seam)
    return seams


def _cut_evenly(clauses: Sequence[ClauseReading], seams: Sequence[float], wanted: int) -> list[int]:
    """Splits the piece with the best cut, again and again. Large pieces have the better cuts."""
    offsets = [0.0, *accumulate(clause.feeling.size for clause in clauses)]
    ideal = offsets[-1] / wanted

    def best_cut(start: int, end: int) -> tuple[float, int, int, int]:
        best = (-math.inf, start, start, end)
        for cut in range(start + 1, end):
            left, right = offsets[cut] - offsets[start], offsets[end] - offsets[cut]
            smaller = (left if left < right else right) / ideal
            if smaller > _SMALLEST_SHARE:
                gain = seams[cut] + (
                    0.05 * (smaller - 1) if smaller > 1 else 2.5 * math.log(smaller)
                )
                if gain > best[0]:
                    best = (gain, start, cut, end)
        return (best[0] + 2.0 * (offsets[end] - offsets[start]) / ideal, *best[1:])

    cuts: list[int] = []
    pieces = [best_cut(0, len(clauses))]
    while len(pieces) < wanted and (best := max(pieces))[0] > _SENTENCE_SEAM:
        _, start, cut, end = best
        pieces.remove(best)
        pieces += [best_cut(start, cut), best_cut(cut, end)]
        cuts.append(cut)
    return sorted(cuts)
