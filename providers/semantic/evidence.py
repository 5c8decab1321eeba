"""Weighs the model's scores together with the lexicon's reading.

The numbers were chosen on the `tune` half of the evaluation cases.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from providers.base import EMOTIONS, ActionCard, Emotion
from providers.language.feelings import STATED, Feeling
from providers.language.reading import CALLED_FOR, HINTED, IMPLIED, NAMED, Cue, Reading

_MODEL_WEIGHT = 5.0
_LEXICON_WEIGHT = 1.0
_LEXICON_CAP = 3.0
_CALM_BIAS = 0.3
_KIN: dict[Emotion, Emotion] = {"scared": "nervous", "nervous": "scared"}
_SURE_OF_EMOTION = 0.7

# A passage's score for an action, from which the action is as good as hinted, implied, called for.
_FAINT, _LIKELY, _CLEAR = 0.15, 0.3, 0.6
_TIE = 0.1


@dataclass(frozen=True)
class Verdict:
    emotion: Emotion
    intensity: int
    sure: bool


def judge_emotion(scores: Sequence[Mapping[str, float]], feeling: Feeling) -> Verdict:
    """`scores` are the model's, for each passage of one text."""
    odds: dict[Emotion, float] = {}
    for emotion in EMOTIONS:
        modelled = sum(one[emotion] for one in scores) / len(scores)
        worded = min(feeling.scores.get(emotion, 0.0), _LEXICON_CAP)
        bias = _CALM_BIAS * (emotion == "calm")
        odds[emotion] = math.exp(_MODEL_WEIGHT * modelled + _LEXICON_WEIGHT * worded + bias)

    def with_kin(emotion: Emotion) -> float:
        return odds[emotion] + (odds[_KIN[emotion]] if emotion in _KIN else 0.0)

    best = max(EMOTIONS, key=lambda emotion: (with_kin(emotion), odds[emotion]))
    sure = with_kin(best) / sum(odds.values()) >= _SURE_OF_EMOTION
    worded_intensity = feeling.intensity if best == feeling.emotion else 1
    return Verdict(best, 1 if best == "calm" else max(worded_intensity, 1 + sure), sure)


def is_stated(emotion: Emotion, feeling: Feeling) -> bool:
    return feeling.peaks.get(emotion, 0.0) >= STATED


def add_cues(
    reading: Reading, cards: Sequence[ActionCard], scores: Sequence[Sequence[float]]
) -> Reading:
    """`scores` has a row for each passage, and a column for each card."""
    best = _best_scores(cards, scores)
    cues = [_reweighed(cue, max(best[action] for action in cue.actions)) for cue in reading.cues]
    for number, row in enumerate(scores):
        fits = {
            card: score
            for card, score in zip(cards, row, strict=True)
            if card.id not in reading.ruled_out
        }
        cues += _cues_of_passage(fits, (number + 0.5) / len(scores))
    return replace(reading, cues=tuple(sorted(cues, key=lambda cue: cue.position)))


def is_sure_of(
    proposal: Sequence[int],
    reading: Reading,
    cards: Sequence[ActionCard],
    scores: Sequence[Sequence[float]],
) -> bool:
    """The text names an action, or the model is clear about one, or it and the lexicon agree."""
    best = _best_scores(cards, scores)
    return any(
        action in reading.named
        or best[action] >= (_LIKELY if action in reading.implied else _CLEAR)
        for action in proposal
    )


def _best_scores(
    cards: Sequence[ActionCard], scores: Sequence[Sequence[float]]
) -> dict[int, float]:
    return {card.id: max(row[column] for row in scores) for column, card in enumerate(cards)}


def _reweighed(cue: Cue, score: float) -> Cue:
    """Among the lexicon's weaker cues, those that the model shares come first."""
    if cue.strength >= CALLED_FOR:
        return cue
    return replace(cue, strength=cue.strength + 0.9 * min(max(score, 0.0), 1.0))


def _cues_of_passage(fits: dict[ActionCard, float], position: float) -> Iterator[Cue]:
    for _ in range(2):
        if not fits or (score := max(fits.values())) < _FAINT:
            return
        leader = max(fits, key=fits.__getitem__)
        alike = [
            card
            for card in fits
            if card is leader
            or (score - fits[card] < _TIE and {*card.concepts} & {*leader.concepts})
        ]
        yield Cue(tuple(card.id for card in alike), _strength(score, leader), position)
        fits = {card: fits[card] for card in fits if card not in alike}


def _strength(score: float, card: ActionCard) -> float:
    """Always short of NAMED: only the words themselves name an action."""
    if score >= _CLEAR:
        return min(CALLED_FOR + score - _CLEAR, NAMED - 0.1)
    if score >= _LIKELY:
        return IMPLIED + score
    # A long showpiece is not worth risking on a hunch.
    return 0.0 if card.finale else HINTED + score
