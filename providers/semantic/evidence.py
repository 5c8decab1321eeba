"""Weighs the model's scores together with the lexicon's reading.

The numbers were chosen on the `tune` half of the evaluation cases.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from providers.base import EMOTIONS, ActionCard, ActionRequest, Emotion
from providers.language.feelings import Feeling
from providers.language.reading import CALLED_FOR, HINTED, IMPLIED, Cue, Reading

_MODEL_WEIGHT = 5.0
_LEXICON_WEIGHT = 1.5
_LEXICON_CAP = 3.0
_CALM_BIAS = 0.3
_NARRATED_CALM_BIAS = 0.9  # most of a story only tells what happens
_KIN: dict[Emotion, Emotion] = {"scared": "nervous", "nervous": "scared"}
_SURE_OF_EMOTION = 0.7

# A passage's score for an action, from which it counts as hinted, implied, called for.
_FAINT, _LIKELY, _CLEAR = 0.25, 0.3, 0.6
_RUNNER_UP = 0.55
_WORD_SUPPORT = 0.2
_FEELING_SUPPORT = 0.1


@dataclass(frozen=True)
class JudgedEmotion:
    """The emotion that the model and the lexicons together find in a text."""

    emotion: Emotion  # the likeliest one
    intensity: int  # from 1 to 3
    sure: bool  # whether it is clearly ahead of the others


def judge_emotion(
    scores: Sequence[Mapping[str, float]], feeling: Feeling, *, narrated: bool
) -> JudgedEmotion:
    """`scores` are the model's, for each passage of one text."""
    odds: dict[Emotion, float] = {}
    for emotion in EMOTIONS:
        modelled = sum(one[emotion] for one in scores) / len(scores)
        worded = min(feeling.scores.get(emotion, 0.0), _LEXICON_CAP)
        bias = (_NARRATED_CALM_BIAS if narrated else _CALM_BIAS) * (emotion == "calm")
        odds[emotion] = math.exp(_MODEL_WEIGHT * modelled + _LEXICON_WEIGHT * worded + bias)

    def with_kin(emotion: Emotion) -> float:
        return odds[emotion] + (odds[_KIN[emotion]] if emotion in _KIN else 0.0)

    best = max(EMOTIONS, key=lambda emotion: (with_kin(emotion), odds[emotion]))
    sure = with_kin(best) / sum(odds.values()) >= _SURE_OF_EMOTION
    worded_intensity = feeling.intensity if best == feeling.emotion else 1
    return JudgedEmotion(best, 1 if best == "calm" else max(worded_intensity, 1 + sure), sure)


def in_one_mood(parts: Sequence[JudgedEmotion], whole: JudgedEmotion) -> list[JudgedEmotion]:
    """A remark has one mood, unless a part of it clearly has another."""
    kept = [
        part if part.sure or part.emotion == whole.emotion else JudgedEmotion("calm", 1, whole.sure)
        for part in parts
    ]
    if all(part.emotion == "calm" for part in kept):
        kept[-1] = whole
    return kept


class ActionFit:
    """How well each action fits each passage of one segment."""

    def __init__(
        self, request: ActionRequest, reading: Reading, scores: Sequence[Sequence[float]]
    ) -> None:
        """`scores` are the model's: a row for each passage, a column for each choice."""
        self._request = request
        self._reading = reading
        self._passages = [
            {
                card: score + self._support(card)
                for card, score in zip(request.choices, row, strict=True)
                if card.id not in reading.ruled_out
            }
            for row in scores
        ]

    def reading(self) -> Reading:
        """The lexicon's reading, with the model's cues added."""
        cues = list(self._reading.cues)
        for number, fits in enumerate(self._passages):
            cues += self._cues(fits, (number + 0.5) / len(self._passages))
        return replace(self._reading, cues=tuple(sorted(cues, key=lambda cue: cue.position)))

    def is_sure_of(self, proposal: Sequence[int]) -> bool:
        named = self._reading.named
        return any(
            card.id in proposal and score >= (_LIKELY if card.id in named else _CLEAR)
            for fits in self._passages
            for card, score in fits.items()
        )

    def _support(self, card: ActionCard) -> float:
        worded = max(
            (cue.strength for cue in self._reading.cues if card.id in cue.actions), default=0
        )
        emotion = self._request.emotion
        felt = emotion != "calm" and emotion in card.emotions
        return _WORD_SUPPORT * min(worded, IMPLIED) + _FEELING_SUPPORT * felt

    def _cues(self, fits: dict[ActionCard, float], position: float) -> Iterator[Cue]:
        """The best fit, and the next if it is nearly as good."""
        best = max(fits.values(), default=0.0)
        for _ in range(2):
            if not fits or (score := max(fits.values())) < max(_FAINT, best * _RUNNER_UP):
                return
            leader = max(fits, key=fits.__getitem__)
            twins = [card for card in fits if {*card.concepts} == {*leader.concepts} != set()]
            alike = twins or [leader]
            yield Cue(tuple(card.id for card in alike), self._strength(score, leader), position)
            fits = {card: fits[card] for card in fits if card not in alike}

    def _strength(self, score: float, card: ActionCard) -> float:
        """Always short of NAMED: only the words themselves name an action."""
        # A story has many moments to choose from, and a long finale is not risked on a hunch.
        if score >= (_CLEAR if self._request.several_segments else _LIKELY):
            return CALLED_FOR + min(score, 0.9)
        if card.finale:
            return 0.0
        return IMPLIED + score if score >= (_LIKELY + _CLEAR) / 2 else HINTED + score
