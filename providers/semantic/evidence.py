"""Weighs the model's scores for each emotion together with the lexicon's.

The numbers were chosen on the `tune` half of the evaluation cases.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from providers.base import EMOTIONS, Emotion
from providers.language.feelings import Feeling

_MODEL_WEIGHT = 5.0
_LEXICON_WEIGHT = 1.5
_LEXICON_CAP = 3.0
_CALM_BIAS = 0.3
_NARRATED_CALM_BIAS = 0.9  # most of a story only tells what happens
_KIN: dict[Emotion, Emotion] = {"scared": "nervous", "nervous": "scared"}
_SURE_OF_EMOTION = 0.7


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
