"""Groups clauses into plot points, at the sentence ends where the scene changes most."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TypeVar

from providers.base import ProposedSegment
from providers.language.feelings import STATED, Feeling, combine, feeling_of
from providers.language.grammar import Mention
from providers.language.lexicon import concepts
from providers.language.reading import NAMED, strength_of
from providers.language.scan import Scan
from providers.language.sentences import Sentences
from providers.language.words import size_of

# Sizes are in Chinese characters. Up to this one, a text is a remark or an anecdote.
_SHORT_TEXT = 100
_PICTURE_BOOK = 200  # up to this size, each sentence is likely to be a page
_LONG_SENTENCE = 150
# A passage may be this share of an even one, and still be worth a cut.
_SMALLEST_SHARE = 0.8
_SENTENCES_OF_A_STORY = 4
_CLOSING_CLAUSES = 3
_OPENING_TOKENS = 3
_SENTENCE_ENDS = (".", "!", "?")
_CLOSERS = '"”’)]'
_BREAK = "¶"
# A Chinese clause of time has its mark at the end: 他回到家的时候，
_WHEN = ("时,", "时候,", "后,", "阵,")
_PRONOUNS = frozenset("他她它佢")

_Finding = TypeVar("_Finding", Mention, tuple[int, str])


@dataclass(slots=True)
class ClauseReading:
    """What grouping needs to know about one clause."""

    feeling: Feeling  # how it feels
    showpiece: bool  # it calls for something kept for a climax
    denies_action: bool  # it names an action that does not happen
    opening: list[str]  # how it starts: "time", "contrast", "continuation", "pronoun", "speech"
    ends_sentence: bool  # it ends with . ! or ?
    in_speech: bool  # a speech is still open at its end


def read_clauses(texts: Sequence[str]) -> list[ClauseReading]:
    """Scans all the clauses together, which takes half the time of scanning each."""
    scanned = Scan("".join(text.replace(_BREAK, " ") + _BREAK for text in texts), patterns=False)
    written = scanned.tokens.written
    ends = [position for position, token in enumerate(written) if token == _BREAK]
    # Only a short text is kept whole for what it denies.
    short = len(written) - len(ends) <= _SHORT_TEXT
    topics = {name for name, concept in concepts().items() if short or concept.showpiece}
    spoken = Sentences(written).is_spoken
    return [
        _clause(written[start + 1 : end], start + 1, actions, feelings, scene, spoken(end))
        for (start, end), actions, feelings, scene in zip(
            pairwise([-1, *ends]),
            _by_clause(scanned.actions(topics), ends),
            _by_clause(scanned.feelings(), ends),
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
    in_speech: bool,
) -> ClauseReading:
    showpiece = denies_action = False
    for _, senses, mood, _, _ in actions:
        for sense in senses:
            if mood == "real" and sense.role == "names":
                showpiece |= concepts()[sense.topic].showpiece
            else:
                denies_action |= mood != "real" and strength_of(sense) >= NAMED
    opening, turn = [], 0
    for position, role in scene:
        if position - start < (_OPENING_TOKENS if role == "time" else 1):
            opening.append(role)
        if role == "contrast":
            turn = position
    if "".join(written[-3:]).endswith(_WHEN) or written[:1] == ["当"]:
        opening.append("time")
    if not _PRONOUNS.isdisjoint(written[:_OPENING_TOKENS]) and "time" not in opening:
        opening.append("pronoun")
    if written[:1] in (["“"], ["‘"]):
        opening.append("speech")
    return ClauseReading(
        feeling_of(feelings, size_of(written), turn=turn, exclaimed="!" in written),
        showpiece,
        denies_action,
        opening,
        "".join(written[-4:]).rstrip(_CLOSERS).endswith(_SENTENCE_ENDS),
        in_speech,
    )


def group(clauses: Sequence[ClauseReading], max_segments: int) -> tuple[ProposedSegment, ...]:
    if not clauses:
        return ()
    whole = combine(clause.feeling for clause in clauses)
    short = whole.size <= _SHORT_TEXT
    cuts = _cuts(clauses, max(max_segments, 1))
    proposed = []
    for start, end in pairwise([0, *cuts, len(clauses)]):
        feeling = combine(clause.feeling for clause in clauses[start:end])
        # A remark has one mood, unless it states another.
        if short and feeling.emotion != whole.emotion and not _is_stated(feeling):
            feeling = Feeling()
        proposed.append(ProposedSegment(end, feeling.emotion, feeling.intensity))
    return tuple(proposed)


def _is_stated(feeling: Feeling) -> bool:
    return feeling.peaks.get(feeling.emotion, 0.0) >= STATED


def _cuts(clauses: Sequence[ClauseReading], max_segments: int) -> list[int]:
    """The clauses that start a segment. Passages are about even, and part at their best seam."""
    offsets = [0.0, *accumulate(clause.feeling.size for clause in clauses)]
    seams = _seams(clauses, offsets)
    sentences = 1 + sum(clause.ends_sentence for clause in clauses[:-1])
    fair = [cut for cut in seams if seams[cut] >= -1]
    if sentences < _SENTENCES_OF_A_STORY and offsets[-1] <= _SHORT_TEXT:
        # The next segment would not know of a denial.
        denial = any(clause.denies_action for clause in clauses)
        return [] if denial else fair[: max_segments - 1]
    if offsets[-1] <= _PICTURE_BOOK and len(fair) < max_segments:
        return fair
    ideal = (offsets[-1] / max_segments + 1) * _SMALLEST_SHARE

    def best_cut(start: int, end: int) -> tuple[float, int, int, int]:
        first, last = offsets[start], offsets[end]
        gains = (
            (seams[cut] + math.log(smaller / ideal), cut)
            for cut in places[bisect_right(places, start) : bisect_left(places, end)]
            if (smaller := min(offsets[cut] - first, last - offsets[cut]))
        )
        gain, cut = max(gains, default=(-math.inf, start))
        return gain, start, cut, end

    places = list(seams)
    cuts: list[int] = []
    pieces = [best_cut(0, len(clauses))]
    while len(pieces) < max_segments and (best := max(pieces))[0] > 0:
        _, start, cut, end = best
        pieces.remove(best)
        pieces += [best_cut(start, cut), best_cut(cut, end)]
        cuts.append(cut)
    return sorted(cuts)


def _seams(clauses: Sequence[ClauseReading], offsets: Sequence[float]) -> dict[int, float]:
    """Where a segment may start, and how well: after a sentence, or anywhere in a run-on text."""
    ends = [index for index, clause in enumerate(clauses[:-1], 1) if clause.ends_sentence]
    run_on = {
        index
        for start, end in pairwise([0, *ends, len(clauses)])
        if offsets[end] - offsets[start] > _LONG_SENTENCE
        for index in range(start + 1, end)
    }
    seams: dict[int, float] = {}
    for index, (before, clause) in enumerate(pairwise(clauses), 1):
        if before.showpiece and len(clauses) - index < _CLOSING_CLAUSES:
            break  # a finale must be in the last segment
        if before.ends_sentence or index in run_on:
            seams[index] = (
                0.9 * ("time" in clause.opening)
                # A sentence that opens with "he" or "and" goes on with the scene before it.
                - 0.5 * ("continuation" in clause.opening)
                # A Chinese story names its character again when a new passage starts.
                - 1.5 * ("pronoun" in clause.opening and offsets[-1] > _PICTURE_BOOK)
                + 1.6 * ("speech" in clause.opening)
                # A showpiece needs a gesture before it in its segment.
                - 2.0 * clause.showpiece
                # The next segment would not know who is speaking.
                - 3.0 * (before.in_speech and "speech" not in clause.opening)
                - 1.0 * (not before.ends_sentence)
            )
    return seams
